package ops

import (
	"fmt"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/storage/spool"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:     "load",
		Summary:  "Emit the rows that `store` has kept in a variable.",
		Details:  "`NAME <$` is short for `load NAME`. A stored stream can be loaded any number of times.",
		Place:    op.Source,
		Operands: []op.Operand{{Name: "NAME", Help: "The variable."}},
		Examples: []op.Example{{Run: "gen 4 >$ ids\nids <$ select (n: n % 2)", Want: "1\n3\n"}},
		Start:    startLoad,
	})
}

func startLoad(c *op.Call) (op.Stage, error) {
	name := c.Text("NAME")
	v, defined := c.Scope.Cell(name).Value()
	if !defined {
		return op.Stage{}, diag.At(c.Arg("NAME").Syntax, "there is no variable named %s", value.Repr(name)).
			WithHint(textual.Suggest(name, c.Shell.VariableNames()))
	}
	source, ok := v.(*spool.Stream)
	if !ok {
		return op.Stage{}, errNotStream(c, v).
			WithHint(fmt.Sprintf("for the items of a container, write (%s) | each", name))
	}
	return op.Stage{Run: func() error { return load(c, source) }}, nil
}

func load(c *op.Call, source *spool.Stream) error {
	rows, err := source.Rows(c.Thread.Context())
	if err != nil {
		return err
	}
	if c.First {
		c.ExpectRows(rows.Len())
	}
	return rows.Each(c.EmitRow)
}

func errNotStream(c *op.Call, v any) *diag.Error {
	return diag.At(c.Arg("NAME").Syntax, "%s is not a stored stream: it holds a value of type %s", c.Text("NAME"),
		value.TypeName(v))
}
