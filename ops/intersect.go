package ops

import "marceau/internal/pipeline/op"

func init() {
	others := otherStream
	others.Many = true
	declare(op.Op{
		Name:         "intersect",
		Summary:      "Keep the rows that other streams have too.",
		Details:      "A row is passed on as many times as it occurs in the stream that has it least.",
		Operands:     []op.Operand{others},
		KeepsColumns: true,
		Examples:     []op.Example{{Run: "gen 5 | intersect (| gen 5 3 |)", Want: "3\n4\n"}},
		Start:        startIntersect,
	})
}

func startIntersect(c *op.Call) (op.Stage, error) { return startTally(c, true) }
