package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "each",
		Summary: "Make a row of each item of a list, tuple, set, range or iterator.",
		Details: "Unlike `expand`, it does the same whatever the number of items. Any other row is passed on, " +
			"a string, a dict or a record included.",
		Operands: []op.Operand{{Name: "FUNCTION", Kind: op.Function, Optional: true,
			Help: "Takes one argument for each field. Its result stands for the row."}},
		Examples: []op.Example{
			{Run: "([('tea', 3)]) | each", Want: "('tea', 3)\n"},
			{Run: "gen 3 | each (n: ['x' * n] * n)", Want: "x\nxx\nxx\n"},
		},
		Start: startEach,
	})
}

func startEach(c *op.Call) (op.Stage, error) {
	f := c.Function("FUNCTION")
	newTransform := func() op.Transform {
		if f == nil {
			return &expansion{}
		}
		return &expansion{function: c.NewEvaluator(f)}
	}
	var needs func(*stream.KeyTree) *stream.KeyTree
	if f != nil {
		needs = op.Step{Kind: op.MapStep, Function: f}.Needs
	}
	return op.Stage{NewTransform: newTransform, Needs: needs, Push: func(row stream.Row) error {
		if f != nil {
			result, ok, err := c.Apply(f, row)
			if !ok {
				return err
			}
			row = row.With(result)
		}
		_, isDict := value.AsDict(row.Value)
		iterable, opens := stream.Open(row.Value)
		if isDict || !opens {
			return c.Emit(row)
		}
		return emitEach(c, row, iterable)
	}}, nil
}
