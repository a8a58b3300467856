package ops

import (
	"slices"
	"sync"
	"sync/atomic"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "expand",
		Summary: "Make a row of each field, or of each item in a field.",
		Details: "Tuples, lists, sets, ranges, deques, iterators and dict views can be opened, and so can dicts, " +
			"which give their pairs. Strings, bytes and named tuples stay whole; `iter(x)` opens them.\n\n" +
			"Without POSITION, a lone field is opened, and any other row gives its fields. " +
			"A row with nothing to open is passed on. A list of one item is a row of one field, so that item is " +
			"opened too: where a list's length may be 1, use `each`.",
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
		lists := listUseOf(c)
		return op.Stage{
			Push: func(row stream.Row) error {
				lists.note(c, row)
				return expandRow(c, row)
			},
			NewTransform: func() op.Transform { return &expansion{lists: lists} },
		}, nil
	}
	position := c.Int("POSITION", 0)
	if position < 0 {
		return op.Stage{}, diag.At(c.Arg("POSITION").Syntax, "POSITION counts from 0, and cannot be negative")
	}
	return op.Stage{
		Push:         func(row stream.Row) error { return expandField(c, row, position) },
		NewTransform: func() op.Transform { return &fieldExpansion{position: position} },
	}, nil
}

// listUse is how one expand has treated list rows, over all its runs in a command.
type listUse struct{ openedItem, gaveItems atomic.Bool }

type listUses struct{ byStage sync.Map }

func listUseOf(c *op.Call) *listUse {
	use, _ := op.Service[listUses](&c.Command.Services).byStage.LoadOrStore(c.Syntax, &listUse{})
	return use.(*listUse)
}

// note warns once the length of a list has changed what is done with it.
func (u *listUse) note(c *op.Call, row stream.Row) {
	list, isList := row.Value.(*value.List)
	if !isList || len(list.Items) == 0 {
		return
	}
	way := &u.gaveItems
	if len(list.Items) == 1 {
		if _, opens := stream.Open(list.Items[0]); opens {
			way = &u.openedItem
		} else {
			return
		}
	}
	if !way.Swap(true) && u.openedItem.Load() && u.gaveItems.Load() {
		c.Warn("it opened the item of a list of one, but passed on whole the items of longer lists",
			"write each instead, which gives a list's items whatever their number")
	}
}

func expandRow(c *op.Call, row stream.Row) error {
	iterable, ok := stream.Open(row.Whole())
	if !ok {
		return c.Emit(row)
	}
	return emitEach(c, row, iterable)
}

// emitEach makes a row of each item of an iterable that row holds.
func emitEach(c *op.Call, row stream.Row, iterable any) error {
	iterable = snapshot(iterable)
	if done, err := c.EmitItems(row, iterable); done {
		return err
	}
	return emitItems(c, row, iterable, row.With)
}

// snapshot copies a list. Later stages may change it, but its rows are those that it had.
func snapshot(iterable any) any {
	if list, ok := iterable.(*value.List); ok {
		return value.Tuple(slices.Clone(list.Items))
	}
	return iterable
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
	iterable = snapshot(iterable)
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
			downstream = c.Emit(rowOf(item))
			if downstream != nil {
				return
			}
		}
	})
	if !ok {
		return err
	}
	return downstream
}
