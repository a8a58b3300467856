package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
)

func init() {
	declare(op.Op{
		Name:    "pivot",
		Summary: "Make a column of each value in one column of records.",
		Details: "The columns other than NAMES and VALUES identify a row. A gap is None, and two values for one " +
			"cell fail the command: combine them first with `group`.",
		Operands: []op.Operand{
			{Name: "NAMES", Help: "The column that holds the names of the new columns."},
			{Name: "VALUES", Help: "The column that holds their cells."},
		},
		Examples: []op.Example{{
			Run:  "([o(day=1, item='tea', n=3), o(day=1, item='jam', n=5)]) | each | pivot item n",
			Want: "{'day': 1, 'tea': 3, 'jam': 5}\n",
		}},
		Start: func(c *op.Call) (op.Stage, error) {
			names := tabular.RequireColumn(c, c.Text("NAMES"), c.Arg("NAMES").Syntax)
			values := tabular.RequireColumn(c, c.Text("VALUES"), c.Arg("VALUES").Syntax)
			return tabular.Pivot(c, names, values), nil
		},
	})
}
