package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
)

func init() {
	declare(op.Op{
		Name:    "put",
		Summary: "Set columns of records.",
		Details: "A column that is there already changes in its place, and a new one goes at the end. Each " +
			"expression sees the columns as variables, those just set included. If it fails because one of " +
			"them is None, its result is None.",
		Operands:  []op.Operand{{Name: "SETTING", Kind: op.Written, Many: true, Help: "`NAME=(EXPRESSION)`."}},
		Stateless: true,
		Examples: []op.Example{{
			Run:  "(o(qty=3, price=2)) | put total=(qty * price) large=(total > 5)",
			Want: "{'qty': 3, 'price': 2, 'total': 6, 'large': True}\n",
		}},
		Start: func(c *op.Call) (op.Stage, error) { return tabular.Put(c, "SETTING") },
	})
}
