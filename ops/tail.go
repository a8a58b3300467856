package ops

import (
	"math"

	"marceau/internal/diag"
	"marceau/internal/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "tail",
		Summary: "Keep the last rows.",
		Operands: []op.Operand{
			{Name: "N", Kind: op.Integer, Help: "How many rows to keep or, if negative, to drop from the end."},
		},
		Examples: []op.Example{
			{Run: "gen 5 | tail 2", Want: "3\n4\n"},
			{Run: "gen 5 | tail -3", Want: "0\n1\n"},
		},
		Start: startTail,
	})
}

func startTail(c *op.Call) (op.Stage, error) {
	n := max(c.Int("N", 0), -math.MaxInt)
	if n == 0 {
		return op.Stage{}, diag.At(c.Arg("N").Syntax, "N cannot be 0")
	}
	var ring []stream.Row
	oldest := 0
	return op.Stage{
		Push: func(row stream.Row) error {
			if len(ring) < max(n, -n) {
				ring = value.Append(ring, row)
				return nil
			}
			row, ring[oldest] = ring[oldest], row
			if oldest++; oldest == len(ring) {
				oldest = 0
			}
			if n > 0 {
				return nil
			}
			return c.Emit(row)
		},
		End: func() error {
			if n < 0 {
				return nil
			}
			if err := c.EmitAll(ring[oldest:]); err != nil {
				return err
			}
			return c.EmitAll(ring[:oldest])
		},
	}, nil
}
