package stream

import (
	"slices"
	"strings"

	"marceau/internal/value"
)

// Chunk is a run of rows that a source has yet to make.
type Chunk interface {
	// Fill resets the batch and puts the rows in it. It may be called more than
	// once and on any goroutine, so it must have no effect and read nothing that
	// can change.
	Fill(b *Batch)
}

// SparseChunk is a Chunk of records, which is quicker to fill with only some of their keys.
type SparseChunk interface {
	Chunk
	FillOnly(b *Batch, wanted *KeyTree)
}

// Batch is rows of one shape, held as columns so that no field is boxed. Its
// memory is reused. Ordinary operators never see one.
type Batch struct {
	Shape
	Columns []Column
	// File, if set, is where the rows came from, and Lines has each one's line.
	File  *string
	Lines []int
	// Odd holds, in order, the rows that do not have the shape, and error rows.
	Odd []OddRow
}

// Shape says what value a batch's columns make up: a plain tuple, unless a field is set.
type Shape struct {
	// Single makes it the value of the only column, even if that is a tuple.
	Single bool
	// Class makes it a named tuple.
	Class *value.TupleClass
}

// OddRow is a row, or an error, that stands before the batch's row number Before.
type OddRow struct {
	Before int
	Row    Row
	Err    error
}

// Column is one field of every row. Its Kind says which slice is in use.
type Column struct {
	Kind   Kind
	Ints   []int
	Floats []float64
	// Strs may be parts of a large block of text. Whoever keeps one copies it.
	Strs   []string
	Values []any
	// StrLists holds lists of strings, such as split makes.
	StrLists [][]string
}

// Kind is how a column holds its values.
type Kind int

// The kinds of column.
const (
	Values Kind = iota
	Ints
	Floats
	Strs
	StrLists
	Bools // Held in Ints, as 0 and 1.
)

// Reset empties the batch and gives it columns of one kind. A batch that will
// hold any rows needs at least one.
func (b *Batch) Reset(shape Shape, width int, kind Kind) {
	columns := b.Columns[:cap(b.Columns)]
	if len(columns) < width {
		columns = append(columns, make([]Column, width-len(columns))...)
	}
	for i := range width {
		columns[i].Reset(kind)
	}
	*b = Batch{Shape: shape, Columns: columns[:width], Lines: b.Lines[:0], Odd: b.Odd[:0]}
}

// Len is the number of rows in the columns.
func (b *Batch) Len() int {
	if len(b.Columns) == 0 {
		return 0
	}
	return b.Columns[0].Len()
}

// AddOdd adds a row of another shape or, if err is set, an error row.
func (b *Batch) AddOdd(row Row, err error) { b.Odd = append(b.Odd, OddRow{b.Len(), row, err}) }

// Origin is where a row came from.
func (b *Batch) Origin(i int) Origin {
	if b.File == nil {
		return Origin{}
	}
	return Origin{b.File, b.Lines[i]}
}

// Value boxes a row's value. It shares no memory with the batch.
func (b *Batch) Value(i int) any {
	if b.Single {
		return b.Columns[0].Value(i)
	}
	fields := make(value.Tuple, len(b.Columns))
	for j := range fields {
		fields[j] = b.Columns[j].Value(i)
	}
	if b.Class != nil {
		return b.Class.New(fields...)
	}
	return fields
}

// Pick sets the batch to the rows of another at some positions, without their origins.
func (b *Batch) Pick(from *Batch, positions []int) {
	b.Reset(from.Shape, len(from.Columns), Values)
	for j := range b.Columns {
		b.Columns[j].Pick(&from.Columns[j], positions)
	}
}

// Reset empties the column.
func (c *Column) Reset(kind Kind) {
	*c = Column{kind, c.Ints[:0], c.Floats[:0], c.Strs[:0], c.Values[:0], c.StrLists[:0]}
}

// Len is the number of values.
func (c *Column) Len() int {
	return len(c.Ints) + len(c.Floats) + len(c.Strs) + len(c.Values) + len(c.StrLists)
}

// Value boxes a value.
func (c *Column) Value(i int) any {
	switch c.Kind {
	case Ints:
		return c.Ints[i]
	case Bools:
		return c.Ints[i] != 0
	case Floats:
		return c.Floats[i]
	case Strs:
		return strings.Clone(c.Strs[i])
	case StrLists:
		items := make([]any, len(c.StrLists[i]))
		for j, s := range c.StrLists[i] {
			items[j] = strings.Clone(s)
		}
		return &value.List{Items: items}
	default:
		return c.Values[i]
	}
}

// Pick sets the column to the values of another at some positions, which may be
// the column's own Ints.
func (c *Column) Pick(from *Column, positions []int) {
	c.Reset(from.Kind)
	switch from.Kind {
	case Ints, Bools:
		c.Ints = pick(c.Ints, from.Ints, positions)
	case Floats:
		c.Floats = pick(c.Floats, from.Floats, positions)
	case Strs:
		c.Strs = pick(c.Strs, from.Strs, positions)
	case StrLists:
		c.StrLists = pick(c.StrLists, from.StrLists, positions)
	case Values:
		c.Values = pick(c.Values, from.Values, positions)
	}
}

func pick[T any](into, from []T, positions []int) []T {
	into = slices.Grow(into, len(positions))[:len(positions)]
	for i, position := range positions {
		into[i] = from[position]
	}
	return into
}

// Hash is the hash of a value.
func (c *Column) Hash(i int) int {
	switch c.Kind {
	case Ints:
		return value.HashInt(c.Ints[i])
	case Strs:
		return value.HashString(c.Strs[i])
	default:
		return value.Hash(c.Value(i))
	}
}

// Same says whether a value is the same key as v.
func (c *Column) Same(i int, v any) bool {
	if n, ok := v.(int); ok && c.Kind == Ints {
		return n == c.Ints[i]
	}
	if s, ok := v.(string); ok && c.Kind == Strs {
		return s == c.Strs[i]
	}
	return value.Same(c.Value(i), v)
}
