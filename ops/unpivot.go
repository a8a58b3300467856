package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
)

func init() {
	declare(op.Op{
		Name:    "unpivot",
		Summary: "Make a row of each column of a record, with its name and its value.",
		Details: "If a column that is kept is called `name` or `value` itself, the new one gets `_2`.",
		Operands: []op.Operand{{Name: "KEEP", Kind: op.Written, Optional: true, Many: true,
			Help: "A column that every row keeps, written as for `cols`."}},
		Examples: []op.Example{{
			Run:  "(o(day=1, tea=3, jam=5)) | unpivot day",
			Want: "{'day': 1, 'name': 'tea', 'value': 3}\n{'day': 1, 'name': 'jam', 'value': 5}\n",
		}},
		Start: func(c *op.Call) (op.Stage, error) {
			kept, err := tabular.NewSelection(c, "KEEP")
			return tabular.Unpivot(c, kept), err
		},
	})
}
