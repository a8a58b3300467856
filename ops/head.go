package ops

import (
	"marceau/internal/diag"
	"marceau/internal/op"
	"marceau/internal/stream"
)

func init() {
	declare(op.Op{
		Name:    "head",
		Summary: "Keep the first rows.",
		Details: "Once it has its rows, the stages before it stop, as far back as one that writes.",
		Operands: []op.Operand{
			{Name: "N", Kind: op.Integer, Help: "How many rows to keep or, if negative, to drop."},
		},
		Examples: []op.Example{
			{Run: "gen | head 2", Want: "0\n1\n"},
			{Run: "gen 4 | head -3", Want: "3\n"},
		},
		Start: startHead,
	})
}

func startHead(c *op.Call) (op.Stage, error) {
	n, seen := c.Int("N", 0), 0
	if n == 0 {
		return op.Stage{}, diag.At(c.Arg("N").Syntax, "N cannot be 0")
	}
	return op.Stage{Wants: max(n, 0), Push: func(row stream.Row) error {
		seen++
		switch {
		case n < 0 && seen+n <= 0:
			return nil
		case n > 0 && seen > n:
			return c.Stop()
		}
		if err := c.Emit(row); err != nil || seen != n {
			return err
		}
		return c.Stop()
	}}, nil
}
