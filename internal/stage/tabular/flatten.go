package tabular

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// flattener spreads nested records.
type flattener struct {
	// readers has one for each depth, since a reader lends its cells.
	readers []*record.Reader
	names   []string
	cells   []any
	// flat gives the columns with those names, and distinct the same without repeats.
	flat     record.Reader
	distinct record.Plans[*record.Columns]
}

// Flatten is the stage of flatten.
func Flatten(c *op.Call) op.Stage {
	c.MayAddColumns = true
	var f flattener
	return op.Stage{
		Push: EachRecord(c, func(r Record) error {
			var columns *record.Columns
			if ok, err := c.Attempt(r.Row, func() { columns = f.flatten(c.Thread, r.Columns, r.Cells) }); !ok {
				return err
			}
			return c.Emit(r.Row.With(columns.NewRecord(f.cells)))
		}),
		NewTransform: func() op.Transform { return &flatBatch{} },
	}
}

// flatten sets the cells of a flat record, and gives its columns.
func (f *flattener) flatten(t *value.Thread, columns *record.Columns, cells []any) *record.Columns {
	f.names, f.cells = f.names[:0], f.cells[:0]
	f.add(t, 0, "", columns, cells)
	return f.distinct.For(f.flat.Columns(f.names), func(columns *record.Columns) *record.Columns {
		return record.Distinct(columns.Headings())
	})
}

func (f *flattener) add(t *value.Thread, depth int, prefix string, columns *record.Columns, cells []any) {
	t.Poll()
	t.Enter() // A record may hold itself.
	if depth == len(f.readers) {
		f.readers = append(f.readers, &record.Reader{})
	}
	for i, name := range columns.Keys() {
		if inner, innerCells, ok := f.readers[depth].ReadValue(cells[i]); ok && len(innerCells) > 0 {
			f.add(t, depth+1, prefix+name+".", inner, innerCells)
		} else {
			f.names, f.cells = value.Append(f.names, prefix+name), append(f.cells, cells[i])
		}
	}
	t.Leave()
}
