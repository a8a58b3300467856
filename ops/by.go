package ops

import (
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
			{Name: "KEY", Kind: op.Written, Many: true, Help: "A column's name, or an expression."},
			{Name: "BLOCK", Kind: op.Pipeline, Help: "A pipeline, or a block of commands."},
		},
		KeepsManyRuns: true,
		Examples: []op.Example{{
			Run:  "gen 6 | (n: o(odd=n % 2, n=n)) | by odd (| sort -r (n) | head 2 |) | (n)",
			Want: "4\n2\n5\n3\n",
		}},
		Start: func(c *op.Call) (op.Stage, error) { return tabular.Split(c, c.All("KEY"), c.Pipeline("BLOCK")) },
	})
}
