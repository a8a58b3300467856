package ops

import (
	"strings"

	"marceau/internal/diag"
	"marceau/internal/help"
	"marceau/internal/op"
	"marceau/internal/spell"
)

func init() {
	declare(op.Op{
		Name:     "help",
		Summary:  "Describe an operator.",
		Place:    op.Anywhere,
		Operands: []op.Operand{{Name: "SUBJECT", Optional: true, Help: "What to describe."}},
		Examples: []op.Example{{Run: "help reverse", Want: "reverse\n\nEmit the rows from the last to the first.\n...\n"}},
		Start:    startHelp,
	})
}

func startHelp(c *op.Call) (op.Stage, error) {
	operators, name := c.Shell.Operators(), strings.ToLower(c.Text("SUBJECT"))
	page := help.Operators(operators)
	if found := operators.Find(name); found != nil {
		page = help.Operator(found)
	} else if c.Has("SUBJECT") {
		return op.Stage{}, diag.At(c.Arg("SUBJECT").Syntax, "there is no help on that").WithHint(spell.Suggest(name, operators.Names()))
	}
	emit := func() error {
		if err := c.EmitValue(page.Text(help.Style{Width: 80})); err != nil {
			return err
		}
		return c.EmitValue("")
	}
	return op.Stage{End: emit}, nil
}
