package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// maxStages stops stored pipelines that double at every level.
const maxStages = 10_000

// addPipeline adds a pipeline's stages. Depth counts the stored pipelines around it.
func (r *run) addPipeline(p *syntax.Pipeline, scope *engine.Scope, depth int) error {
	for i, written := range p.Stages {
		name, _ := written.Name.Literal()
		var err error
		stored := storedPipeline(scope, name)
		if stored != nil && asksForHelp(written) && !hasParameter(stored.Syntax, "help") {
			written = helpRequest(written)
		}
		if stored != nil && written.Form == syntax.Named {
			err = r.addStored(written, stored, scope, depth+1)
		} else {
			last := r.prints && depth == 0 && i == len(p.Stages)-1
			err = r.addOperator(written, scope, i == 0, last)
		}
		if err != nil && IsFailure(err) {
			return diag.Locate(err, written.Span, name)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func storedPipeline(scope *engine.Scope, name string) *engine.Pipeline {
	v, _ := scope.Cell(name).Value()
	stored, _ := v.(*engine.Pipeline)
	return stored
}

func (r *run) addStored(written *syntax.Stage, stored *engine.Pipeline, scope *engine.Scope, depth int) error {
	if r.Thread.Depth()+depth > value.MaxCallDepth {
		return errRunaway()
	}
	if err := refuseProgramSyntax(written); err != nil {
		return err
	}
	args, err := bindParameters(r.Thread, scope, written, stored.Syntax)
	if err != nil {
		return err
	}
	return r.addPipeline(stored.Syntax, stored.Bind(args), depth)
}

func errRunaway() error {
	return value.RecursionError.New("pipelines call each other over %d deep", value.MaxCallDepth)
}

// addOperator adds an operator or an executable. Leading is set for the first
// stage of a pipeline as it was written.
func (r *run) addOperator(written *syntax.Stage, scope *engine.Scope, leading, last bool) error {
	operator, written, err := r.findOperator(written, scope)
	if err != nil {
		return err
	}
	if len(r.stages) == 0 && r.primed && operator.Place == op.Downstream {
		r.piped = true
	}
	first := len(r.stages) == 0 && !r.piped
	switch {
	case operator.Place == op.Source && !leading:
		return diag.At(written.Name, "it makes rows, so it must come first in its pipeline")
	case operator.Place == op.Downstream && first:
		return diag.At(written.Name, "it needs rows piped in, so it cannot come first").
			WithHint(r.executableHint(written))
	case len(r.stages) >= maxStages:
		return fmt.Errorf("the pipeline has over %d stages", maxStages)
	}
	return r.addStage(op.Call{Op: operator, Syntax: written, Scope: scope, First: first, Last: last})
}

func (r *run) addStage(call op.Call) error {
	s := &stage{call: call, run: r, index: len(r.stages)}
	s.call.Runner = services{s}
	s.call.Shell = r.Shell
	s.call.Command = r.Command
	// The stage is one call deeper, which is what stops recursion through args.
	s.call.Thread = r.Thread.Child()
	if s.call.Thread.Depth() >= value.MaxCallDepth {
		return errRunaway()
	}
	s.call.Thread.Enter()
	if s.index > 0 {
		s.call.Before = &r.stages[s.index-1].call
		s.call.Before.After = &s.call
	}
	if r.caller != nil {
		s.call.Outer, r.caller.Inner = r.caller, &s.call
	}
	r.stages = append(r.stages, s)
	err := s.guard(s.call.Bind)
	if errors.Is(err, op.ErrUnknownFlag) {
		if hint := r.executableHint(call.Syntax); hint != "" {
			return diag.Locate(err, call.Syntax.Span, "").WithHint(hint)
		}
	}
	return err
}

// addPrinter adds the stage that prints a command's rows.
func (r *run) addPrinter(p *engine.Pipeline) error {
	written := *p.Syntax.Stages[len(p.Syntax.Stages)-1]
	written.Args, written.Append = nil, false
	return r.addStage(op.Call{Op: r.Shell.Operators().Print, Syntax: &written, Scope: p.Scope})
}

// findOperator gives the operator that runs a stage, and the stage as that operator sees it.
func (r *run) findOperator(written *syntax.Stage, scope *engine.Scope) (*op.Op, *syntax.Stage, error) {
	operators := r.Shell.Operators()
	name, literal := written.Name.Literal()
	operator := operators.Find(name)
	switch {
	case operator == nil && written.Form == syntax.Named && literal && len(written.Env) == 0 && !r.isExecutable(name):
		return nil, nil, r.errUnknown(written, scope)
	case operator == nil || written.Form == syntax.Executable:
		return operators.Executable, written, nil
	case operator.OwnFlags:
		return operator, written, nil
	case asksForHelp(written):
		return operators.Find("help"), helpRequest(written), nil
	case written.Form == syntax.Shorthand && operator.Drains && r.endsInProgram():
		// In prog > file 2>&1, the redirection is the program's.
		return operator, written, nil
	}
	return operator, written, refuseProgramSyntax(written)
}

func asksForHelp(written *syntax.Stage) bool {
	return written.Form == syntax.Named && slices.ContainsFunc(written.Args, func(arg syntax.Arg) bool {
		text, _ := op.FlagText(arg)
		return text == "--help"
	})
}

// helpRequest is the stage "help NAME", in the place of one that asks for help.
func helpRequest(written *syntax.Stage) *syntax.Stage {
	name := &syntax.Word{Span: written.Name.Span, Parts: []syntax.Part{{Span: written.Name.Span, Text: "help"}}}
	return &syntax.Stage{Span: written.Span, Form: syntax.Shorthand, Name: name, Args: []syntax.Arg{written.Name}}
}

func hasParameter(p *syntax.Pipeline, name string) bool {
	return slices.ContainsFunc(p.Params, func(param *syntax.Name) bool { return param.ID == name })
}

func refuseProgramSyntax(written *syntax.Stage) error {
	if len(written.Env) > 0 {
		return diag.At(written.Env[0], "only an executable takes NAME=value before it")
	}
	if len(written.Stderr) > 0 {
		return diag.At(written.Stderr[0], "only an executable's stderr can be redirected").
			WithHint("if 2 is an operand, put a space between it and the arrow")
	}
	return nil
}

func (r *run) endsInProgram() bool {
	return len(r.stages) > 0 && r.stages[len(r.stages)-1].call.Op.OwnFlags
}
