package tabular

import (
	"fmt"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// Record is a row that has been taken apart. Its cells are only lent.
type Record struct {
	Row     stream.Row
	Columns *record.Columns
	Cells   []any
}

// EachRecord makes a stage's Push of a function that takes records. Any other row is an error row.
func EachRecord(c *op.Call, take func(Record) error) stream.Sink {
	var reader record.Reader
	return func(row stream.Row) error {
		columns, cells, ok := reader.Read(row)
		if !ok {
			return c.Reject(row, errNoRecord(row))
		}
		return take(Record{row, columns, cells})
	}
}

func errNoRecord(row stream.Row) error {
	arrived := "a value of type " + value.TypeName(row.Whole())
	if _, isDict := value.AsDict(row.Whole()); isDict {
		arrived = "a dict with a key that is no str"
	}
	return &diag.Error{
		Cause: fmt.Errorf("TypeError: wants a record, whose columns have names, not %s", arrived),
		Hint:  "read a table with from, or name the fields, as in (k, n: o(name=k, count=n))",
	}
}

// pick appends the cells at some positions.
func pick(picked, cells []any, positions []int) []any {
	for _, position := range positions {
		picked = append(picked, record.Cell(cells, position))
	}
	return picked
}

// positionsIn finds some columns in a record.
func positionsIn(columns *record.Columns, wanted []*op.Column) []int {
	positions := make([]int, len(wanted))
	for i, column := range wanted {
		positions[i] = column.In(columns)
	}
	return positions
}

// others lists the positions of a record's columns but for some.
func others(columns *record.Columns, excluded []int) (positions []int) {
	isExcluded := map[int]bool{}
	for _, position := range excluded {
		isExcluded[position] = true
	}
	for position := range columns.Keys() {
		if !isExcluded[position] {
			positions = append(positions, position)
		}
	}
	return positions
}

func namesAt(columns *record.Columns, positions []int) []string {
	names := make([]string, len(positions))
	for i, position := range positions {
		names[i] = columns.Keys()[position]
	}
	return names
}
