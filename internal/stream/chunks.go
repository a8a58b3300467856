package stream

import (
	"slices"

	"marceau/internal/base/odometer"
	"marceau/internal/value"
)

// Chunk is a run of rows that a source has yet to make.
type Chunk interface {
	// Fill resets the batch and puts the rows in it. It may be called more than
	// once and on any goroutine, so it must have no effect and read nothing that
	// can change.
	Fill(b *Batch)
}

// Chunks gives a source's next chunk, or nil when it has none ready. A source
// that can choose makes it about as many rows as are asked for, which is few
// when each takes long.
type Chunks func(rows int) (Chunk, error)

// RangeChunks cuts up a range.
func RangeChunks(r value.Range) Chunks {
	next, left := r.Start, r.Count()
	return func(rows int) (Chunk, error) {
		if left == 0 {
			return nil, nil
		}
		chunk := &countingChunk{next, r.Step, int(min(uint(rows), left))}
		next += chunk.count * r.Step
		left -= uint(chunk.count)
		return chunk, nil
	}
}

type countingChunk struct{ first, step, count int }

func (c *countingChunk) Fill(b *Batch) {
	b.Reset(Shape{Single: true}, 1, Ints)
	ints := slices.Grow(b.Columns[0].Ints, c.count)[:c.count]
	for i := range ints {
		ints[i] = c.first + i*c.step
	}
	b.Columns[0].Ints = ints
}

// ItemChunks cuts up a tuple.
func ItemChunks(items value.Tuple) Chunks {
	return func(rows int) (Chunk, error) {
		if len(items) == 0 {
			return nil, nil
		}
		chunk := itemChunk(items[:min(rows, len(items))])
		items = items[len(chunk):]
		return chunk, nil
	}
}

type itemChunk []any

func (c itemChunk) Fill(b *Batch) { gather(b, len(c), c.at) }
func (c itemChunk) at(i int) any  { return c[i] }

// InField puts each value of some chunks of single values in one place of a copy of a tuple.
func InField(fields value.Tuple, position int, items Chunks) Chunks {
	others := make([]Column, len(fields))
	for j := range fields {
		others[j] = columnOf(fields[j : j+1])
	}
	return func(rows int) (Chunk, error) {
		chunk, err := items(rows)
		if chunk == nil {
			return nil, err
		}
		return &fieldChunk{others, position, chunk}, err
	}
}

type fieldChunk struct {
	fields   []Column // Of one value each.
	position int
	items    Chunk
}

func (c *fieldChunk) Fill(b *Batch) {
	b.Reset(Shape{}, len(c.fields), Ints)
	// The items are made in a batch that borrows their column.
	items := Batch{Columns: b.Columns[c.position : c.position+1 : c.position+1]}
	if boxed, ok := c.items.(itemChunk); ok {
		gatherSingles(&items, len(boxed), boxed.at)
	} else {
		c.items.Fill(&items)
	}
	firsts := make([]int, items.Len())
	for j := range b.Columns {
		if j != c.position {
			b.Columns[j].Pick(&c.fields[j], firsts)
		}
	}
}

// ArrangementChunks cuts up a product, permutations or combinations of at least
// one place. It leaves the plan's odometer alone.
func ArrangementChunks(plan *value.Arrangements) Chunks {
	pools := make([]Column, len(plan.Pools))
	for i, pool := range plan.Pools {
		if i > 0 && value.Identical(pool, plan.Pools[i-1]) {
			pools[i] = pools[i-1]
		} else {
			pools[i] = columnOf(pool)
		}
	}
	position := plan.Odometer.Clone()
	more := position.Next()
	return func(rows int) (Chunk, error) {
		if !more {
			return nil, nil
		}
		chunk := &arrangementChunk{pools, position.Clone(), rows}
		more = position.Skip(rows)
		return chunk, nil
	}
}

func columnOf(values []any) (column Column) {
	for _, v := range values {
		column.Append(v)
	}
	return column
}

type arrangementChunk struct {
	pools []Column
	first *odometer.Odometer
	count int
}

func (c *arrangementChunk) Fill(b *Batch) {
	b.Reset(Shape{}, len(c.pools), Ints)
	// Each column first holds the positions in its pool.
	for j := range b.Columns {
		b.Columns[j].Ints = slices.Grow(b.Columns[j].Ints, c.count)[:c.count]
	}
	columns := make([][]int, len(b.Columns))
	for j := range columns {
		columns[j] = b.Columns[j].Ints
	}
	count := c.first.Clone().Fill(columns)
	for j := range b.Columns {
		b.Columns[j].Pick(&c.pools[j], b.Columns[j].Ints[:count])
	}
}
