package ops

import (
	"slices"

	"marceau/internal/diag"
	"marceau/internal/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "expand",
		Summary: "Make a row of each field, or of each item in a field.",
		Details: "Tuples, lists, sets, ranges, deques, iterators and dict views can be opened, and so can dicts, " +
			"which give their pairs. Strings, bytes and named tuples stay whole; `iter(x)` opens them.\n\n" +
			"Without POSITION, a lone field is opened, and any other row gives its fields. " +
			"A row with nothing to open is passed on.",
		Operands: []op.Operand{{Name: "POSITION", Kind: op.Integer, Optional: true,
			Help: "The field to open, from 0. Each of its items takes its place in a copy of the row."}},
		Examples: []op.Example{
			{Run: "(range(3)) | expand", Want: "0\n1\n2\n"},
			{Run: "(('tea', ['S', 'L'])) | expand 1", Want: "('tea', 'S')\n('tea', 'L')\n"},
		},
		Start: startExpand,
	})
}

func startExpand(c *op.Call) (op.Stage, error) {
	if !c.Has("POSITION") {
		return op.Stage{Push: func(row stream.Row) error { return expandRow(c, row) }}, nil
	}
	position := c.Int("POSITION", 0)
	if position < 0 {
		return op.Stage{}, diag.At(c.Arg("POSITION").Syntax, "POSITION counts from 0, and cannot be negative")
	}
	return op.Stage{Push: func(row stream.Row) error { return expandField(c, row, position) }}, nil
}

func expandRow(c *op.Call, row stream.Row) error {
	iterable, ok := stream.Open(row.Whole())
	if !ok {
		return c.Emit(row)
	}
	if list, ok := iterable.(*value.List); ok {
		// Later stages may change the list, but its rows are those that it had.
		iterable = value.Tuple(slices.Clone(list.Items))
	}
	if done, err := c.EmitItems(row, iterable); done {
		return err
	}
	return emitItems(c, row, iterable, row.With)
}

func expandField(c *op.Call, row stream.Row, position int) error {
	fields := row.Fields()
	if position >= len(fields) {
		return c.Emit(row)
	}
	iterable, ok := stream.Open(fields[position])
	if !ok {
		return c.Emit(row)
	}
	if done, err := c.EmitInField(row, position, iterable); done {
		return err
	}
	return emitItems(c, row, iterable, func(item any) stream.Row {
		changed := slices.Clone(fields)
		changed[position] = item
		return row.WithFields(changed)
	})
}

// emitItems emits a row for each item. If the iterable raises, the row that it
// came from is an error row.
func emitItems(c *op.Call, row stream.Row, iterable any, rowOf func(item any) stream.Row) error {
	var downstream error
	ok, err := c.Attempt(row, func() {
		for item := range value.Each(c.Thread, iterable) {
			if c.Before != nil && c.Before.First { // It is the real source, as in (items) | expand.
				c.CountRows(1)
			}
			if downstream = c.Emit(rowOf(item)); downstream != nil {
				return
			}
		}
	})
	if !ok {
		return err
	}
	return downstream
}
