package pipeline

import (
	"errors"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// RunDeferred runs what a script has deferred, which ended with err. It gives the status of the
// deferred blocks, and the error that the script now ends with.
func (c Context) RunDeferred(err error) (int, error) {
	c.inCommand = true
	script := &op.CleanupOf(c.Shell).Script
	outcome, err := (&block{Context: c}).runDeferred(script, op.Outcome{}, err)
	script.Ended = false
	return outcome.Status, err
}

// runDeferred runs every block of a list, last first. The first failure of all is the one that counts.
func (b *block) runDeferred(list *engine.Deferred, outcome op.Outcome, err error) (op.Outcome, error) {
	status := *b.Thread.LastStatus
	if exit, ok := errors.AsType[*value.Exit](err); ok && exit.Status != nil {
		status = *exit.Status
	}
	for len(list.Blocks) > 0 {
		last := len(list.Blocks) - 1
		p := list.Blocks[last]
		list.Blocks = list.Blocks[:last]
		*b.Thread.LastStatus = status
		cleaned, failure := b.cleanUp(p, errors.Is(err, errTooDeep))
		if cleaned.Failed() && !outcome.Failed() {
			outcome = cleaned
		}
		switch _, speaks := op.StatusOf(failure); {
		case failure == nil:
		case err == nil:
			err = failure
		case errors.Is(err, errTooDeep) && errors.Is(failure, errTooDeep):
		case IsFailure(failure) && speaks:
			b.Command.Report(diag.Locate(failure, p.Syntax.Span, ""))
		}
	}
	list.Ended = true
	return outcome, err
}

func (b *block) cleanUp(p *engine.Pipeline, afterRunaway bool) (op.Outcome, error) {
	c := b.Context
	if afterRunaway && c.calls.IsRecursive() {
		c.nesting = max(c.nesting, c.nestingLimit()-cleanUpNesting)
	}
	ctx, end := op.CleanupOf(c.Shell).Begin(c.Thread.Context())
	defer end()
	c.Thread = c.Thread.Revived(ctx)
	inner := newBlock(c, p.Syntax, p.Bind(nil), !p.Syntax.Operand)
	inner.stage, inner.out, inner.catcher = b.stage, b.out, b.catcher
	outcome, err := inner.whole()
	if err != nil && err == inner.out.refusal { //nolint:errorlint // It is the same error or another.
		b.out.refusal, err = err, nil
	}
	return outcome, err
}
