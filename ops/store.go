package ops

import (
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/storage/spool"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "store",
		Summary: "Keep the rows in a variable, for `load` to emit again.",
		Details: "`>$ NAME` is short for `store NAME`, and `>>$ NAME` for `store -a NAME`. The rows are copied, and all but " +
			"a few are kept on disk. The variable changes when the pipeline finishes, and not at all if it fails, " +
			"so a pipeline may load and store the same name.",
		Drains:       true,
		Flags:        []op.Flag{{Short: 'a', Long: "append", Help: "Add to the rows that are stored already."}},
		Operands:     []op.Operand{{Name: "NAME", Help: "The variable."}},
		KeepsColumns: true,
		Examples: []op.Example{
			{Run: "gen 2 | store ids\ngen 1 7 >>$ ids\nload ids", Want: "0\n1\n7\n"},
			{Run: "gen 3 >$ ids\nids <$ map (n: n * 10) >$ ids\n(max(ids))", Want: "20\n"},
		},
		Start: startStore,
	})
}

func startStore(c *op.Call) (op.Stage, error) {
	if name := c.Text("NAME"); !syntax.IsIdentifier(name) {
		failure := diag.At(c.Arg("NAME").Syntax, "%s cannot name a variable: use letters, digits and _",
			value.Repr(name))
		if arrow := c.Syntax.Name; c.Syntax.Form == syntax.Shorthand && arrow.End == failure.Span.Start {
			failure.Hint = "for a file, put a space before the $: " + strings.TrimSuffix(arrow.Text(), "$") + " $" +
				failure.Span.Text()
		}
		return op.Stage{}, failure
	}
	if _, err := storeTarget(c); err != nil {
		return op.Stage{}, err
	}
	rows, ended := spool.New(c.Shell.Environ()), false
	writer := rows.LastingWriter()
	return op.Stage{
		Push: writer.Write,
		End: func() error {
			ended = true
			return writer.Flush()
		},
		Close: func(failure error) error {
			if failure != nil || !ended {
				return rows.Close()
			}
			return commitStore(c, rows)
		},
	}, nil
}

// storeTarget gives the stream to change, or nil if the variable is to be given a new one.
func storeTarget(c *op.Call) (*spool.Stream, error) {
	name := c.Text("NAME")
	cell := c.Scope.Cell(name)
	v, _ := cell.Value()
	if target, ok := v.(*spool.Stream); ok {
		return target, nil
	}
	if !cell.IsGlobal() || c.Has("append") && c.Shell.Globals().Assigned(name) {
		return nil, errNotStream(c, v)
	}
	return nil, nil
}

func commitStore(c *op.Call, rows *spool.Spool) error {
	target, err := storeTarget(c)
	if err != nil {
		return err
	}
	if target == nil {
		created := spool.NewStream(rows)
		created.BegunByAppend = c.Has("append")
		return c.Shell.SetVariable(c.Text("NAME"), created)
	}
	c.Thread.InterpreterLock().Changing()
	if !c.Has("append") {
		target.Replace(rows)
		return nil
	}
	defer rows.Close()
	return target.Append(c.Thread.Context(), rows.Whole())
}
