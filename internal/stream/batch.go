package stream

import (
	"slices"
	"sync/atomic"

	"marceau/internal/value"
)

// Batch is rows of one shape, held as columns so that no field is boxed. Its
// memory is reused. Ordinary operators never see one.
type Batch struct {
	Shape
	Columns []Column
	// File, if set, is where the rows came from, and Lines has each one's line.
	File  *string
	Lines []int
	// Files takes the place of File for rows of more than one, and has each row's.
	Files []*string
	// Odd holds, in order, the rows that do not have the shape, and error rows.
	// Only a chunk makes any.
	Odd []OddRow

	// shared is set while the columns' memory is another batch's.
	shared bool
}

// OddRow is a row, or an error, that stands before the batch's row number Before.
type OddRow struct {
	Before int
	Row    Row
	Err    error
	// Column, unless empty, names the one that a warning is about. It is shown only if later stages need that.
	Column string
}

// Reset empties the batch and gives it columns of one kind. A batch that will
// hold any rows needs at least one.
func (b *Batch) Reset(shape Shape, width int, kind Kind) {
	if b.shared {
		*b = Batch{}
	}
	*b = Batch{Shape: shape, Columns: resized(b.Columns, width), Lines: b.Lines[:0], Files: b.Files[:0], Odd: b.Odd[:0]}
	for i := range b.Columns {
		b.Columns[i].Reset(kind)
	}
}

// resized keeps the columns that are cut off, for their memory.
func resized(columns []Column, width int) []Column {
	columns = columns[:cap(columns)]
	if len(columns) < width {
		columns = append(columns, make([]Column, width-len(columns))...)
	}
	return columns[:width]
}

// Share makes the batch of columns whose memory stays their owner's. It has no origins.
func (b *Batch) Share(shape Shape, columns ...Column) {
	*b = Batch{Shape: shape, Columns: append(b.Columns[:0], columns...), shared: true}
}

// View makes the batch share some of the rows of another, with their origins.
func (b *Batch) View(of *Batch, from, to int) {
	b.Share(of.Shape, of.Columns...)
	for j := range b.Columns {
		b.Columns[j].cut(from, to)
	}
	b.File, b.Lines, b.Files = of.File, part(of.Lines, from, to), part(of.Files, from, to)
}

// Len is the number of rows in the columns.
func (b *Batch) Len() int {
	if len(b.Columns) == 0 {
		return 0
	}
	return b.Columns[0].Len()
}

// AddOdd adds a row of another shape or, if err is set, an error row.
func (b *Batch) AddOdd(row Row, err error) {
	b.Odd = append(b.Odd, OddRow{Before: b.Len(), Row: row, Err: err})
}

// Origin is where a row came from.
func (b *Batch) Origin(i int) Origin {
	switch {
	case len(b.Files) > 0:
		return Origin{b.Files[i], b.Lines[i]}
	case b.File != nil:
		return Origin{b.File, b.Lines[i]}
	}
	return Origin{}
}

// Row boxes a row.
func (b *Batch) Row(i int) Row { return Row{b.Value(i), b.Origin(i)} }

// Value boxes a row's value. It shares no memory with the batch.
func (b *Batch) Value(i int) any {
	if b.Single {
		return b.Columns[0].Value(i)
	}
	if b.Shape != (Shape{}) {
		return b.Make(tupleAt(b.Columns, i))
	}
	fields, boxed := value.NewTuple(len(b.Columns))
	for j := range fields {
		fields[j] = b.Columns[j].Value(i)
	}
	return boxed
}

func tupleAt(columns []Column, i int) value.Tuple {
	fields := make(value.Tuple, len(columns))
	for j := range fields {
		fields[j] = columns[j].Value(i)
	}
	return fields
}

// HasFields says whether the columns are the fields of the rows. They are not in
// a record, which is one field, or if a lone value may be a tuple or a list.
func (b *Batch) HasFields() bool {
	if b.Single {
		return b.Columns[0].Kind.IsScalar()
	}
	return b.Shape == Shape{}
}

// Pick sets the batch to the rows of another at some positions, without their origins.
func (b *Batch) Pick(from *Batch, positions []int) {
	b.Reset(from.Shape, len(from.Columns), Values)
	pickColumns(b.Columns, from.Columns, positions)
}

// Origins is memory for the origins of a batch that shares its columns.
type Origins struct {
	lines []int
	files []*string
}

// Pick gives a batch the origins of the rows of another at some positions.
func (o *Origins) Pick(b, from *Batch, positions []int) {
	b.File, b.Lines, b.Files = from.File, nil, nil
	if from.File != nil || len(from.Files) > 0 {
		o.lines = pick(o.lines[:0], from.Lines, positions)
		b.Lines = o.lines
	}
	if len(from.Files) > 0 {
		o.files = pick(o.files[:0], from.Files, positions)
		b.Files = o.files
	}
}

// Made is what a stage has made of a batch, ahead of time.
type Made struct {
	Out *Batch
	// From has, for each row of Out, the position of the row that it was made from. It never falls.
	From []int
	// Failed has, in order, the positions of the rows that the stage must be given one at a time.
	Failed []int
}

// OneEach says that each of so many rows has made one.
func (m *Made) OneEach(count int) { m.From = append(m.From[:0], Positions(count)...) }

// Without takes the rows that have failed out of a Made that has one for each. It needs a batch to work in.
func (m *Made) Without(failed []int, spare *Batch) {
	if len(failed) == 0 {
		return
	}
	m.Failed = append(m.Failed[:0], failed...)
	m.From = slices.DeleteFunc(m.From, func(position int) bool {
		_, found := slices.BinarySearch(failed, position)
		return found
	})
	spare.Pick(m.Out, m.From)
	m.Out = spare
}

var positions atomic.Pointer[[]int]

// Positions gives 0, 1, ... up to a count. They must not be changed.
func Positions(count int) []int {
	if known := positions.Load(); known != nil && len(*known) >= count {
		return (*known)[:count:count]
	}
	all := make([]int, 2*count)
	for i := range all {
		all[i] = i
	}
	positions.Store(&all)
	return all[:count:count]
}
