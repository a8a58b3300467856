package ops

import (
	"marceau/internal/stream"
	"marceau/internal/value"
)

// widestBatchedWindow is the size of the largest groups that are worth a column for each place.
const widestBatchedWindow = 256

// windowTaker is the op.Taker of a window of a fixed size.
type windowTaker struct {
	*window
	// rows has each row as one value, and items those that are in hand, after the ones left over.
	rows   *stream.Column
	boxed  stream.Column
	items  stream.Batch
	groups stream.Batch
	places []int
}

func (w *windowTaker) Prepare(_ *value.Thread, b *stream.Batch) bool {
	w.rows = &b.Columns[0]
	if !b.HasFields() || len(b.Columns) > 1 {
		w.rows = &w.boxed
		w.boxed.Reset(stream.Values)
		for i := range b.Len() {
			w.boxed.Append(b.Row(i).Whole())
		}
	}
	return true
}

func (w *windowTaker) Take(_ *stream.Batch, from, to int) (int, error) {
	w.items.Reset(stream.Shape{}, 1, stream.Values)
	items, leftOver, stride := &w.items.Columns[0], len(w.group), w.size
	for _, item := range w.group {
		items.Append(item)
	}
	items.AppendRange(w.rows, from, to)
	if w.overlaps {
		stride = 1
	}
	count := max(items.Len()-w.size+stride, 0) / stride
	changed := false
	defer w.call.Thread.InterpreterLock().BeforeChange(func() { changed = true })()
	emitted, err := w.call.EmitBatch(w.gather(count, stride), 0, count)
	used := items.Len()
	switch {
	case count == 0:
	case emitted == 0:
		return 0, err
	case emitted < count || err != nil || changed:
		used = (emitted-1)*stride + w.size
	}
	w.group = w.group[:0]
	for i := emitted * stride; i < used; i++ {
		w.group = append(w.group, items.Value(i))
	}
	return used - leftOver, err
}

// gather makes so many groups of the items.
func (w *windowTaker) gather(count, stride int) *stream.Batch {
	w.groups.Reset(stream.Shape{}, w.size, stream.Values)
	for j := range w.groups.Columns {
		w.places = w.places[:0]
		for i := range count {
			w.places = append(w.places, i*stride+j)
		}
		w.groups.Columns[j].Pick(&w.items.Columns[0], w.places)
	}
	return &w.groups
}
