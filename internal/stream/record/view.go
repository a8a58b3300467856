package record

import (
	"slices"

	"marceau/internal/stream"
)

// View is a batch of records as columns, even if the records are boxed, as those of JSON are.
type View struct {
	Columns *Columns
	// Misfits lists the rows that are no records, or that have other columns. Their places hold those of a row that fits.
	Misfits []int
	// Ragged has the records, if Columns is the union of theirs.
	Ragged *stream.Column

	batch  *stream.Batch
	reader Reader
	// cells has those of boxed records, row by row, and gathered the columns that have been made of them.
	cells    []any
	gathered stream.Batch
	blank    stream.Column
}

// SetRagged is Set, but gives records with different keys the union of their columns, with None in the gaps.
// Require must follow.
func (v *View) SetRagged(b *stream.Batch) bool {
	records := b.Ragged()
	if records == nil || len(records.Items) == 0 {
		return v.Set(b)
	}
	v.batch = b
	v.Misfits = v.Misfits[:0]
	v.Ragged = records
	v.Columns = records.Layouts.Union.Columns()
	return true
}

// Require makes misfits of the records of a ragged batch for whose own columns the union cannot stand.
func (v *View) Require(fits func(layout *Columns) bool) {
	if v.Ragged == nil {
		return
	}
	var unfit []int32
	for code, layout := range v.Ragged.Layouts.Each {
		if !fits(layout.Columns()) {
			unfit = append(unfit, int32(code))
		}
	}
	for i := 0; unfit != nil && i < v.Len(); i++ {
		if _, found := slices.BinarySearch(unfit, v.Ragged.Codes[i]); found {
			v.Misfits = append(v.Misfits, i)
		}
	}
}

// Agree says whether some positions in the union have the same cells as some in a layout.
func (v *View) Agree(positions []int, layout *Columns, own []int) bool {
	return slices.EqualFunc(positions, own, func(position, own int) bool {
		if position < 0 {
			return own == position
		}
		return own == slices.Index(layout.Keys(), v.Columns.Keys()[position])
	})
}

// Set says whether a batch that is not empty starts with a record.
func (v *View) Set(b *stream.Batch) bool {
	v.batch, v.Misfits, v.Ragged = b, v.Misfits[:0], nil
	switch {
	case b.Record != nil:
		v.Columns = b.Record.Columns()
	case b.Class != nil && b.Class.IsTable():
		v.Columns = b.Class
	case b.Class != nil:
		v.Columns = v.reader.Columns(b.Class.Fields)
	case b.Single && b.Columns[0].Kind == stream.Values, b.Ragged() != nil:
		return v.takeApart(b.Columns[0].Built().Values)
	default:
		return false
	}
	return true
}

func (v *View) takeApart(records []any) bool {
	v.cells = v.cells[:0]
	for i, boxed := range records {
		columns, cells, ok := v.reader.ReadValue(boxed)
		switch {
		case i == 0 && (!ok || len(cells) == 0):
			return false
		case i == 0:
			v.Columns = columns
		case columns != v.Columns:
			cells, v.Misfits = v.cells[:len(v.Columns.Fields)], append(v.Misfits, i)
		}
		v.cells = append(v.cells, cells...)
	}
	v.gathered.Reset(stream.Shape{}, len(v.Columns.Fields), stream.Values)
	return true
}

// Len is the number of rows.
func (v *View) Len() int { return v.batch.Len() }

// Column gives the column at a position, or one of None for a negative one. It holds until the next Set.
func (v *View) Column(position int) *stream.Column {
	if position < 0 {
		v.blank.Kind = stream.Ints
		if v.blank.Len() != v.Len() {
			v.blank.Ints, v.blank.Nulls = make([]int, v.Len()), slices.Repeat([]bool{true}, v.Len())
		}
		return &v.blank
	}
	if v.Ragged != nil {
		return &v.Ragged.Items[position]
	} else if !v.batch.Single {
		return &v.batch.Columns[position]
	}
	column := &v.gathered.Columns[position]
	if column.Len() == 0 {
		for i := position; i < len(v.cells); i += len(v.Columns.Fields) {
			column.Append(v.cells[i])
		}
	}
	return column
}

// All appends every column.
func (v *View) All(columns []stream.Column) []stream.Column {
	for position := range v.Columns.Fields {
		columns = append(columns, *v.Column(position))
	}
	return columns
}

// Merged gives the rows that are in either of two ascending lists. It may change the first.
func Merged(rows, more []int) []int {
	if len(more) == 0 {
		return rows
	}
	rows = append(rows, more...)
	slices.Sort(rows)
	return slices.Compact(rows)
}

// Until gives the first of some ascending rows from one position up to another, or else the second position.
func Until(rows []int, from, to int) int {
	if i, _ := slices.BinarySearch(rows, from); i < len(rows) {
		return min(to, rows[i])
	}
	return to
}
