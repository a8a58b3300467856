package op

import (
	"errors"
	"sync/atomic"

	"marceau/internal/eval/engine"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Column is a column that a stage names, with a word or as a variable. Any goroutine may use it.
type Column struct {
	Name string

	written syntax.Node
	find    func(*record.Columns) int
	// variable is what the name means if it is no column. It is nil for a word.
	variable *engine.Cell
	heading  atomic.Pointer[string]
}

// NewColumn makes the column that a word names. Find gives its position, or -1; if it is nil, the word is matched
// as a heading is.
func NewColumn(name string, written syntax.Node, find func(*record.Columns) int) *Column {
	if find == nil {
		find = func(columns *record.Columns) int { return columns.Column(name) }
	}
	return &Column{Name: name, written: written, find: find}
}

// In gives the column's position in a record, or Lacking.
func (c *Column) In(columns *record.Columns) int { return c.find(columns) }

// Heading is the column's name in the first record that had it, or else the name that it was given.
func (c *Column) Heading() string {
	if heading := c.heading.Load(); heading != nil {
		return *heading
	}
	return c.Name
}

func (c *Column) found() bool { return c.heading.Load() != nil }

// Missing is the error for a word that names none of a table's columns.
func (c *Column) Missing(columns *record.Columns) error {
	lacking := columns.NoColumn(value.KeyError, c.Name)
	return &diag.Error{Span: c.written.Where(), Cause: errors.New(lacking.Message), Hint: lacking.Hint}
}

// notice says whether a record is the first to have any of the wanted columns.
func notice(wanted []*Column, columns *record.Columns) (first bool) {
	for _, column := range wanted {
		if column.found() {
			continue
		}
		if i := column.In(columns); i >= 0 {
			column.heading.Store(&columns.Keys()[i])
			first = true
		}
	}
	return first
}

// wantedColumns is all the columns that a stage names.
type wantedColumns struct {
	words     []*Column
	functions []*ByName
}

// Require has the command fail unless some piped record has a column. In the others it counts as None. It must be
// called from Start.
func (c *Call) Require(column *Column) { c.wanted.words = append(c.wanted.words, column) }
