package session

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"syscall"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/outfile"
	"marceau/internal/state/workspace"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/sys/process"
	"marceau/internal/types/color"
	"marceau/internal/value"
	"marceau/parser"
)

// The exit statuses, besides those of executables.
const (
	StatusFailure     = 1
	StatusSyntaxError = 2
	StatusInterrupted = 130
)

// Outcome is how a chain ended.
type Outcome struct {
	// Status is that of the last command that ran.
	Status int
	// Excused is set if that command stood to the left of && or ||.
	Excused bool
}

// RunChain runs commands joined by && and ||, and reports their failures. An
// error is an interrupt, an *value.Exit or a closed output: more than the chain ends.
func (s *Session) RunChain(t *value.Thread, chain *syntax.Chain) (outcome Outcome, err error) {
	for i, link := range chain.Links {
		if link.When != syntax.Always && (link.When == syntax.OnSuccess) != (outcome.Status == 0) {
			continue
		}
		outcome.Status, err = s.runCommand(t, link.Command, Destination{Report: s.Report})
		if err != nil {
			return outcome, err
		}
		outcome.Excused = i < len(chain.Links)-1
	}
	return outcome, nil
}

// Destination is where a command's rows and failures go.
type Destination struct {
	// Emit is nil to print the rows.
	Emit   stream.Sink
	Report func(*diag.Error)
}

// RunPipeline runs a text that is one pipeline, and gives its status.
func (s *Session) RunPipeline(t *value.Thread, source *syntax.Source, to Destination) (status int, err error) {
	script, err := parser.Parse(source)
	if err != nil {
		return StatusSyntaxError, err
	}
	if chains := script.Chains; len(chains) == 1 && len(chains[0].Links) == 1 && !chains[0].Background {
		if written, ok := chains[0].Links[0].Command.(*syntax.Pipeline); ok {
			return s.runCommand(t, written, to)
		}
	}
	return StatusSyntaxError, errors.New("the text must be one pipeline")
}

func (s *Session) runCommand(t *value.Thread, written syntax.Command, to Destination) (status int, err error) {
	defer t.WatchMemory()()
	command := &op.Command{Report: to.Report}
	if source := written.Where().Source; source.Typed {
		command.Entry = source
	}
	if s.config.Explain {
		command.Explanation = &op.Explanation{}
		defer s.explain(command.Explanation)
	}
	defer s.progress.Watch(&command.Progress, process.FamilyOf(t.Context()).LeavesTerminalFree)()
	workspaces := workspace.Of(s)
	if err := workspaces.BeforeCommand(); err != nil {
		op.Warn(s, "%v", err)
	}
	switch written := written.(type) {
	case *syntax.Assignment:
		err = s.assign(t, written)
	case *syntax.Pipeline:
		context := pipeline.Context{Shell: s.shellOf(t), Command: command, Thread: t.Child()}
		context.Thread.OnRead = func(path string) { outfile.NotePath(command, path) }
		if p := (&engine.Pipeline{Syntax: written, Scope: s.scopeOf(written)}); to.Emit == nil {
			err = context.Print(p)
		} else {
			err = context.Run(p, nil, to.Emit)
		}
	}
	var fatal error
	status = command.Status()
	note := func(err error) {
		switch {
		case err == nil:
		case endsScript(err):
			fatal = cmp.Or(fatal, err)
		default:
			to.Report(diag.Locate(err, written.Where(), ""))
			status = StatusFailure
		}
	}
	// In this order, so that a cause is shown before what came of it.
	note(err)
	note(command.Finish(err))
	note(workspaces.AfterCommand())
	note(s.output.Flush())
	return status, fatal
}

// scopeOf gives a command's scope. What it defines keeps __file__, wherever it is used later.
func (s *Session) scopeOf(written syntax.Command) *engine.Scope {
	const name = "__file__"
	if span := written.Where(); span.Source.Path != "" && strings.Contains(span.Text(), name) &&
		!s.globals.Assigned(name) {
		return s.globals.Scope().With(name, span.Source.Path)
	}
	return s.globals.Scope()
}

func (s *Session) explain(explanation *op.Explanation) {
	if s.globals.Specialise == nil {
		explanation.KernelsOff = kernelsVariable + " is off"
	}
	for _, line := range explanation.Lines() {
		op.Warn(s, "%s", line)
	}
}

func endsScript(err error) bool {
	if _, unwritable := errors.AsType[*stream.OutputError](err); unwritable {
		return errors.Is(err, syscall.EPIPE)
	}
	return !pipeline.IsFailure(err)
}

func (s *Session) assign(t *value.Thread, assignment *syntax.Assignment) error {
	v, err := op.Evaluate(t, s.scopeOf(assignment), assignment.Value)
	if err != nil {
		return err
	}
	return s.SetVariable(assignment.Name.ID, v)
}

// Report shows a failure. Its caller need not hold the lock.
func (s *Session) Report(failure *diag.Error) {
	headline, details, _ := strings.Cut(failure.Report(), "\n")
	if color.Enabled(s.environ, s.stderr) {
		headline = s.scheme.Paint(color.Error, headline)
	}
	_, _ = io.WriteString(s.stderr, headline+"\n"+details)
}
