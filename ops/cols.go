package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:    "cols",
		Summary: "Keep, drop or rename the columns of records.",
		Details: "The columns that are named are kept, in that order. A name is matched without regard to case, " +
			"spaces and punctuation. One that no record has fails the command; a record that lacks it gets None.",
		Flags: []op.Flag{
			{Long: "drop", Help: "Remove these columns, and keep the others."},
			{Long: "rename", Help: "Keep every column, in its place."},
		},
		Exclusive: [][]string{{"drop", "rename"}},
		Operands: []op.Operand{{Name: "NAME", Kind: op.Written, Many: true,
			Help: "A column, a pattern with wildcards, or `new=old` to rename one."}},
		Stateless: true,
		Examples: []op.Example{
			{Run: "(o(id=7, q1=3, q2=4)) | cols q* key=id", Want: "{'q1': 3, 'q2': 4, 'key': 7}\n"},
			{Run: "(o(id=7, q1=3, q2=4)) | cols --drop q1", Want: "{'id': 7, 'q2': 4}\n"},
		},
		Start: startCols,
	})
}

func startCols(c *op.Call) (op.Stage, error) {
	selection, err := tabular.NewSelection(c, "NAME")
	switch {
	case err != nil:
		return op.Stage{}, err
	case c.Has("drop") && selection.Renaming() != nil:
		return op.Stage{}, diag.At(selection.Renaming(), "a column that is dropped takes no new name")
	case c.Has("drop"):
		return tabular.Project(c, selection.Drop), nil
	case c.Has("rename"):
		return tabular.Project(c, selection.Rename), nil
	}
	return tabular.Project(c, selection.Keep), nil
}
