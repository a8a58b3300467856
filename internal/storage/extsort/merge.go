package extsort

import (
	"container/heap"
	"errors"
	"slices"

	"marceau/internal/storage/spool"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// maxMerged is how many runs are read at once, each with a chunk in memory.
const maxMerged = 128

// mergeRuns emits all the rows in order, once some have been spilled.
func (r *Rows) mergeRuns(t *value.Thread, emit stream.Sink) error {
	if err := r.spillRun(t); err != nil {
		return err
	}
	for len(r.runs) > maxMerged {
		if err := r.lengthenRuns(t); err != nil {
			return err
		}
	}
	return r.merge(t, r.runs, func(c *cursor) error {
		if err := t.Check(); err != nil {
			return err
		}
		return emit(c.row)
	})
}

// lengthenRuns merges neighbouring runs into a new file.
func (r *Rows) lengthenRuns(t *value.Thread) (err error) {
	old := r.spill
	defer func() { err = errors.Join(err, old.Close()) }()
	r.file, r.runs = old.file.Empty(), nil
	for group := range slices.Chunk(old.runs, maxMerged) {
		run := newRunWriter(t, r.file)
		if err := r.merge(t, group, func(c *cursor) error { return run.write(c.record) }); err != nil {
			return err
		}
		written, err := run.end()
		if err != nil {
			return err
		}
		r.runs = append(r.runs, written)
	}
	return nil
}

// cursor is the first row of a run that has not been passed on.
type cursor struct {
	reader      *spool.Reader
	run         int
	record, row stream.Row
	key         any
}

func (o Order) advance(c *cursor) (ok bool, err error) {
	c.record, ok, err = c.reader.Next()
	if ok {
		c.row, c.key = o.fromRecord(c.record)
	}
	return ok, err
}

func (o Order) merge(t *value.Thread, runs []spool.Span, visit func(*cursor) error) error {
	h := &cursors{Order: o, thread: t}
	for i, run := range runs {
		c := &cursor{reader: run.Reader(), run: i}
		if ok, err := o.advance(c); err != nil {
			return err
		} else if ok {
			heap.Push(h, c)
		}
	}
	for len(h.all) > 0 {
		if err := visit(h.all[0]); err != nil {
			return err
		}
		switch ok, err := o.advance(h.all[0]); {
		case err != nil:
			return err
		case ok:
			heap.Fix(h, 0)
		default:
			heap.Pop(h)
		}
	}
	return nil
}

// cursors is a heap with the next row on top.
type cursors struct {
	Order
	thread *value.Thread
	all    []*cursor
}

// Less lets the older run win a tie, which keeps the sort stable.
func (h *cursors) Less(i, j int) bool {
	a, b := h.all[i], h.all[j]
	if a.run < b.run {
		return !h.before(h.thread, b.key, a.key)
	}
	return h.before(h.thread, a.key, b.key)
}

func (h *cursors) Len() int      { return len(h.all) }
func (h *cursors) Swap(i, j int) { h.all[i], h.all[j] = h.all[j], h.all[i] }
func (h *cursors) Push(c any)    { h.all = append(h.all, c.(*cursor)) }

func (h *cursors) Pop() any {
	last := h.all[len(h.all)-1]
	h.all = h.all[:len(h.all)-1]
	return last
}
