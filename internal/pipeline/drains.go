package pipeline

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/syntax"
)

// drains says whether a stage wants its whole input even after a later stage
// has stopped: it writes, or one of its pipelines writes or stores.
func drains(call *op.Call) bool {
	search := drainSearch{call.Shell.Operators(), map[*syntax.Pipeline]bool{}}
	return call.Op.Drains || call.Drains || search.inArgs(call.Syntax.Args, call.Scope)
}

type drainSearch struct {
	operators *op.Table
	seen      map[*syntax.Pipeline]bool
}

func (d drainSearch) inArgs(args []syntax.Arg, scope *engine.Scope) bool {
	return slices.ContainsFunc(args, func(arg syntax.Arg) bool {
		switch arg := arg.(type) {
		case *syntax.Pipeline:
			return d.inPipeline(arg, scope)
		case *syntax.Word:
			name, _ := arg.Literal()
			stored := storedPipeline(scope, name)
			return stored != nil && d.inPipeline(stored.Syntax, stored.Scope)
		}
		return false
	})
}

func (d drainSearch) inPipeline(p *syntax.Pipeline, scope *engine.Scope) bool {
	if d.seen[p] {
		return false
	}
	d.seen[p] = true
	return slices.ContainsFunc(p.Stages, func(s *syntax.Stage) bool {
		name, _ := s.Name.Literal()
		if stored := storedPipeline(scope, name); stored != nil && s.Form == syntax.Named {
			return d.inPipeline(stored.Syntax, stored.Scope) || d.inArgs(s.Args, scope)
		}
		operator := d.operators.Find(name)
		return operator != nil && s.Form != syntax.Executable && (operator.Drains || d.inArgs(s.Args, scope))
	})
}
