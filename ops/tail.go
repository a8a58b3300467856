package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "tail",
		Summary: "Keep the last rows.",
		Flags: []op.Flag{{Long: "drop", Value: "N", Kind: op.Integer,
			Help: "Drop the last N rows, and keep the rest."}},
		Operands:     []op.Operand{countOperand},
		KeepsColumns: true,
		Examples: []op.Example{
			{Run: "gen 5 | tail 2", Want: "3\n4\n"},
			{Run: "gen 5 | tail --drop 3", Want: "0\n1\n"},
		},
		Start: startTail,
	})
}

func startTail(c *op.Call) (op.Stage, error) {
	n, drops, err := rowCount(c)
	if err != nil {
		return op.Stage{}, err
	}
	var ring []stream.Row
	oldest := 0
	return op.Stage{
		Push: func(row stream.Row) error {
			if len(ring) < n {
				ring = value.Append(ring, row)
				return nil
			}
			if n > 0 {
				row, ring[oldest] = ring[oldest], row
				oldest++
			}
			if oldest == n {
				oldest = 0
			}
			if !drops {
				return nil
			}
			return c.Emit(row)
		},
		End: func() error {
			if drops {
				return nil
			}
			if err := c.EmitAll(ring[oldest:]); err != nil {
				return err
			}
			return c.EmitAll(ring[:oldest])
		},
	}, nil
}
