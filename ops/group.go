package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
)

func init() {
	declare(op.Op{
		Name:    "group",
		Summary: "Make one record of each group of records: its keys, and then its results.",
		Details: "Groups come out in order of first appearance. With no result there is one named `count`. With no " +
			"key there is one record, even for no rows.\n\n" +
			"The aggregates are `count()`, and `count`, `sum`, `min`, `max`, `mean`, `median`, `stdev`, `p0` to `p100`, " +
			"`first`, `last`, `distinct` (how many different values) and `list` of one expression. They pass over " +
			"None; of no values, `count` and `distinct` give 0, `list` gives `[]` and the others None. Around its " +
			"aggregates a result may use the keys, earlier results and any function.",
		Operands: []op.Operand{{Name: "COLUMN", Kind: op.Written, Optional: true, Many: true,
			Help: "A key, which is a column's name or `NAME=(EXPRESSION)`; or a result, whose expression calls an aggregate."}},
		Examples: []op.Example{{
			Run:  "gen 5 | (n: o(n=n)) | group odd=(n % 2 == 1) rows=(count()) span=(max(n) - min(n))",
			Want: "{'odd': False, 'rows': 3, 'span': 4}\n{'odd': True, 'rows': 2, 'span': 2}\n",
		}},
		Start: func(c *op.Call) (op.Stage, error) { return tabular.Group(c, "COLUMN") },
	})
}
