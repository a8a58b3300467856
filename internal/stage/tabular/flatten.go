package tabular

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// flattener spreads nested records. It is an op.Transform.
type flattener struct {
	// levels has one for each depth, since a reader lends its cells.
	levels []*nestingLevel
	names  []string
	cells  []any
	// flat gives the columns with those names, and distinct the same without repeats.
	flat     record.Reader
	distinct record.Plans[*record.Columns]
	out      stream.Batch
}

type nestingLevel struct {
	reader record.Reader
	// paths spares most records the joining of names.
	paths map[[2]string]string
}

// maxPaths bounds those that are remembered, since keys may be data.
const maxPaths = 4096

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
		NewTransform: func() op.Transform { return &flattener{} },
	}
}

// flatten sets the cells of a flat record, and gives its columns.
func (f *flattener) flatten(t *value.Thread, columns *record.Columns, cells []any) *record.Columns {
	f.names, f.cells = f.names[:0], f.cells[:0]
	f.add(t, 1, "", columns, cells)
	return f.distinct.For(f.flat.Columns(f.names), func(columns *record.Columns) *record.Columns {
		return record.Distinct(columns.Headings())
	})
}

func (f *flattener) level(depth int) *nestingLevel {
	for len(f.levels) <= depth {
		f.levels = append(f.levels, &nestingLevel{paths: map[[2]string]string{}})
	}
	return f.levels[depth]
}

func (f *flattener) add(t *value.Thread, depth int, outer string, columns *record.Columns, cells []any) {
	t.Poll()
	t.Enter() // A record may hold itself.
	level := f.level(depth)
	for i, name := range columns.Keys() {
		if depth > 1 {
			name = level.path(outer, name)
		}
		if inner, innerCells, ok := level.reader.ReadValue(cells[i]); ok && len(innerCells) > 0 {
			f.add(t, depth+1, name, inner, innerCells)
		} else {
			f.names, f.cells = value.Append(f.names, name), append(f.cells, cells[i])
		}
	}
	t.Leave()
}

func (l *nestingLevel) path(outer, name string) string {
	path, known := l.paths[[2]string{outer, name}]
	if !known {
		path = outer + "." + name
	}
	if !known && len(l.paths) < maxPaths {
		l.paths[[2]string{outer, name}] = path
	}
	return path
}

// Run makes a batch of the records that come out with the same columns as the first.
func (f *flattener) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	var first *record.Columns
	for i := range in.Len() {
		columns, cells, ok := f.level(0).reader.ReadValue(in.Value(i))
		if ok {
			columns = f.flatten(t, columns, cells)
		}
		if i == 0 && (!ok || len(cells) == 0) {
			return false
		} else if i == 0 {
			first = columns
			f.out.Reset(shapeOf(first), len(f.cells), stream.Values)
		}
		if columns != first {
			made.Failed = append(made.Failed, i)
			continue
		}
		for j, cell := range f.cells {
			f.out.Columns[j].Append(cell)
		}
		made.From = append(made.From, i)
	}
	made.Out = &f.out
	return true
}
