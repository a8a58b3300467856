package pipeline

import (
	"cmp"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/syntax"
)

// blockOperator stands for a block among the stages of a run.
var blockOperator = &op.Op{Name: "block", Place: op.Anywhere, Control: true}

// addBlock adds a stage that runs a pipeline as commands.
func (r *run) addBlock(body *syntax.Pipeline, written *syntax.Stage, called bool, at place) error {
	call := op.Call{
		Op: blockOperator, Syntax: &syntax.Stage{Span: written.Span, Name: written.Name}, Scope: at.scope,
		First: len(r.stages) == 0 && !r.piped,
	}
	if err := r.addStage(call, at.calls); err != nil {
		return err
	}
	s := r.stages[len(r.stages)-1]
	s.Stage = s.runOfBlock(&blockStage{body: body, called: called})
	if !call.First {
		writers := search{operators: r.Shell.Operators(), isOperator: isDraining}
		s.call.Drains = writers.inStages(body, at.scope)
	}
	return nil
}

// newBlock prepares a block that the stage runs.
func (s *stage) newBlock(body *syntax.Pipeline, scope *engine.Scope, called bool, how *op.Block) *block {
	c := s.inner()
	c.Thread, c.inCommand = c.Thread.Child(), s.call.InCommand && s.call.First
	b := newBlock(c, body, scope, called)
	b.stage = s
	switch {
	case how.Emit != nil:
		b.out.emit = how.Emit
	case !s.call.Prints():
		b.out = outlet{emit: s.emitInTurn, own: true, refusal: s.refusal()}
	}
	if how.Catcher != nil || how.Tested {
		b.catcher = how.Catcher
	}
	return b
}

// refusal gives the stop that has already met the block that this stage's rows leave by, if any.
func (s *stage) refusal() error {
	if s.run.block == nil || s.call.After != nil {
		return nil
	}
	return s.run.block.out.refusal
}

// emitInTurn emits a row. A program in one block emits from its own goroutine, perhaps while a
// row from another has given up the lock part of the way downstream.
func (s *stage) emitInTurn(row stream.Row) error {
	s.awaitTurn()
	defer s.emitting.Unlock()
	return s.call.Emit(row)
}

func (s *stage) awaitTurn() {
	if !s.emitting.TryLock() {
		s.call.Thread.Wait(s.emitting.Lock)
	}
}

func (s *stage) blockFor(how *op.Block) *block {
	p := how.Pipeline
	b := s.newBlock(p.Syntax, p.Bind(how.Args), !p.Syntax.Operand, how)
	if !slices.Contains(s.call.Syntax.Args, syntax.Arg(p.Syntax)) {
		b.calls = b.calls.Enter("", s.call.Syntax.Span, p.Syntax)
	}
	return b
}

// RunBlock implements op.BlockRunner.
func (s services) RunBlock(how op.Block) (op.Outcome, error) { return s.blockFor(&how).whole() }

// BlockStage implements op.BlockRunner.
func (s services) BlockStage(choose func() (*op.Block, error)) op.Stage {
	return s.runOfBlock(&blockStage{choose: choose})
}

// CanCatch implements op.BlockRunner.
func (s services) CanCatch(err error) bool { return (&Context{calls: s.call.Calls}).canCatch(err) }

// ByteSink implements op.Runner.
func (s services) ByteSink() (op.ByteSink, error) {
	if next := s.index + 1; next < len(s.run.stages) {
		return s.run.stages[next].byteSink()
	}
	if b := s.run.block; b != nil && b.out.own && b.out.refusal == nil {
		return services{b.stage}.ByteSink()
	}
	return nil, nil
}

func (s *stage) byteSink() (sink op.ByteSink, err error) {
	if s.TakeBytes == nil {
		return nil, nil
	}
	defer s.blame(&err)
	take, err := s.TakeBytes()
	if take == nil {
		return nil, err
	}
	return func(data []byte) error { return s.guard(func() error { return take(data) }) }, err
}

// blockStage is the run of a stage that runs one block: its body, or else the one that it chooses.
type blockStage struct {
	stage  *stage
	body   *syntax.Pipeline
	called bool
	choose func() (*op.Block, error)

	begun bool
	// passes is set if no block was chosen.
	passes bool
	then   func(op.Outcome, error) (op.Outcome, error)
	// block is set until it has ended, and taker while one of its commands takes the piped rows.
	block *block
	taker *run
	// ending is the error that the block has ended with, which End passes on.
	ending error
}

