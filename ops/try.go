package ops

import (
	"cmp"
	"errors"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "try",
		Summary: "Run a block, and a handler for each thing that goes wrong in it.",
		Details: "An error row, a command error, a failing program or `fail` in BLOCK is not reported and is no " +
			"failure: HANDLER runs instead, and its rows pass on. After an error row BLOCK goes on; the others end " +
			"it as usual. What `||` or a test deals with is left to them. Ctrl-C and `exit` are not caught.\n\n" +
			"HANDLER's parameter is a record: `type` (the exception's name, or None), `message`, `row`, " +
			"`file` and `line` (where the row was read, or None), and `status`.",
		Place:   op.Anywhere,
		Control: true,
		Operands: []op.Operand{
			{Name: "BLOCK", Kind: op.Written, Help: "What to try. Piped rows go into it."},
			{Name: "HANDLER", Kind: op.Pipeline, Help: "A block with at most one parameter."},
		},
		Examples: []op.Example{
			{Run: "gen 2 | try (| (n: 6 // n) |) (| e: (e.type, e.row) |)", Want: "('ZeroDivisionError', 0)\n6\n"},
			{Run: "try (| sh -c 'exit 4' |) (| e: (e.status) |)", Want: "4\n"},
		},
		Start: startTry,
	})
}

// trying is one run of try.
type trying struct {
	*op.Call
	handler *engine.Pipeline
	// ending is the error that a run of the handler has ended with, which is not for the handler.
	ending error
}

func startTry(c *op.Call) (op.Stage, error) {
	block, err := resolveBlock(c, c.Arg("BLOCK").Syntax)
	if err != nil {
		return op.Stage{}, err
	}
	t := &trying{Call: c, handler: c.Pipeline("HANDLER")}
	if rowsPerRun(t.handler.Syntax) > 1 {
		return op.Stage{}, diag.At(t.handler.Syntax.Params[1], "the handler may have only one parameter")
	}
	catcher := &op.Catcher{Catch: t.catch, WantsExcused: true}
	return c.BlockStage(func() (*op.Block, error) {
		return &op.Block{Pipeline: block, Catcher: catcher, Then: t.conclude}, nil
	}), nil
}

// catch takes a failure from any thread. A branch of fork has a lock of its own.
func (t *trying) catch(from *value.Thread, failure *diag.Error) (err error) {
	if from.InterpreterLock() == t.Thread.InterpreterLock() {
		return t.handle(failure)
	}
	from.Wait(func() {
		t.Thread.AcquireLock()
		defer t.Thread.InterpreterLock().Release()
		err = t.handle(failure)
	})
	return err
}

func (t *trying) handle(failure *diag.Error) error {
	if t.ending == nil {
		record := t.describe(failure)
		t.ending = cmp.Or(t.Conclude(t.RunBlock(op.Block{Pipeline: t.handler, Args: []any{record}})), t.ending)
	}
	return t.ending
}

// conclude handles whatever has ended the block.
func (t *trying) conclude(outcome op.Outcome, err error) (op.Outcome, error) {
	failures := outcome.Causes
	switch {
	case t.ending != nil:
		return op.Outcome{}, t.ending
	case err != nil && t.CanCatch(err):
		failures, err = append(failures, t.Locate(err)), nil
	case err != nil && !pipeline.IsStop(err):
		return outcome, err
	case outcome.Failed() && len(failures) == 0:
		failures = append(failures, t.Locate(&op.StatusError{Status: outcome.Status}))
	}
	for _, failure := range failures {
		if err := t.handle(failure); err != nil {
			return op.Outcome{}, err
		}
	}
	return op.Outcome{}, err
}

// describe makes the handler's argument.
func (t *trying) describe(failure *diag.Error) *value.Dict {
	var class, row, source, line any
	message := failure.Cause.Error()
	status, speaks := op.StatusOf(failure)
	if raised, ok := errors.AsType[*value.Exception](failure); ok {
		class, message = raised.Class.Name, raised.Message
	} else if !speaks && failure.Stage != "" {
		message = failure.Stage + ": " + message
	}
	if failure.Row != nil && value.Given(failure.Row.Value) {
		row = failure.Row.Whole()
	}
	if failure.Row != nil && failure.Row.Origin.File != nil {
		source, line = file.New(t.Thread.Path(*failure.Row.Origin.File)), failure.Row.Origin.Line
	}
	*t.Thread.LastStatus = status
	record := &value.Dict{Record: true}
	record.Set("type", class)
	record.Set("message", message)
	record.Set("row", row)
	record.Set("file", source)
	record.Set("line", line)
	record.Set("status", status)
	return record
}
