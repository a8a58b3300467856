package ops

import (
	"fmt"
	"sync/atomic"

	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
)

// followsTable says whether a stage's rows may hold a table's cells, which are all text.
func followsTable(c *op.Call) bool {
	for ; c != nil; c = c.Before {
		if c.Op.EmitsTextCells != nil && c.Op.EmitsTextCells(c) {
			return true
		}
	}
	return false
}

// textWatch warns when red folds numbers that are still text.
type textWatch struct {
	call *op.Call
	// samples has one for each field, which is nil unless its reducer would misfold.
	samples []*reducer.TextNumbers
	settled atomic.Bool
}

func watchForTextNumbers(c *op.Call, stage *op.Stage) {
	w := &textWatch{call: c}
	for _, argument := range c.All("REDUCER") {
		var sample *reducer.TextNumbers
		if name, _ := literalWord(argument.Syntax); reducer.Misfolds(name) {
			sample = &reducer.TextNumbers{}
		}
		w.samples = append(w.samples, sample)
	}
	plain := *stage
	stage.Push = func(row stream.Row) error {
		if !w.settled.Load() {
			w.add(row)
		}
		return plain.Push(row)
	}
	stage.End = func() error {
		w.judge()
		if plain.End == nil {
			return nil
		}
		return plain.End()
	}
	if plain.PushBatch != nil {
		stage.PushBatch = w.onceSettled(plain.PushBatch)
	}
	*stage = op.Gated(*stage, w.settled.Load)
}

type batchSink = func(b *stream.Batch, from, to int) (taken int, err error)

// onceSettled leaves the first rows to Push, so that the warning has its place among their errors.
func (w *textWatch) onceSettled(take batchSink) batchSink {
	return func(b *stream.Batch, from, to int) (int, error) {
		if !w.settled.Load() {
			return 0, nil
		}
		return take(b, from, to)
	}
}

func (w *textWatch) add(row stream.Row) {
	fields := row.Fields()
	settled := true
	for i, sample := range w.samples {
		if sample != nil && i < len(fields) {
			sample.Add(fields[i])
			settled = settled && sample.Settled()
		}
	}
	if settled {
		w.settled.Store(true)
		w.judge()
	}
}

func (w *textWatch) judge() {
	for i, sample := range w.samples {
		if sample != nil && sample.Likely() {
			name, _ := literalWord(w.call.All("REDUCER")[i].Syntax)
			w.call.Warn(fmt.Sprintf("%s treats these numbers as text, since a table's cells are strings", name),
				"convert the cells first, as in (r: number(r.price))")
			return
		}
	}
}
