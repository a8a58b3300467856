package engine

import (
	"slices"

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
	// Defaults has a place for each parameter, if any has a default.
	Defaults []any
}

// Type implements value.Object.
func (p *Pipeline) Type() *value.Type { return PipelineType }

// Repr implements value.Representable.
func (p *Pipeline) Repr(printer *value.Printer) { printer.Text(textual.Redact(p.Syntax.Text())) }

// Call implements value.Callable.
func (p *Pipeline) Call(t *value.Thread, args []any, keywords []value.Keyword) any {
	t.Affect(value.ValueEffect)
	return t.Runner.Rows(t, p, args, keywords)
}

// Iter implements value.Iterable.
func (p *Pipeline) Iter(t *value.Thread) *value.Iterator { return value.Iter(t, p.Call(t, nil, nil)) }

// Default gives the value of a parameter that has no argument.
func (p *Pipeline) Default(position int) any {
	switch param := p.Syntax.Params[position]; {
	case param.Rest:
		return &value.List{}
	case param.Default != nil:
		return p.Defaults[position]
	}
	return nil
}

// Bind gives the scope of one run, with arguments by position. A parameter beyond them has its default, or is None.
func (p *Pipeline) Bind(args []any) *Scope {
	values := make([]any, len(p.Syntax.Params))
	for i, param := range p.Syntax.Params {
		switch {
		case len(args) == 0:
			values[i] = p.Default(i)
		case param.Rest:
			values[i], args = &value.List{Items: slices.Clone(args)}, nil
		default:
			values[i], args = args[0], args[1:]
		}
	}
	return p.Enter(values)
}

// Enter gives the scope of one run, with a value for each parameter.
func (p *Pipeline) Enter(values []any) *Scope {
	scope := p.Scope
	for i, param := range p.Syntax.Params {
		scope = scope.With(param.ID, values[i])
	}
	if !p.Syntax.Operand {
		for _, name := range p.Syntax.Assigned {
			scope = scope.withCell(&Cell{name: name, hidden: p.Scope.Cell(name)})
		}
	}
	return scope
}

// commands writes code for (| ... |) or $(...).
func (c *compiler) commands(e *syntax.Commands) {
	for _, name := range syntax.FreeNames(e) {
		c.pushCell(name)
	}
	c.apply(len(e.Names), func(m *machine, cells []any) any {
		// Compiled code has only copies of its variables to give, so it must leave this to the VM.
		m.thread.Affect(value.ValueEffect)
		scope := m.globals.Scope()
		for _, cell := range cells {
			if cell := cell.(*Cell); !cell.IsGlobal() {
				scope = scope.withCell(cell)
			}
		}
		p := &Pipeline{Syntax: e.Pipeline, Scope: scope}
		if e.Captured {
			return m.thread.Runner.Output(m.thread, p)
		}
		m.thread.Runner.Prepare(m.thread, p)
		return p
	})
}
