package ops

import (
	"fmt"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/program"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "type",
		Summary: "Say what names stand for.",
		Details: "It emits a line for each meaning. The first is the one that starts a stage, and `^NAME` is " +
			"the program. It fails if a name has none. For the type of a value, write `(type(x))`.",
		Place:    op.Source,
		Operands: []op.Operand{{Name: "NAME", Many: true, Help: "The names."}},
		Examples: []op.Example{{
			Run:  "twice = (| (x: x * 2) |)\ntype twice gen len",
			Want: "twice is a stored pipeline: (| (x: x * 2) |)\ngen is an operator\nlen is a builtin function\n",
		}},
		Start: startType,
	})
}

func startType(c *op.Call) (op.Stage, error) {
	return op.Stage{Run: func() error {
		for _, arg := range c.All("NAME") {
			name := arg.Value.(string)
			var rows []stream.Row
			for _, meaning := range meanings(c, name) {
				rows = append(rows, stream.Of(name+" is "+meaning))
			}
			err := c.EmitAll(rows)
			if rows == nil {
				err = c.Reject(op.NoRow, diag.At(arg.Syntax, "nothing is named %s", value.Repr(name)))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// meanings lists what a name stands for, in the order in which a stage's name is looked up.
func meanings(c *op.Call, name string) (found []string) {
	cell := c.Scope.Cell(name)
	v, defined := cell.Value()
	stored, isStored := v.(*engine.Pipeline)
	if isStored {
		found = append(found,
			"a stored pipeline: "+strings.Join(strings.Fields(textual.Redact(stored.Syntax.Text())), " "))
	}
	if c.Shell.Operators().Find(name) != nil {
		found = append(found, "an operator")
	}
	if program.IsBashFunction(c.Shell, name) {
		found = append(found, "a bash function, from source --sh")
	}
	if path, err := process.Find(name, c.Shell.Environ().Get("PATH"), c.Shell.Dir()); err == nil {
		found = append(found, path)
	}
	_, callable := v.(value.Callable)
	switch {
	case !defined || isStored:
		return found
	case callable && cell.IsGlobal() && !c.Shell.Globals().Assigned(name):
		return append(found, "a builtin function")
	}
	return append(found, fmt.Sprintf("a variable of type %s", value.TypeName(v)))
}
