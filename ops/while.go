package ops

import "marceau/internal/pipeline/op"

func init() {
	declare(op.Op{
		Name:    "while",
		Summary: "Run a block for as long as a test holds.",
		Details: "TEST is judged as by `if`. A failure in the block ends the loop, and so does a later stage that " +
			"wants no more rows.",
		Place:   op.Source,
		Control: true,
		Operands: []op.Operand{
			{Name: "TEST", Kind: op.Written, Help: "An expression or a block."},
			{Name: "BLOCK", Kind: op.Written, Help: "What to run."},
		},
		Examples: []op.Example{{Run: "n = (1)\nwhile (n < 9) (| (n); n = (n * 3) |)", Want: "1\n3\n"}},
		Start:    startWhile,
	})
}

func startWhile(c *op.Call) (op.Stage, error) {
	test, err := resolveCondition(c, c.Arg("TEST").Syntax)
	if err != nil {
		return op.Stage{}, err
	}
	block, err := resolveBlock(c, c.Arg("BLOCK").Syntax)
	return op.Stage{Run: func() error {
		return loop(c, op.Block{Pipeline: block}, func() (bool, error) { return test.holds(c) })
	}}, err
}

// loop runs a block until it fails, or is not to run again.
func loop(c *op.Call, block op.Block, again func() (bool, error)) error {
	for {
		if holds, err := again(); !holds {
			return err
		}
		outcome, err := c.RunBlock(block)
		c.Command.Conclude(outcome)
		if err != nil || outcome.Failed() {
			return err
		}
	}
}
