package ops

import (
	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/value"
)

// reduction folds batches with reducers that call no function. It is an op.Taker.
type reduction struct {
	call   *op.Call
	groups *reducer.Groups
	width  int

	fields      []*stream.Column
	keys        keys.Batch
	view, spare stream.Batch
}

func (r *reduction) Prepare(_ *value.Thread, b *stream.Batch) bool {
	r.fields = b.Fields(r.width, &r.spare)
	if r.fields == nil {
		return false
	}
	r.groups.SetKeys(&r.keys, r.fields)
	return true
}

func (r *reduction) Take(b *stream.Batch, from, to int) (int, error) {
	taken, failures := r.groups.AddBatch(r.call.Thread, &r.keys, r.fields, from, to)
	for _, failure := range failures {
		if err := rejectUnlessFull(r.call, b.Row(failure.Row), failure.Err); err != nil {
			return taken, err
		}
	}
	return taken, nil
}

// pushBatch is for rows without a key, for which there is nothing to do ahead.
func (r *reduction) pushBatch(b *stream.Batch, from, to int) (int, error) {
	t := r.call.Thread
	// A lone value might be an empty tuple, which has no field to count.
	if (!b.Single || b.HasFields()) && r.groups.AddCount(to-from) {
		return to - from, nil
	}
	r.view.View(b, from, to)
	if r.Prepare(t, &r.view) {
		return r.Take(&r.view, 0, to-from)
	}
	for i := from; i < to; i++ {
		row := b.Row(i)
		if err := rejectUnlessFull(r.call, row, t.Try(func() { r.groups.Add(t, row) })); err != nil {
			return i - from, err
		}
	}
	return to - from, nil
}
