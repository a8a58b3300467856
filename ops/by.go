package ops

import (
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
)

func init() {
	declare(op.Op{
		Name:    "by",
		Summary: "Send each group of records through its own run of a block.",
		Details: "Rows pass on as the runs make them; at the end the runs finish in order of first appearance. It " +
			"holds only what the runs hold. If the block has parameters, they are the values of the keys.",
		Operands: []op.Operand{
			{Name: "KEY", Kind: op.Written, Help: "A column's name, or an expression."},
			{Name: "BLOCK", Kind: op.Written, Many: true, Help: "Any more keys, and then the block."},
		},
		Examples: []op.Example{{
			Run:  "gen 6 | (n: o(odd=n % 2, n=n)) | by odd (| sort -r (n) | head 2 |) | (n)",
			Want: "4\n2\n5\n3\n",
		}},
		Start: startBy,
	})
}

func startBy(c *op.Call) (op.Stage, error) {
	arguments := append(c.All("KEY"), c.All("BLOCK")...)
	last := len(arguments) - 1
	block, err := c.Resolve(arguments[last].Syntax, op.Pipeline)
	if err != nil {
		return op.Stage{}, err
	}
	return tabular.Split(c, arguments[:last], block.(*engine.Pipeline))
}
