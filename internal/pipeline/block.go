package pipeline

import (
	"cmp"
	"errors"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// block is one run of a block's commands. A lone pipeline is a block of one.
type block struct {
	Context
	scope *engine.Scope
	// stage is the stage that runs the block, if any.
	stage   *stage
	out     outlet
	catcher *op.Catcher
	// deferred is set if this run is what defer waits for.
	deferred *engine.Deferred

	// chains has those that are not finished, and link is the next command of the first.
	chains  []*syntax.Chain
	link    int
	outcome op.Outcome
}

// outlet is where a block's rows go.
type outlet struct {
	// emit is nil to print them.
	emit stream.Sink
	// own is set if emit is the stage's.
	own bool
	// refusal is the stop that emit has given, if any. It ends a command that has a row
	// to send, and loops and recursion, but no command is skipped because of it.
	refusal error
}

// newBlock takes over the context's thread.
func newBlock(c Context, body *syntax.Pipeline, scope *engine.Scope, called bool) *block {
	b := &block{Context: c, scope: scope, chains: body.Chains, catcher: c.Command.Catcher}
	b.Thread.Runner = expressionRunner[*Context]{&b.Context}
	if !body.IsBlock() {
		b.chains = []*syntax.Chain{{Span: body.Span, Links: []syntax.Link{{Command: body}}}}
	}
	if called && body.Defers {
		b.deferred = &engine.Deferred{}
		b.scope = scope.Deferring(b.deferred)
	}
	return b
}

// whole runs all the commands.
func (b *block) whole() (op.Outcome, error) {
	_, err := b.advance(false)
	return b.close(err)
}

// advance runs commands until the block ends or, if rows are piped in, until it comes to the
// pipeline that takes them.
func (b *block) advance(piped bool) (taker *syntax.Pipeline, err error) {
	for command := b.next(); command != nil; command = b.next() {
		if err := b.Thread.Check(); err != nil {
			return nil, err
		}
		b.site = command.Where()
		p, isPipeline := command.(*syntax.Pipeline)
		switch {
		case !isPipeline:
			err = b.settle(op.Outcome{}, b.assign(command.(*syntax.Assignment), b.scope))
		case piped && len(b.chains) == 1:
			return p, nil
		default:
			err = b.runPipeline(p)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// next gives the next command to run, or nil at the end.
func (b *block) next() syntax.Command {
	for len(b.chains) > 0 && !b.outcome.Failed() {
		switch links := b.chains[0].Links; {
		case b.link == len(links):
			b.chains, b.link = b.chains[1:], 0
		case links[b.link].Skips(b.outcome.Status):
			b.link++
		default:
			return links[b.link].Command
		}
	}
	return nil
}

func (b *block) runPipeline(p *syntax.Pipeline) error {
	if name, callee := b.loneCall(p); callee != nil {
		outcome, err := b.call(name, p.Stages[0], callee)
		return b.settle(outcome, b.keepRefusal(err))
	}
	r := b.newRun()
	return b.finish(r, r.whole(&engine.Pipeline{Syntax: p, Scope: b.scope}, nil))
}

// loneCall gives the block that a command calls, if it does no more than that. It then needs no
// stages, which would cost more than a small block does.
func (b *block) loneCall(p *syntax.Pipeline) (name string, callee *engine.Pipeline) {
	written := p.Stages[0]
	if len(p.Stages) > 1 || len(p.Suspects) > 0 || written.Form != syntax.Named {
		return "", nil
	}
	name, _ = written.Name.Plain()
	callee = storedPipeline(b.scope, name)
	if callee == nil || !callee.Syntax.IsBlock() || slices.ContainsFunc(written.Args, isSpread) ||
		asksForHelp(written) {
		return "", nil
	}
	return name, callee
}

// call runs a block whose rows are this one's.
func (b *block) call(name string, written *syntax.Stage, callee *engine.Pipeline) (op.Outcome, error) {
	inside, err := enter(b.Thread, name, written, callee, place{scope: b.scope, calls: b.calls})
	if err == nil && b.nesting >= b.nestingLimit() {
		err = errRunaway(b.Thread)
	}
	switch {
	case err != nil && IsFailure(err):
		return op.Outcome{}, diag.Locate(err, written.Span, name)
	case err != nil:
		return op.Outcome{}, err
	case b.out.refusal != nil && inside.calls.IsRecursive():
		return op.Outcome{}, b.out.refusal
	}
	c, runner := b.Context, b.Thread.Runner
	c.calls, c.nesting = inside.calls, b.nesting+1
	inner := newBlock(c, callee.Syntax, inside.scope, !callee.Syntax.Operand)
	inner.stage = b.stage
	inner.out = b.out
	inner.catcher = b.nextCatcher()
	outcome, err := inner.whole()
	b.Thread.Runner = runner
	return outcome, err
}

// nextCatcher is the catcher of the next command. It has none if || is there for that.
func (b *block) nextCatcher() *op.Catcher {
	if b.chains[0].Mends(b.link) {
		return nil
	}
	return b.catcher
}

// keepRefusal gives a command's error, unless that only means that its rows are not wanted.
func (b *block) keepRefusal(err error) error {
	if _, interrupted := errors.AsType[*value.Interrupt](err); interrupted || !IsStop(err) {
		return err
	}
	b.out.refusal = err
	return nil
}

// newRun prepares the run of the next command.
func (b *block) newRun() *run {
	r := &run{Context: b.Context, isCommand: true, block: b, prints: b.out.emit == nil}
	if !r.prints {
		r.emit = b.send
	}
	if b.out.own {
		r.emitBatch = b.sendBatch
	}
	r.Command = b.Command.Inner(b.nextCatcher())
	r.watchReads()
	return r
}

func (b *block) send(row stream.Row) error {
	if b.out.refusal != nil {
		return b.out.refusal
	}
	return b.out.emit(row)
}

// finish ends the command whose run has been closed.
func (b *block) finish(r *run, err error) error {
	outcome := r.Command.Outcome()
	err = b.keepRefusal(err)
	if r.piped && b.Command.Outcome().Failed() {
		// What failed before the pipe must keep a file from being replaced, as it would in one pipeline.
		r.Command.Fail(b.Command.Status())
		if b.Command.HasErred() {
			r.Command.NoteError()
		}
	}
	more := r.Command.Finish(err)
	if err != nil && more != nil {
		b.Command.Report(b.locate(more))
	}
	return b.settle(outcome, cmp.Or(err, more))
}

// settle takes in how a command ended, and moves past it. An error ends the block.
func (b *block) settle(outcome op.Outcome, err error) error {
	chain := b.chains[0]
	excused, mended := b.link < len(chain.Links)-1, chain.Mends(b.link)
	if err != nil && IsFailure(err) {
		failure := b.locate(err)
		status, _ := op.StatusOf(err)
		*b.Thread.LastStatus = status
		if !excused || !b.canCatch(err) || op.IsAbort(err) && !mended {
			return failure
		}
		outcome, err = op.Outcome{Status: status, Causes: append(outcome.Causes, failure)}, nil
	}
	if excused && err == nil {
		err = b.excuse(outcome, mended)
		outcome = op.Outcome{Status: outcome.Status, Excused: true}
	}
	*b.Thread.LastStatus = outcome.Status
	b.outcome = outcome
	b.link++
	return err
}

// excuse shows what went wrong to the left of && or ||.
func (b *block) excuse(outcome op.Outcome, mended bool) error {
	for _, cause := range outcome.Causes {
		if b.catcher != nil && b.catcher.WantsExcused && !mended {
			if err := b.catcher.Catch(b.Thread, cause); err != nil {
				return err
			}
		} else if _, speaks := op.StatusOf(cause); speaks {
			b.Command.Report(cause)
		}
	}
	return nil
}

func (b *block) locate(err error) *diag.Error {
	failure := diag.Locate(err, b.chains[0].Links[b.link].Command.Where(), "")
	if failure.Calls == nil {
		failure.Calls = b.calls
	}
	return failure
}

// close runs what was deferred, and gives how the block ended.
func (b *block) close(err error) (op.Outcome, error) {
	if b.deferred != nil {
		b.outcome, err = b.runDeferred(b.deferred, b.outcome, err)
	}
	return b.outcome, cmp.Or(err, b.out.refusal)
}
