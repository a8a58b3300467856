package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
)

func init() {
	declare(op.Op{
		Name:    "describe",
		Summary: "Make a record about each column of the piped records.",
		Details: "It has `column`, `type`, `count` (of values other than None), `missing`, `distinct`, `min`, " +
			"`max`, `mean` and `median`. A statistic that the values do not allow is None.",
		Examples: []op.Example{{
			Run:  "([1, None, 4]) | each | (n: o(mass=n)) | describe | (column, type, missing, mean)",
			Want: "('mass', 'int', 1, 2.5)\n",
		}},
		Start: func(c *op.Call) (op.Stage, error) { return tabular.Describe(c), nil },
	})
}
