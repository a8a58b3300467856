package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:     "unset",
		Summary:  "Remove variables, from the environment and from the shell.",
		Details:  "A name that is not set is passed over. A builtin that a variable hid comes back.",
		Place:    op.Source,
		Operands: []op.Operand{{Name: "NAME", Many: true, Help: "The variables."}},
		Examples: []op.Example{
			{Run: "export FRUIT=lime\nsum = (3)\nunset FRUIT sum\necho [$FRUIT] (sum([1, 2]))", Want: "[] 3\n"},
		},
		Start: startUnset,
	})
}

func startUnset(c *op.Call) (op.Stage, error) {
	for _, arg := range c.All("NAME") {
		if flag, isFlag := op.FlagText(arg.Syntax); isFlag {
			return op.Stage{}, c.UsageError("%w %s", op.ErrUnknownFlag, flag)
		}
		if name := arg.Value.(string); !c.Scope.Cell(name).IsGlobal() {
			return op.Stage{}, diag.At(arg.Syntax, "%s is local to a block, and cannot be removed", name)
		}
	}
	return op.Stage{Run: func() error {
		for _, arg := range c.All("NAME") {
			name := arg.Value.(string)
			c.Shell.Environ().Unset(name)
			if c.Shell.Globals().Assigned(name) {
				c.Shell.Globals().Delete(name)
			}
		}
		return nil
	}}, nil
}
