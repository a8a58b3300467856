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

// place is where in a run's stored pipelines a stage is written.
type place struct {
	scope *engine.Scope
	calls *diag.Call
	// endsCommand is set for the pipeline that is the command itself.
	endsCommand bool
}

// add adds the stages of the pipeline that the run is of.
func (r *run) add(p *engine.Pipeline, args []any) error {
	switch {
	case r.nesting > r.nestingLimit():
		return errRunaway(r.Thread)
	case r.isCommand:
		return r.addPipeline(p.Syntax, place{scope: p.Scope, calls: r.calls, endsCommand: true})
	}
	// A pipeline that has come from another session has nothing around it to defer to.
	called := !p.Syntax.Operand || r.nesting == 0
	return r.addBody(p.Syntax, p.Syntax.LastStage(), called, place{scope: p.Bind(args), calls: r.calls})
}

// addBody adds a lone pipeline's stages, or else one stage that runs a block.
func (r *run) addBody(body *syntax.Pipeline, written *syntax.Stage, called bool, at place) error {
	if !body.IsBlock() && !(body.Defers && called) {
		return r.addPipeline(body, at)
	}
	return r.addBlock(body, written, called, at)
}

func (r *run) addPipeline(p *syntax.Pipeline, at place) error {
	if err := r.checkSuspects(p, at); err != nil {
		return err
	}
	stages, err := r.turnArrow(p.Stages)
	if err != nil {
		return err
	}
	for i, written := range stages {
		err := r.addWritten(r.orNamesake(stages[i:], at), at, i == 0, at.endsCommand && i == len(stages)-1)
		if err != nil && IsFailure(err) {
			return (&op.Call{Syntax: written, Calls: at.calls}).Locate(err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// addWritten adds what one stage stands for. Leading is set for the first stage of a
// pipeline as it was written, and last for the last of a command.
func (r *run) addWritten(written *syntax.Stage, at place, leading, last bool) error {
	written, err := r.spread(written, at)
	if err != nil {
		return err
	}
	name, _ := written.Name.Literal()
	stored := storedPipeline(at.scope, name)
	switch {
	case stored == nil || written.Form != syntax.Named:
		return r.addOperator(written, at, leading, last)
	case asksForHelp(written) && !takesHelp(stored.Syntax, written):
		return r.addOperator(helpRequest(written), at, leading, last)
	}
	return r.addStored(name, written, stored, at)
}

func storedPipeline(scope *engine.Scope, name string) *engine.Pipeline {
	v, _ := scope.Cell(name).Value()
	stored, _ := v.(*engine.Pipeline)
	return stored
}

func (r *run) addStored(name string, written *syntax.Stage, stored *engine.Pipeline, at place) error {
	inside, err := enter(r.threadFor(written, at), name, written, stored, at)
	if err != nil {
		return err
	}
	return r.addBody(stored.Syntax, written, !stored.Syntax.Operand, inside)
}

// enter begins a call of a stored pipeline, and gives the place inside it.
func enter(t *value.Thread, name string, written *syntax.Stage, stored *engine.Pipeline, at place) (place, error) {
	if at.calls.Depth() >= t.DepthLimit() {
		return place{}, errRunaway(t)
	}
	if err := refuseProgramSyntax(written); err != nil {
		return place{}, err
	}
	scope, err := bindParameters(t, at.scope, written, stored)
	return place{scope: scope, calls: at.calls.Enter(name, written.Span, stored.Syntax)}, err
}

// threadFor gives a thread for arguments that are evaluated before there is a stage.
func (r *run) threadFor(written *syntax.Stage, at place) *value.Thread {
	if len(written.Args) == 0 {
		return r.Thread
	}
	context := r.Context
	context.calls, context.site, context.caller = at.calls, written.Span, nil
	context.nesting++
	context.inCommand = r.inCommand && len(r.stages) == 0 && !r.piped
	t := r.Thread.Child()
	t.Runner, t.OnRead = context.Runner(), r.onRead
	return t
}

func (r *run) addOperator(written *syntax.Stage, at place, leading, last bool) error {
	operator, written, err := r.findOperator(written, at.scope)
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
	}
	// A command that ends in an arrow emits nothing, wherever its rows would have gone.
	last = written.Absorbs || last && (r.prints || r.block != nil && isOutputArrow(written))
	err = r.addStage(op.Call{Op: operator, Syntax: written, Scope: at.scope, First: first, Last: last}, at.calls)
	if err != nil || first || operator.Copies == nil {
		return err
	}
	return r.replaceByCopies(at)
}

func isOutputArrow(written *syntax.Stage) bool {
	name, _ := written.Name.Literal()
	return written.Form == syntax.Shorthand && (name == "write" || name == "store")
}

// replaceByCopies replaces the latest stage as its operator's Copies says.
func (r *run) replaceByCopies(at place) error {
	s := r.stages[len(r.stages)-1]
	p, count, err := s.call.Op.Copies(&s.call)
	if err != nil || count == 0 {
		return err
	}
	if at.calls.Depth() >= r.Thread.DepthLimit() {
		return errRunaway(r.Thread)
	}
	r.stages = r.stages[:s.index]
	calls := at.calls.Enter(s.call.Name(), s.call.Syntax.Span, p.Syntax)
	add := r.addBody
	if isOutputArrow(p.Syntax.LastStage()) {
		add = r.addBlock
	}
	for range count {
		if err := add(p.Syntax, s.call.Syntax, !p.Syntax.Operand, place{scope: p.Bind(nil), calls: calls}); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) addStage(call op.Call, calls *diag.Call) error {
	if len(r.stages) >= maxStages {
		return fmt.Errorf("the pipeline has over %d stages", maxStages)
	}
	s := &stage{call: call, run: r, index: len(r.stages)}
	s.call.Runner = services{s}
	s.call.Shell = r.Shell
	s.call.Command = r.Command
	s.call.Calls = calls
	s.call.InCommand = r.inCommand
	s.call.Thread = r.Thread.Child()
	if r.onRead != nil {
		s.call.Thread.OnRead = r.onRead
	}
	s.call.Thread.Runner = expressionRunner[*stage]{s}
	if s.call.Thread.Depth() >= r.Thread.DepthLimit() {
		return errRunaway(r.Thread)
	}
	// The stage is one call deeper, which is what stops recursion through args.
	if !call.Op.Control {
		s.call.Thread.Enter()
	}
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
	written := *p.Syntax.LastStage()
	written.Args, written.Append = nil, false
	return r.addStage(op.Call{Op: r.Shell.Operators().Print, Syntax: &written, Scope: p.Scope}, r.calls)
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

func refuseProgramSyntax(written *syntax.Stage) error {
	if len(written.Env) > 0 {
		return diag.At(written.Env[0], "only an executable takes NAME=value before it")
	}
	if written.Stdin != nil {
		return diag.At(written.Stdin, "only an executable takes < FILE after it").
			WithHint("put the file first: " + written.Stdin.Where().Text() + " < " + written.Name.Text() + " ...")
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
