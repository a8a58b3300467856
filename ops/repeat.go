package ops

import (
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:    "repeat",
		Summary: "Run a block several times, or pipe rows through several copies of it.",
		Details: "First in a command, it runs BLOCK N times, or until it fails. After a pipe, it stands for N copies " +
			"of BLOCK, joined by pipes.",
		Place:   op.Anywhere,
		Control: true,
		Operands: []op.Operand{
			{Name: "N", Kind: op.Integer, Signed: true, Help: "How many; 0 or more."},
			{Name: "BLOCK", Kind: op.Pipeline, Help: "What to repeat."},
		},
		Examples: []op.Example{
			{Run: "repeat 2 (| ('again') |)", Want: "again\nagain\n"},
			{Run: "(1) | repeat 10 (| (n: 2 * n) |)", Want: "1024\n"},
		},
		Copies: repetitions,
		Start:  startRepeat,
	})
}

func repetitions(c *op.Call) (*engine.Pipeline, int, error) {
	count, block := c.Int("N", 0), c.Pipeline("BLOCK")
	if count < 0 {
		return nil, 0, diag.At(c.Arg("N").Syntax, "N must be 0 or more, not %d", count)
	}
	return block, count, refuseParametersOf(c.Arg("BLOCK").Syntax, block)
}

func startRepeat(c *op.Call) (op.Stage, error) {
	block, left, err := repetitions(c)
	again := func() (bool, error) { //nolint:unparam // The test of while, which shares loop, can fail.
		left--
		return left >= 0, nil
	}
	return op.Stage{
		Run:       func() error { return loop(c, op.Block{Pipeline: block}, again) },
		Push:      c.Emit,
		TakeBytes: c.ByteSink,
	}, err
}
