package format

import (
	"io"

	"marceau/internal/stream"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// Output is where a format writes. It is buffered, and compressed if the file's name asks for that.
type Output struct {
	io.Writer
	Flags  Flags
	Thread *value.Thread
	// Warn prints a doubt, once.
	Warn func(message, hint string)
	// LineEnd is that of the text that is being added to, or else \n.
	LineEnd string
	// Continue is set if there is such text. It gives the separator of a table there, and the cells of its first lines.
	Continue func(usual string) (separator string, lines [][]string, err error)
	// Columns gives the columns as far as they are known without a row, or nil. HasFixedColumns says that is all.
	Columns         func() []string
	HasFixedColumns bool
	// Environ chooses the folder for temporary files.
	Environ *process.Environ
}

// Writer writes the rows of one output, in order. One that is an io.Closer is closed last, even after a failure.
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

// BatchWriter is a Writer that is quicker with whole batches, once it has written a row.
type BatchWriter interface {
	Writer
	// Align gives a batch as its Encoders are to have it, or nil. It may make that in another. Any goroutine may call
	// it, and Encoder.
	Align(b, spare *stream.Batch) *stream.Batch
	Encoder() Encoder
	// WriteEncoded writes what an Encoder made of some rows of one shape. It says no if they must go to Write instead.
	WriteEncoded(shape stream.Shape, data []byte) (written bool, err error)
}

// Encoder appends one row of a batch whose columns are its cells. It may raise, and has no other effect.
type Encoder func(data []byte, b *stream.Batch, row int) []byte
