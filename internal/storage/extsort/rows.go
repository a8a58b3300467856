// Package extsort keeps the rows that sort and reverse cannot pass on until their
// input has ended, and puts them in order. Past a budget, they go to a temporary file.
package extsort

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
	// Unsorted leaves the rows as they came.
	Unsorted bool
	// Limit, unless zero, is how many rows are wanted. Few others are kept.
	Limit int
}

// Rows is rows held back. Its methods raise if rows cannot be compared.
type Rows struct {
	Order
	inMemory
	spill
}

// inMemory is the rows that have come since the last spill.
type inMemory struct {
	rows blocks[stream.Row]
	keys blocks[any]
	// pruned is set while the first Limit rows are the best so far, in order.
	pruned bool
	gauge  sizeEstimator
	size   int
}

// rowSize is the bytes that it takes to hold and sort a row, besides its values.
const rowSize = 64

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
	if r.fits(r.size) {
		return nil
	}
	return r.spillRun(t)
}

func (r *Rows) append(row stream.Row, key any) {
	r.rows.append(row)
	r.size += rowSize + r.gauge.measure(row.Value)
	if r.Keyed {
		r.keys.append(key)
		r.size += value.ItemSize + r.gauge.measure(key)
	}
}

func (r *Rows) prune(t *value.Thread) {
	best := Rows{Order: r.Order, inMemory: inMemory{pruned: true}}
	for _, e := range r.sort(t)[:r.Limit] {
		best.append(r.rows.at(e.Index), r.key(e.Index))
	}
	r.inMemory = best.inMemory
}

// sort gives the order of the rows.
func (r *Rows) sort(t *value.Thread) []value.SortEntry {
	return value.SortOrder(t, r.rows.len, r.key, r.Descending, func(a, b any) bool { return r.below(t, a, b) })
}

// Sorted emits the rows in order.
func (r *Rows) Sorted(t *value.Thread, emit stream.Sink) error {
	if r.file != nil {
		return r.mergeRuns(t, emit)
	}
	return r.eachSorted(t, func(i int) error { return r.emit(t, i, emit) })
}

// eachSorted visits the rows in memory, by their positions.
func (r *Rows) eachSorted(t *value.Thread, visit func(i int) error) error {
	for entries := range slices.Chunk(r.sort(t), prefetchLength) {
		r.prefetch(entries)
		for _, e := range entries {
			if err := visit(e.Index); err != nil {
				return err
			}
		}
	}
	return nil
}

// Reversed emits rows that are Unsorted, from the last to the first.
func (r *Rows) Reversed(t *value.Thread, emit stream.Sink) error {
	for i := r.rows.len - 1; i >= 0; i-- {
		if err := r.emit(t, i, emit); err != nil {
			return err
		}
	}
	r.inMemory = (inMemory{})
	if r.file == nil {
		return nil
	}
	return r.file.Backwards(func(record stream.Row) error {
		if err := t.Check(); err != nil {
			return err
		}
		row, _ := r.unpack(record)
		return emit(row)
	})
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
	return o.below(t, a, b)
}

// below says whether one key is less than another.
func (o Order) below(t *value.Thread, a, b any) bool {
	if _, asksFunction := a.(*value.ComparisonKey); asksFunction && o.Keyed && b != nil {
		return value.Compare(t, syntax.Less, a, b)
	}
	if o.Keyed {
		return o.less(a, b, t.Walk())
	}
	switch x := a.(type) {
	case int:
		if y, ok := b.(int); ok {
			return x < y
		}
	case string:
		if y, ok := b.(string); ok {
			return x < y
		}
	}
	return o.lessItems(stream.Of(a).Fields(), stream.Of(b).Fields(), value.Nesting{})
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
