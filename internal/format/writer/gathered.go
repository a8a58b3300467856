package writer

import (
	"errors"

	"marceau/internal/storage/spool"
	"marceau/internal/stream"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// Gathered keeps rows in a temporary file until all their columns are known. It implements format.Table.
type Gathered struct {
	union  union
	spool  *spool.Spool
	writer *spool.Writer
	width  int
	thread *value.Thread
}

// NewGathered makes one, which must be closed.
func NewGathered(environ *process.Environ) *Gathered {
	rows := spool.New(environ)
	return &Gathered{spool: rows, writer: rows.Writer()}
}

// Add takes a row, or raises if it cannot be one of the table's.
func (g *Gathered) Add(row stream.Row) error {
	cells := g.union.align(row)
	err := g.writer.Write(stream.Of(value.Tuple(cells)))
	if refusal, ok := errors.AsType[*value.Exception](err); ok {
		panic(refusal)
	}
	g.width = max(g.width, len(cells))
	return err
}

// Finish follows the last row. If there was none, the table has the columns that were announced.
func (g *Gathered) Finish(t *value.Thread, announced []string) error {
	if !g.union.started {
		g.union.headings = announced
	}
	g.thread, g.width = t, max(g.width, len(g.union.headings))
	return g.writer.Flush()
}

// Columns implements format.Table. No two are alike.
func (g *Gathered) Columns() []string {
	if g.union.headings == nil {
		return nil
	}
	return value.NewTableClass(g.union.headings).Keys()
}

// Width implements format.Table.
func (g *Gathered) Width() int { return g.width }

// Each implements format.Table.
func (g *Gathered) Each(visit func(cells []any) error) error {
	cells := make([]any, g.width)
	return g.spool.Whole().Each(func(row stream.Row) error {
		if err := g.thread.Check(); err != nil {
			return err
		}
		clear(cells[copy(cells, row.Fields()):])
		return visit(cells)
	})
}

// Close frees the file.
func (g *Gathered) Close() error { return g.spool.Close() }
