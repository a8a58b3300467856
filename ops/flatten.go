package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
)

func init() {
	declare(op.Op{
		Name:    "flatten",
		Summary: "Spread the records inside a record into columns named `a.b`.",
		Details: "Lists stay as they are, and so does an empty record. A name that is taken gets `_2`. As a " +
			"variable, the column `a.b` is `a_b`.",
		KeepsColumns: true,
		Examples: []op.Example{{
			Run:  "(o(id=1, user=o(name='Ida', tags=[3]))) | flatten",
			Want: "{'id': 1, 'user.name': 'Ida', 'user.tags': [3]}\n",
		}},
		Start: func(c *op.Call) (op.Stage, error) { return tabular.Flatten(c), nil },
	})
}
