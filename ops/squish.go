package ops

import (
	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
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
	return op.Stage{Push: func(row stream.Row) error {
		var result any
		ok, err := c.Attempt(row, func() {
			if fields := row.Fields(); len(fields) > 0 {
				accumulator := begin()
				for _, field := range fields {
					accumulator.Add(c.Thread, field)
				}
				result = accumulator.Result(c.Thread)
			}
		})
		if !ok {
			return err
		}
		return c.Emit(row.With(result))
	}}, nil
}
