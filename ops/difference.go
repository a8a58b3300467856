package ops

import "marceau/internal/pipeline/op"

func init() {
	declare(op.Op{
		Name:         "difference",
		Summary:      "Drop one equal row for each row of another stream.",
		Details:      "The earliest equal row is the one dropped. To drop them all, use `filter --discard`.",
		Operands:     []op.Operand{otherStream},
		KeepsColumns: true,
		Examples:     []op.Example{{Run: "([1, 2, 1, 3]) | expand | difference (| gen 2 1 |)", Want: "1\n3\n"}},
		Start:        startDifference,
	})
}

func startDifference(c *op.Call) (op.Stage, error) { return startTally(c, false) }
