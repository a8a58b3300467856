// Package held keeps the rows that sort and reverse cannot pass on until their
// input has ended, and puts them in order.
package held

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Order says how rows are sorted. Equal rows keep the order in which they came.
type Order struct {
	// Keyed compares the keys given with the rows, rather than their fields.
	Keyed      bool
	Descending bool
	// Limit, unless zero, is how many rows are wanted. Few others are kept.
	Limit int
}

// Rows is rows held back. Its methods raise if rows cannot be compared.
type Rows struct {
	Order
	rows blocks[stream.Row]
	keys blocks[any]
	// pruned is set while the first Limit rows are the best so far, in order.
	pruned bool
}

// pruneSlack keeps a small Limit from causing a sort every few rows.
const pruneSlack = 1024

// Add takes a row, with its key if the order is Keyed.
func (r *Rows) Add(t *value.Thread, row stream.Row, key any) error {
	if !r.Keyed {
		key = row.Value
	}
	if r.pruned && !r.before(t, key, r.key(r.Limit-1)) {
		return nil
	}
	r.append(row, key)
	if r.Limit > 0 && (r.rows.len-pruneSlack)/2 >= r.Limit {
		r.prune(t)
	}
	return nil
}

func (r *Rows) append(row stream.Row, key any) {
	r.rows.append(row)
	if r.Keyed {
		r.keys.append(key)
	}
}

func (r *Rows) prune(t *value.Thread) {
	best := Rows{Order: r.Order, pruned: true}
	for _, e := range r.sort(t)[:r.Limit] {
		best.append(r.rows.at(e.index), r.key(e.index))
	}
	*r = best
}

// Sorted emits the rows in order.
func (r *Rows) Sorted(t *value.Thread, emit stream.Sink) error {
	for entries := range slices.Chunk(r.sort(t), prefetchLength) {
		r.prefetch(entries)
		for _, e := range entries {
			if err := r.emit(t, e.index, emit); err != nil {
				return err
			}
		}
	}
	return nil
}

// Reversed emits the rows from the last to the first.
func (r *Rows) Reversed(t *value.Thread, emit stream.Sink) error {
	for i := r.rows.len - 1; i >= 0; i-- {
		if err := r.emit(t, i, emit); err != nil {
			return err
		}
	}
	return nil
}

func (r *Rows) emit(t *value.Thread, i int, emit stream.Sink) error {
	if err := t.Check(); err != nil {
		return err
	}
	return emit(r.rows.at(i))
}

// key gives what a row is compared by: its key, or else its value.
func (r *Rows) key(i int) any {
	if r.Keyed {
		return r.keys.at(i)
	}
	return r.rows.at(i).Value
}

// before says whether one key sorts strictly ahead of another.
func (o Order) before(t *value.Thread, a, b any) bool {
	if o.Descending {
		a, b = b, a
	}
	if o.Keyed {
		return value.Compare(t, syntax.Less, a, b)
	}
	return value.Nesting(0).OrderItems(syntax.Less, stream.Of(a).Fields(), stream.Of(b).Fields())
}

// blocks is a list that grows without being copied.
type blocks[T any] struct {
	full [][]T
	last []T
	len  int
}

const blockLength = 1 << 12

func (b *blocks[T]) append(item T) {
	if len(b.last) == blockLength {
		b.full, b.last = append(b.full, b.last), make([]T, 0, blockLength)
	}
	b.last = append(b.last, item)
	b.len++
}

func (b *blocks[T]) at(i int) T {
	if block := i / blockLength; block < len(b.full) {
		return b.full[block][i%blockLength]
	}
	return b.last[i%blockLength]
}
