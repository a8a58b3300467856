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
	if call.Op.Drains || call.Drains {
		return true
	}
	s := search{operators: call.Shell.Operators(), isOperator: isDraining}
	return s.inArgs(call.Syntax.Args, call.Scope)
}

func isDraining(operator *op.Op) bool { return operator.Drains || operator.MayDrain }

// Recurs implements op.BlockRunner.
func (s services) Recurs(p *engine.Pipeline) bool {
	found := search{operators: s.call.Shell.Operators(), target: p.Syntax}
	return found.inStages(p.Syntax, p.Scope)
}

// search looks through pipelines, and the stored ones that they name, for a kind of operator or for one pipeline.
type search struct {
	operators  *op.Table
	isOperator func(*op.Op) bool
	target     *syntax.Pipeline
	seen       map[*syntax.Pipeline]bool
}

func (s *search) inArgs(args []syntax.Arg, scope *engine.Scope) bool {
	return slices.ContainsFunc(args, func(arg syntax.Arg) bool {
		var named *engine.Pipeline
		switch arg := arg.(type) {
		case *syntax.Pipeline:
			return s.inPipeline(arg, scope)
		case *syntax.Word:
			name, _ := arg.Literal()
			named = storedPipeline(scope, name)
		case *syntax.Item:
			named, _ = arg.Value.(*engine.Pipeline)
		}
		return named != nil && s.inPipeline(named.Syntax, named.Scope)
	})
}

func (s *search) inPipeline(p *syntax.Pipeline, scope *engine.Scope) bool {
	return p == s.target || s.inStages(p, scope)
}

func (s *search) inStages(p *syntax.Pipeline, scope *engine.Scope) bool {
	if s.seen[p] {
		return false
	}
	if s.seen == nil {
		s.seen = map[*syntax.Pipeline]bool{}
	}
	s.seen[p] = true
	for _, chain := range p.Chains {
		for _, link := range chain.Links {
			if command, ok := link.Command.(*syntax.Pipeline); ok && s.inStages(command, scope) {
				return true
			}
		}
	}
	return slices.ContainsFunc(p.Stages, func(stage *syntax.Stage) bool { return s.inStage(stage, scope) })
}

func (s *search) inStage(stage *syntax.Stage, scope *engine.Scope) bool {
	name, _ := stage.Name.Literal()
	if stored := storedPipeline(scope, name); stored != nil && stage.Form == syntax.Named {
		return s.inPipeline(stored.Syntax, stored.Scope) || s.inArgs(stage.Args, scope)
	}
	operator := s.operators.Find(name)
	if operator == nil || stage.Form == syntax.Executable {
		return false
	}
	return s.isOperator != nil && s.isOperator(operator) || s.inArgs(stage.Args, scope)
}
