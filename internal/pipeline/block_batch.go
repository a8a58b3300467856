package pipeline

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// blockTaker is the op.Taker of a block, which feeds the command that takes the rows.
type blockTaker struct {
	*blockStage
	// feeder is nil until that has started.
	feeder   op.Feeder
	prepared bool
}

func (t *blockTaker) Prepare(thread *value.Thread, b *stream.Batch) bool {
	t.prepared = t.feeder != nil
	if t.prepared {
		t.feeder.Prepare(thread, b)
	}
	return true
}

func (t *blockTaker) Take(b *stream.Batch, from, to int) (int, error) {
	switch {
	case t.passes:
		return t.stage.call.EmitBatch(b, from, to)
	case t.taker == nil:
		return 0, nil
	case t.feeder == nil:
		t.feeder = t.taker.NewFeeder()
	}
	if !t.prepared {
		return 0, nil
	}
	cancel := t.stage.call.Thread.InterpreterLock().BeforeChange(t.feeder.Spoil)
	reached, err := t.feeder.Feed(t.taker, from, to)
	cancel()
	return reached - from, t.taken(err)
}

func (b *blockStage) needs(later *stream.KeyTree) *stream.KeyTree {
	if b.taker == nil {
		return &stream.KeyTree{Whole: true}
	}
	return b.taker.Needs(later)
}

// sendBatch is send for some rows of a batch.
func (b *block) sendBatch(rows *stream.Batch, from, to int) (emitted int, err error) {
	if b.out.refusal != nil {
		return 1, b.out.refusal
	}
	return b.stage.emitBatchInTurn(rows, from, to)
}

func (s *stage) emitBatchInTurn(b *stream.Batch, from, to int) (emitted int, err error) {
	s.awaitTurn()
	defer s.emitting.Unlock()
	return s.call.EmitBatch(b, from, to)
}
