package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:         "select",
		Summary:      "Keep the rows for which a function is true.",
		Operands:     []op.Operand{{Name: "FUNCTION", Kind: op.Function, Help: "Takes one argument for each field."}},
		KeepsColumns: true,
		Examples:     []op.Example{{Run: "gen 6 | select (x: x % 2 == 1)", Want: "1\n3\n5\n"}},
		Start:        startSelect,
	})
}

func startSelect(c *op.Call) (op.Stage, error) {
	f := c.Function("FUNCTION")
	return op.Stage{
		Step: op.Step{Kind: op.SelectStep, Function: f},
		Push: func(row stream.Row) error {
			result, ok, err := c.Apply(f, row)
			if !ok || !value.Truth(result) {
				return err
			}
			return c.Emit(row)
		},
	}, nil
}
