package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "flatten",
		Summary: "Spread the records inside a record into columns named `a.b`.",
		Details: "Lists stay as they are, and so does an empty record. A name that is taken gets `_2`. As a " +
			"variable, the column `a.b` is `a_b`.",
		KeepsColumns: true,
		Examples: []op.Example{{
			Run:  "(o(id=1, user=o(name='Ida', tags=[3]))) | flatten",
			Want: "{'id': 1, 'user.name': 'Ida', 'user.tags': [3]}\n",
		}},
		Start: startFlatten,
	})
}

type flattener struct {
	// readers has one for each depth, since a reader lends its cells.
	readers []*record.Reader
	names   []string
	cells   []any
}

func startFlatten(c *op.Call) (op.Stage, error) {
	c.MayAddColumns = true
	var f flattener
	var flat record.Reader
	var distinct record.Plans[*record.Columns]
	withoutRepeats := func(columns *record.Columns) *record.Columns { return record.Distinct(columns.Headings()) }
	return op.Stage{Push: tabular.EachRecord(c, func(r tabular.Record) error {
		f.names, f.cells = f.names[:0], f.cells[:0]
		if ok, err := c.Attempt(r.Row, func() { f.add(c.Thread, "", r.Columns, r.Cells, 0) }); !ok {
			return err
		}
		return c.Emit(r.Row.With(distinct.For(flat.Columns(f.names), withoutRepeats).NewRecord(f.cells)))
	})}, nil
}

func (f *flattener) add(t *value.Thread, prefix string, columns *record.Columns, cells []any, depth int) {
	t.Poll()
	t.Enter() // A record may hold itself.
	if depth == len(f.readers) {
		f.readers = append(f.readers, &record.Reader{})
	}
	for i, name := range columns.Keys() {
		if inner, innerCells, ok := f.readers[depth].ReadValue(cells[i]); ok && len(innerCells) > 0 {
			f.add(t, prefix+name+".", inner, innerCells, depth+1)
		} else {
			f.names, f.cells = value.Append(f.names, prefix+name), append(f.cells, cells[i])
		}
	}
	t.Leave()
}
