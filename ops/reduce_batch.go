package ops

import (
	"slices"

	"marceau/internal/eval/reducer"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/value"
)

// reduction folds batches with reducers that call no function. It is an op.Taker.
type reduction struct {
	*reducing

	fields      []*stream.Column
	keys        keys.Batch
	view, spare stream.Batch
}

func (r *reduction) Prepare(_ *value.Thread, b *stream.Batch) bool {
	r.fields = b.Fields(len(r.reducers), &r.spare)
	if r.fields == nil {
		return false
	}
	if r.pool == nil {
		r.groups.SetKeys(&r.keys, r.fields)
	}
	return true
}

func (r *reduction) Take(b *stream.Batch, from, to int) (int, error) {
	if r.pool != nil {
		return r.TakeFor(slices.Repeat([]int32{int32(r.run)}, to-from), b, from)
	}
	taken, failures := r.groups.AddBatch(r.call.Thread, &r.keys, r.fields, from, to)
	return taken, r.reject(b, failures)
}

// TakeFor implements op.PoolTaker.
func (r *reduction) TakeFor(runs []int32, b *stream.Batch, from int) (int, error) {
	taken, failures := r.pool.AddBatch(r.call.Thread, r.fields, runs, from)
	return taken, r.reject(b, failures)
}

func (r *reducing) reject(b *stream.Batch, failures []reducer.Failure) error {
	for _, failure := range failures {
		if err := rejectUnlessFull(r.call, b.Row(failure.Row), failure.Err); err != nil {
			return err
		}
	}
	return nil
}

func (r *reducing) joinPool(pool *reducer.Pool, run int) *reducer.Pool {
	if pool == nil {
		pool = reducer.NewPool(r.reducers)
	}
	r.pool, r.run = pool, run
	return pool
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
		if err := r.push(b.Row(i)); err != nil {
			return i - from, err
		}
	}
	return to - from, nil
}
