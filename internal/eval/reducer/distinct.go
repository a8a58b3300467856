package reducer

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/value"
)

// distinct counts different values.
type distinct struct{ distincts }

func newDistinct() Accumulator { return &distinct{distincts{counts: []int{0}}} }

func (d *distinct) Add(t *value.Thread, v any) { d.add(t, 0, v) }
func (d *distinct) Result(t *value.Thread) any { return d.result(t, 0) }

// distincts does so for every group, with one table of the pairs of a group and a value.
type distincts struct {
	counts []int
	seen   keys.Table

	// These have the pairs of some rows of a batch.
	pairs          keys.Batch
	groups, values stream.Column
	rows           []int
	numbers        []int32
}

func (d *distincts) addGroup()                             { d.counts = value.Append(d.counts, 0) }
func (d *distincts) result(_ *value.Thread, group int) any { return d.counts[group] }

func (d *distincts) add(_ *value.Thread, group int, v any) {
	if v == nil {
		return
	}
	if _, added := d.seen.InsertRow(group, v); added {
		d.counts[group]++
	}
}

func (d *distincts) addUnboxed(rows batchRows) int {
	if !rows.column.Kind.IsScalar() {
		return rows.from
	}
	d.rows = slices.Grow(d.rows[:0], rows.to-rows.from)
	d.groups.Reset(stream.Ints)
	for i := rows.from; i < rows.to; i++ {
		if !rows.column.IsNull(i) {
			d.rows, d.groups.Ints = append(d.rows, i), append(d.groups.Ints, rows.group(i))
		}
	}
	d.values.Pick(rows.column, d.rows)
	d.pairs.Set(&d.groups, &d.values)
	next := d.seen.Len()
	d.numbers = d.seen.Insert(&d.pairs, 0, len(d.rows), d.numbers[:0])
	for i, number := range d.numbers {
		if int(number) == next {
			d.counts[d.groups.Ints[i]]++
			next++
		}
	}
	if len(d.numbers) < len(d.rows) {
		return d.rows[len(d.numbers)]
	}
	return rows.to
}
