package format

import (
	"context"
	"io"

	"marceau/internal/stream"
)

// Input is what Reading.Read works with. Its code may be written as if reading could block: while a pipe is silent
// it is suspended, and the rows so far are sent on.
type Input interface {
	// Reader gives the bytes, unpacked. Unless the format is Binary they are UTF-8, without a byte order mark.
	io.Reader
	// Whole gives random access, in the place of Read. A pipe or a packed file is first copied to a temporary file.
	// Chunks may go on reading it after Read has returned.
	Whole() (*io.SectionReader, error)

	Context() context.Context
	// Name is for messages.
	Name() string
	Flags() Flags

	// Announce names the columns that every record will have, before the first.
	Announce(columns []string)
	// Emit sends on one value, usually a record. The line is zero if there is none.
	Emit(line int, v any) error
	// EmitChunk sends on rows that may be made on any core. A stream.ColumnChunk is asked only for the
	// columns in use.
	EmitChunk(chunk stream.Chunk) error
	// Reject makes an error row, and the reading goes on.
	Reject(line int, cause error) error
	// Warn prints a doubt, once.
	Warn(message, hint string)
	// Grid starts a table that is given line by line. It ends when Read returns.
	Grid(options GridOptions) Grid
}

// GridOptions says what a format leaves to its Grid.
type GridOptions struct {
	// Headings are the columns. If they are nil, they are found below any titles, as in CSV and with its --skip.
	Headings []string
	// Infer gives each column a type, as in CSV. Every cell must then be a string.
	Infer bool
}

// Grid makes records of lines of cells, and announces their columns.
type Grid interface {
	// Add takes the cells of a line, which it may keep. Lines count from one and ascend; a gap stands for blank ones.
	Add(line int, cells []any) error
}
