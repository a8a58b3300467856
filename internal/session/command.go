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

// RunChain runs commands joined by && and ||, and reports their failures. An error is an
// interrupt, an *value.Exit, a closed output or a fail that nothing caught: more than the chain ends.
func (s *Session) RunChain(t *value.Thread, chain *syntax.Chain) (outcome op.Outcome, err error) {
	for i, link := range chain.Links {
		if link.Skips(outcome.Status) {
			continue
		}
		outcome, err = s.runCommand(t, link.Command, Destination{Report: s.Report})
		if op.IsAbort(err) && chain.Mends(i) {
			s.Report(diag.Locate(err, link.Command.Where(), ""))
		} else if err != nil {
			return outcome, err
		}
		outcome.Excused = outcome.Excused || i < len(chain.Links)-1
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
			outcome, err := s.runCommand(t, written, to)
			return outcome.Status, s.runDeferred(t, err)
		}
	}
	return StatusSyntaxError, errors.New("the text must be one pipeline")
}

func (s *Session) runCommand(t *value.Thread, written syntax.Command, to Destination) (op.Outcome, error) {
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
	context := pipeline.Context{Shell: s.shellOf(t), Command: command, Thread: t}
	err := context.RunCommand(written, s.scopeOf(written), to.Emit)
	var fatal error
	outcome := command.Outcome()
	note := func(err error) {
		switch {
		case err == nil:
		case op.IsAbort(err):
			outcome, fatal = op.Outcome{Status: StatusFailure}, cmp.Or(fatal, err)
		case endsScript(err):
			fatal = cmp.Or(fatal, err)
		default:
			status, speaks := op.StatusOf(err)
			if speaks {
				to.Report(diag.Locate(err, written.Where(), ""))
			}
			outcome = op.Outcome{Status: status}
		}
	}
	// In this order, so that a cause is shown before what came of it.
	note(err)
	note(command.Finish(err))
	note(workspaces.AfterCommand())
	note(s.output.Flush())
	*t.LastStatus = outcome.Status
	return outcome, fatal
}

// runDeferred runs what a script has deferred, and gives the error that the script ends with.
func (s *Session) runDeferred(t *value.Thread, err error) error {
	if len(op.CleanupOf(s).Script.Blocks) == 0 {
		return err
	}
	if op.IsAbort(err) {
		// The message comes before anything that the cleaning up may print.
		status := s.exitStatus(err)
		err = &value.Exit{Status: &status}
	}
	command := &op.Command{Report: s.Report}
	status, err := pipeline.Context{Shell: s, Command: command, Thread: t}.RunDeferred(err)
	if status != 0 && cmp.Or(s.excused, s.status) == 0 {
		s.status = status
	}
	return cmp.Or(err, command.Finish(err), workspace.Of(s).AfterCommand(), s.output.Flush())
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

// Report shows a failure. Its caller need not hold the lock.
func (s *Session) Report(failure *diag.Error) {
	headline, details, _ := strings.Cut(failure.Report(), "\n")
	if color.Enabled(s.environ, s.stderr) {
		headline = s.scheme.Paint(color.Error, headline)
	}
	_, _ = io.WriteString(s.stderr, headline+"\n"+details)
}
