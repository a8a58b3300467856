package ops

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "window",
		Summary: "Gather consecutive rows into the fields of one row.",
		Details: "Give exactly one of the flags, or FUNCTION. A row with several fields enters its group as a " +
			"tuple or a list. With a flag, a group that is short at the end is filled with None.",
		Flags: []op.Flag{
			{Short: 'd', Long: "disjoint", Value: "N", Kind: op.Integer,
				Help: "Take N rows at a time, or with 0 all of them."},
			{Short: 'o', Long: "overlap", Value: "N", Kind: op.Integer, Help: "Start a group of N rows at every row."},
		},
		Operands: []op.Operand{{Name: "FUNCTION", Kind: op.Function, Optional: true,
			Help: "Start a new group at each row for which it is true."}},
		Examples: []op.Example{
			{Run: "gen 5 | window -d 3", Want: "(0, 1, 2)\n(3, 4, None)\n"},
			{Run: "gen 3 | window -o 2", Want: "(0, 1)\n(1, 2)\n(2, None)\n"},
			{Run: "gen 5 1 | window (n: n % 3 == 0)", Want: "(1, 2)\n(3, 4, 5)\n"},
		},
		Start: startWindow,
	})
}

func startWindow(c *op.Call) (op.Stage, error) {
	if value.BoolToInt(c.Has("disjoint"))+value.BoolToInt(c.Has("overlap"))+value.BoolToInt(c.Has("FUNCTION")) != 1 {
		return op.Stage{}, c.UsageError("it needs exactly one of --disjoint, --overlap and FUNCTION")
	}
	w := &window{call: c, starts: c.Function("FUNCTION"), size: c.Int("disjoint", 0), overlaps: c.Has("overlap")}
	if w.size < 0 {
		return op.Stage{}, diag.At(c.Arg("disjoint").Syntax, "N cannot be negative")
	}
	w.size = c.Int("overlap", w.size)
	if w.overlaps && w.size < 1 {
		return op.Stage{}, diag.At(c.Arg("overlap").Syntax, "N must be at least 1")
	}
	value.CheckSize(w.size, value.ItemSize)
	stage := op.Stage{Push: w.push, End: w.end}
	if 0 < w.size && w.size <= widestBatchedWindow {
		stage.NewTaker = func() op.Taker { return &windowTaker{window: w} }
	}
	return stage, nil
}

type window struct {
	call     *op.Call
	starts   value.Callable
	size     int // Zero for groups of any size.
	overlaps bool
	group    []any
}

func (w *window) push(row stream.Row) error {
	if w.starts != nil {
		result, ok, err := w.call.Apply(w.starts, row)
		if ok && value.Truth(result) {
			err = w.end()
		}
		if !ok || err != nil {
			return err
		}
	}
	w.group = value.Append(w.group, row.Whole())
	if len(w.group) != w.size {
		return nil
	}
	return w.emit()
}

func (w *window) end() error {
	for len(w.group) > 0 {
		if err := w.emit(); err != nil {
			return err
		}
	}
	return nil
}

func (w *window) emit() error {
	fields := make(value.Tuple, max(w.size, len(w.group)))
	copy(fields, w.group)
	if w.overlaps {
		w.group = slices.Delete(w.group, 0, 1)
	} else {
		w.group = w.group[:0]
	}
	return w.call.EmitValue(fields)
}
