// Package extsort keeps the rows that sort and reverse cannot pass on until their
// input has ended, and puts them in order. Past a budget, they go to a temporary file.
package extsort

import (
	"slices"
	"sync/atomic"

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
	// Frugal keeps fewer still, for a sort that may be one of thousands.
	Frugal bool
}

func (o Order) comparesFields() bool { return !o.Keyed && !o.Unsorted }

// Rows is rows held back. Its methods raise if rows cannot be compared.
type Rows struct {
	Order
	inMemory
	spill
	// unpacked is set once a key has come that has no encoding, or whose type differs from an earlier one's.
	unpacked atomic.Bool
	encoder  keyEncoder
	slabs    slabs
}

// inMemory is the rows that have come since the last spill: packed while they can be, and boxed after that.
type inMemory struct {
	packed packed
	rows   blocks[stream.Row]
	keys   blocks[any]
	// pruned is set while the first Limit rows are the best so far, in order.
	pruned bool
	// worst is the key of the last of those, if they are packed.
	worst string
	gauge sizeEstimator
	size  int
}

// rowSize is the bytes that it takes to hold and sort a boxed row, besides its values.
const rowSize = 64

// pruneSlack keeps a small Limit from causing a sort every few rows.
const pruneSlack, frugalSlack = 1024, 2

// Add takes a row, with its key if the order is Keyed.
func (r *Rows) Add(t *value.Thread, row stream.Row, key any) error {
	if !r.Keyed {
		key = row.Value
	}
	if !r.unpacked.Load() && !r.encode(key) {
		r.unpack(t)
	}
	switch {
	case !r.unpacked.Load() && !r.isBeaten(r.encoder.data):
		r.packed.reserve(t, 1)
		r.appendPacked(row, r.encoder.data)
	case r.unpacked.Load() && (!r.pruned || r.before(t, key, r.key(r.Limit-1))):
		r.appendBoxed(row, key)
	default:
		return nil
	}
	return r.settle(t)
}

// encode leaves a key in the encoder, if it can be packed with those so far.
func (r *Rows) encode(key any) (ok bool) {
	e := &r.encoder
	*e = keyEncoder{descending: r.Descending, data: e.data[:0], types: e.types[:0]}
	ok = r.Unsorted || r.Keyed && e.value(key) || !r.Keyed && e.fields(key)
	ok = ok && r.packed.types.agree(e.types)
	if ok {
		r.packed.types = r.packed.types.merged(e.types)
	}
	return ok
}

// isBeaten says whether Limit rows are known to come before one with some encoded key.
func (r *Rows) isBeaten(key []byte) bool {
	if r.Descending {
		return r.pruned && string(key) <= r.worst
	}
	return r.pruned && string(key) >= r.worst
}

func (r *Rows) appendPacked(row stream.Row, key []byte) {
	k := r.packed.begin(key)
	aside := len(k.aside)
	k.addBoxed(row, r.comparesFields())
	r.size += entriesSize + len(key)
	r.measure(k.aside[aside:])
}

func (r *Rows) appendBoxed(row stream.Row, key any) {
	r.rows.append(row)
	r.size += rowSize + r.gauge.measure(row.Value)
	if r.Keyed {
		r.keys.append(key)
		r.size += value.ItemSize + r.gauge.measure(key)
	}
}

// unpack boxes the rows so far, and their keys.
func (r *Rows) unpack(t *value.Thread) {
	boxed := Rows{Order: r.Order, inMemory: inMemory{pruned: r.pruned}}
	for _, e := range r.packed.entries {
		t.Poll()
		boxed.appendBoxed(r.row(e.Index), r.key(e.Index))
	}
	r.inMemory = boxed.inMemory
	r.unpacked.Store(true)
}

// settle drops or spills rows, if they have become too many.
func (r *Rows) settle(t *value.Thread) error {
	slack := pruneSlack
	if r.Frugal {
		slack = frugalSlack
	}
	if r.Limit > 0 && (r.rows.len+len(r.packed.entries)-slack)/2 >= r.Limit {
		r.prune(t)
	}
	if r.fits(r.size) {
		return nil
	}
	return r.spillRun(t)
}

func (r *Rows) prune(t *value.Thread) {
	best := Rows{Order: r.Order, inMemory: inMemory{pruned: true, packed: packed{types: r.packed.types}}}
	kept := r.sort(t)[:r.Limit]
	for _, e := range kept {
		if r.unpacked.Load() {
			best.appendBoxed(r.row(e.Index), r.key(e.Index))
		} else {
			best.worst = r.packed.key(e.Index)
			best.appendPacked(r.row(e.Index), []byte(best.worst))
		}
	}
	r.inMemory = best.inMemory
}

// sort gives the order of the rows. Unsorted ones stay as they came.
func (r *Rows) sort(t *value.Thread) []value.SortEntry {
	if r.unpacked.Load() {
		return value.SortOrder(t, r.rows.len, r.key, r.Descending, func(a, b any) bool { return r.below(t, a, b) })
	}
	if !r.Unsorted {
		value.SortTexts(t, r.packed.entries, r.packed.key, r.packed.prefetchKeys, r.Descending)
	}
	return r.packed.entries
}

// Sorted emits the rows in order.
func (r *Rows) Sorted(t *value.Thread, emit stream.Sink) error {
	if r.file != nil {
		return r.mergeRuns(t, emit)
	}
	return r.eachSorted(t, func(i int) error { return r.emit(t, i, emit) })
}

// eachSorted visits the rows in memory, by their places.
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
	for _, e := range slices.Backward(r.packed.entries) {
		if err := r.emit(t, e.Index, emit); err != nil {
			return err
		}
	}
	r.inMemory = inMemory{}
	if r.file == nil {
		return nil
	}
	return r.file.Backwards(func(record stream.Row) error {
		if err := t.Check(); err != nil {
			return err
		}
		row, _ := r.fromRecord(record)
		return emit(row)
	})
}

func (r *Rows) emit(t *value.Thread, i int, emit stream.Sink) error {
	if err := t.Check(); err != nil {
		return err
	}
	return emit(r.row(i))
}

func (r *Rows) row(i int) stream.Row {
	if r.unpacked.Load() {
		return r.rows.at(i)
	}
	return r.packed.row(i)
}

// key gives what a row is compared by: its key, or else its value.
func (r *Rows) key(i int) any {
	switch {
	case !r.Keyed:
		return r.row(i).Value
	case r.unpacked.Load():
		return r.keys.at(i)
	}
	key, _ := cutValue(r.packed.key(i), nil)
	return key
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
