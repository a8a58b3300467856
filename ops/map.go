package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "map",
		Summary: "Emit a function's result for each row.",
		Details: "A tuple or a list becomes the fields of the new row. As the first stage, `map` calls the " +
			"function once, with no arguments. A stage that is only an expression is a `map`.",
		Place:    op.Anywhere,
		Operands: []op.Operand{{Name: "FUNCTION", Kind: op.Function, Help: "Takes one argument for each field."}},
		Examples: []op.Example{
			{Run: "gen 3 | map (x: (x, x * x))", Want: "(0, 0)\n(1, 1)\n(2, 4)\n"},
			{Run: "(6 * 7)", Want: "42\n"},
		},
		Start: startMap,
	})
}

func startMap(c *op.Call) (op.Stage, error) {
	f := c.Function("FUNCTION")
	return op.Stage{
		Step: op.Step{Kind: op.MapStep, Function: f},
		Run: func() error {
			var result any
			if ok, err := c.Attempt(op.NoRow, func() { result = value.Call(c.Thread, f) }); !ok {
				return err
			}
			return c.EmitValue(result)
		},
		Push: func(row stream.Row) error {
			result, ok, err := c.Apply(f, row)
			if !ok {
				return err
			}
			return c.Emit(row.With(result))
		},
	}, nil
}
