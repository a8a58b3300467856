package pipeline

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// caller is what evaluates an expression: a stage, or a context that has none.
type caller interface{ forExpression() Context }

func (c *Context) forExpression() Context { return *c }

func (s *stage) forExpression() Context {
	c := s.inner()
	c.inCommand, c.caller = s.call.InCommand && s.call.First, nil
	return c
}

// Runner gives the way to run pipelines for the expressions of a thread in this context.
func (c Context) Runner() value.PipelineRunner { return expressionRunner[*Context]{&c} }

// expressionRunner implements value.PipelineRunner.
type expressionRunner[T caller] struct{ caller T }

// Prepare implements value.PipelineRunner.
func (expressionRunner[T]) Prepare(t *value.Thread, pipeline value.Object) {
	if err := op.EvaluateDefaults(t, pipeline.(*engine.Pipeline)); err != nil {
		panic(err)
	}
}

// Rows implements value.PipelineRunner.
func (e expressionRunner[T]) Rows(t *value.Thread, pipeline value.Object, args []any,
	keywords []value.Keyword) *value.List {
	p := pipeline.(*engine.Pipeline)
	rows := &value.List{}
	c := e.caller.forExpression()
	c.calls = c.calls.Enter("", c.site, p.Syntax)
	err := c.call(t, p, p.Enter(bindCall(p, args, keywords)), func(row stream.Row) error {
		rows.Items = value.Append(rows.Items, row.Whole())
		return nil
	})
	if quiet, ok := errors.AsType[*op.StatusError](err); ok {
		// Nothing else would tell why the expression has no value.
		spoken := diag.Locate(err, p.Syntax.Span, "")
		spoken.Cause = &spokenStatus{quiet}
		err = spoken
	}
	raise(err)
	return rows
}

// spokenStatus is a status that gets a message.
type spokenStatus struct{ status *op.StatusError }

func (s *spokenStatus) Error() string { return s.status.Error() }

// Output implements value.PipelineRunner.
func (e expressionRunner[T]) Output(t *value.Thread, pipeline value.Object) string {
	p := pipeline.(*engine.Pipeline)
	c := e.caller.forExpression()
	var text capturedText
	shell := &captureShell{Shell: c.Shell, output: stream.NewOutput(&text), folders: c.Shell.Folders().Private()}
	c.Shell = shell
	t = t.Child()
	t.Host = shell
	raise(cmp.Or(c.call(t, p, p.Bind(nil), nil), shell.output.Flush()))
	return strings.TrimRight(text.String(), "\r\n")
}

// call runs a block for an expression. Its first error row ends it.
func (c Context) call(t *value.Thread, p *engine.Pipeline, scope *engine.Scope, emit stream.Sink) error {
	// With less room than this, the error would be an expression's, which || could pass over.
	const room = 4
	if t.Depth()+room >= t.DepthLimit() {
		return errRunaway(t)
	}
	status := *t.LastStatus
	c.Thread = t.Child()
	c.Thread.LastStatus = &status
	b := newBlock(c, p.Syntax, scope, !p.Syntax.Operand)
	b.out.emit = emit
	var first firstFailure
	b.catcher = &op.Catcher{Catch: first.catch}
	outcome, err := b.whole()
	switch {
	case err != nil || first.failure != nil:
		return cmp.Or(err, first.failure)
	case outcome.Status == 0:
		return nil
	case len(outcome.Causes) > 0:
		return outcome.Causes[len(outcome.Causes)-1]
	}
	return diag.Locate(&op.StatusError{Status: outcome.Status}, p.Syntax.Span, "")
}

type firstFailure struct {
	once    sync.Once
	failure error
}

func (f *firstFailure) catch(_ *value.Thread, failure *diag.Error) error {
	f.once.Do(func() { f.failure = failure })
	return failure
}

// raise passes a pipeline's error, if any, to the expression that ran it.
func raise(err error) {
	if err == nil {
		return
	}
	if !IsFailure(err) || passesExpressions(err) {
		panic(&value.Interrupt{Cause: err})
	}
	failure := diag.Locate(err, syntax.Span{}, "")
	raised := value.RuntimeError.New("%v", failure.Cause)
	if inner, ok := errors.AsType[*value.Exception](err); ok {
		raised = &value.Exception{Class: inner.Class, Args: inner.Args, Message: inner.Message}
	}
	raised.Span, raised.Cause = failure.Span, failure
	panic(raised)
}

// captureShell is the session as the commands of $(...) see it. A cd among them lasts no longer than they do.
type captureShell struct {
	op.Shell
	output  *stream.Output
	folders *op.Folders
}

func (s *captureShell) Output() *stream.Output  { return s.output }
func (s *captureShell) Stdout() io.Writer       { return s.output }
func (s *captureShell) Dir() string             { return s.folders.Current() }
func (s *captureShell) Chdir(path string) error { return s.folders.Change(path) }
func (s *captureShell) Folders() *op.Folders    { return s.folders }

// Captures implements op.Capturing.
func (s *captureShell) Captures() {}

func (s *captureShell) Fork(lock *value.InterpreterLock) op.Shell {
	child := s.Shell.Fork(lock)
	child.Folders().SetStack(s.folders.Stack())
	return &captureShell{Shell: child, output: s.output, folders: child.Folders()}
}

// capturedText is a text that refuses to outgrow the memory.
type capturedText struct{ strings.Builder }

func (c *capturedText) Write(text []byte) (int, error) {
	if c.Len()+len(text) > c.Cap() {
		if err := value.Try(func() { value.CheckSize(2*c.Cap()+len(text), 1) }); err != nil {
			return 0, err
		}
	}
	return c.Builder.Write(text)
}
