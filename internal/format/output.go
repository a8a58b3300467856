package format

import (
	"io"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Output is where a format writes. It is buffered, and compressed if the file's name asks for that.
type Output struct {
	io.Writer
	Flags  Flags
	Thread *value.Thread
	// Warn prints a doubt, once.
	Warn func(message, hint string)
}

// Writer writes the rows of one output, in order.
type Writer interface {
	// Write writes a row. If it raises, which it must do before writing anything, the row becomes an error row. An
	// error that it returns fails the command.
	Write(row stream.Row) error
	// End writes what follows the last row.
	End() error
}

// Table is all the rows of an output, which wait in a temporary file.
type Table interface {
	// Columns is the union of the records' columns, in order of first appearance, or nil if the rows are no records.
	Columns() []string
	// Width is the number of cells in every row.
	Width() int
	// Each goes through the rows, as often as it is called. A gap is None, and the cells are reused.
	Each(visit func(cells []any) error) error
}