func (s *stage) runOfBlock(b *blockStage) op.Stage {
	b.stage = s
	if s.call.First {
		return op.Stage{Run: b.end, Close: b.close}
	}
	return op.Stage{Push: b.push, End: b.end, Close: b.close, TakeBytes: b.takeBytes,
		NewTaker: func() op.Taker { return &blockTaker{blockStage: b} }, Needs: b.needs}
}

// begin runs the commands before the one that takes rows.
func (b *blockStage) begin() error {
	if b.begun {
		return nil
	}
	b.begun = true
	s := b.stage
	if b.choose == nil {
		b.block = s.newBlock(b.body, s.call.Scope, b.called, &op.Block{})
	} else if how, err := b.choose(); how != nil && err == nil {
		b.block, b.then = s.blockFor(how), how.Then
	} else {
		b.passes = true
		return err
	}
	if refusal := s.refusal(); refusal != nil && b.block.calls.IsRecursive() {
		return b.conclude(refusal)
	}
	p, err := b.block.advance(!s.call.First)
	if p == nil {
		return b.conclude(err)
	}
	b.taker = b.block.newRun()
	b.taker.piped = true
	b.taker.inCommand = s.call.InCommand
	if err := b.taker.start(&engine.Pipeline{Syntax: p, Scope: b.block.scope}, nil); err != nil {
		return b.runRest(err)
	}
	return nil
}

func (b *blockStage) push(row stream.Row) error {
	if err := b.begin(); err != nil {
		return err
	}
	switch {
	case b.passes:
		return b.stage.call.Emit(row)
	case b.taker == nil:
		return b.stage.call.Stop()
	}
	return b.taken(b.taker.Push(row))
}

func (b *blockStage) takeBytes() (op.ByteSink, error) {
	if b.stage.run.inIdleBranch() {
		return nil, nil
	}
	if err := b.begin(); err != nil {
		return nil, err
	}
	switch {
	case b.passes:
		return services{b.stage}.ByteSink()
	case b.taker == nil:
		return nil, nil
	}
	taker, first := b.taker, b.taker.stages[0]
	sink, err := first.byteSink()
	if sink == nil {
		return nil, b.taken(err)
	}
	return func(data []byte) error { return b.taken(taker.absorb(sink(data), first)) }, nil
}

// taken gives the answer to something that the taker was sent. A stop is the stage's own even if
// a later one caused it, so that End is called.
func (b *blockStage) taken(err error) error {
	if err != nil {
		return cmp.Or(b.runRest(err), b.stage.call.Stop())
	}
	if b.taker.stages[0].stopped {
		return b.stage.call.Stop()
	}
	return nil
}

func (b *blockStage) end() error {
	err := b.begin()
	if err == nil && b.taker != nil {
		err = b.runRest(b.taker.End())
	}
	return cmp.Or(err, b.ending)
}

// runRest ends the command that takes the rows, and runs what is left of its chain.
func (b *blockStage) runRest(failure error) error {
	taker := b.taker
	b.taker = nil
	err := b.block.finish(taker, taker.Close(failure))
	if err == nil {
		_, err = b.block.advance(false)
	}
	return b.conclude(err)
}

// conclude ends the block. A stop is kept for End.
func (b *blockStage) conclude(err error) error {
	ended := b.block
	b.block = nil
	outcome, err := ended.close(err)
	if b.then != nil {
		outcome, err = b.then(outcome, err)
	}
	b.stage.call.Command.Conclude(outcome)
	if IsStop(err) {
		b.ending = err
		return nil
	}
	return err
}

// close ends a block that a failure or a stop elsewhere has left open.
func (b *blockStage) close(failure error) error {
	if b.block == nil {
		return nil
	}
	var err error
	if b.taker != nil {
		_ = b.taker.Close(failure) // The failure elsewhere is the one to tell.
		err = b.taker.Command.Finish(failure)
	}
	outcome, err := b.block.close(cmp.Or(failure, err))
	b.stage.call.Command.Conclude(outcome)
	if IsStop(err) {
		return nil
	}
	return err
}
