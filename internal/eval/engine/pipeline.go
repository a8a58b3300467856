package engine

import (
	"marceau/internal/base/textual"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// PipelineType is the type of a Pipeline.
var PipelineType = value.NewType("pipeline", nil)

// Pipeline is (| ... |) as a value: its text, and the scope it was written in.
type Pipeline struct {
	Syntax *syntax.Pipeline
	Scope  *Scope
}

// Type implements value.Object.
func (p *Pipeline) Type() *value.Type { return PipelineType }

// Repr implements value.Representable.
func (p *Pipeline) Repr(printer *value.Printer) { printer.Text(textual.Redact(p.Syntax.Text())) }

// Bind gives the scope of one run. Parameters beyond args are None.
func (p *Pipeline) Bind(args []any) *Scope {
	scope := p.Scope
	for i, param := range p.Syntax.Params {
		var arg any
		if i < len(args) {
			arg = args[i]
		}
		scope = scope.With(param.ID, arg)
	}
	return scope
}
