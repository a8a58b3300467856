package ops

import (
	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "squish",
		Summary: "Fold the fields of each row into one value.",
		Operands: []op.Operand{{Name: "REDUCER", Kind: op.Written, Optional: true,
			Help: "Any reducer of `reduce` but `.`; by default `+`. An empty row gives None."}},
		Examples: []op.Example{
			{Run: "gen 6 | window -d 3 | squish", Want: "3\n12\n"},
			{Run: "(3, 9, 4) | squish max", Want: "9\n"},
		},
		Start: startSquish,
	})
}

func startSquish(c *op.Call) (_ op.Stage, err error) {
	begin := reducer.Named("+")
	if arg := c.Arg("REDUCER").Syntax; arg != nil {
		if text, _ := literalWord(arg); text == "." {
			return op.Stage{}, diag.At(arg, "a row's fields cannot be grouped, so . is no reducer here")
		}
		begin, err = findReducer(c, arg)
		if err != nil {
			return op.Stage{}, err
		}
	}
	return c.MapRows(func(t *value.Thread, row stream.Row) any {
		fields := row.Fields()
		if len(fields) == 0 {
			return nil
		}
		accumulator := begin()
		for _, field := range fields {
			accumulator.Add(t, field)
		}
		return accumulator.Result(t)
	}), nil
}
