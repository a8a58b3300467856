package ops

import (
	"cmp"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/help"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "help",
		Summary: "Describe an operator, a stored pipeline, a function, a module, a type, a value or a topic.",
		Details: "It emits the page as one string, and then an empty row. Without SUBJECT it lists the topics.",
		Place:   op.Anywhere, // Any stage with --help becomes this one.
		Operands: []op.Operand{{Name: "SUBJECT", Kind: op.Value, Optional: true,
			Help: "A name, such as `sort`, `overview` or `str.split`, or an expression whose value to describe."}},
		Examples: []op.Example{{Run: "help str.upper", Want: "str.upper\n\n...\n"}},
		Start:    startHelp,
	})
}

func startHelp(c *op.Call) (op.Stage, error) {
	subject := c.Arg("SUBJECT")
	if subject.Syntax == nil {
		subject.Value = help.DefaultTopic
	}
	var page *help.Page
	if name, isName := subject.Value.(string); !isName {
		page = help.Value(strings.Join(strings.Fields(subject.Syntax.Where().Text()), " "), subject.Value)
	} else {
		page = help.Find(c, name)
		if page == nil {
			return op.Stage{}, diag.At(subject.Syntax, "there is no help on %s", value.Repr(name)).
				WithHint(helpHint(c, name))
		}
	}
	return op.Stage{
		Push: func(stream.Row) error { return c.Stop() },
		End: func() error {
			return c.EmitAll([]stream.Row{stream.Of(page.Text(help.StyleOf(c.Shell))), stream.Of("")})
		},
	}, nil
}

func helpHint(c *op.Call, name string) string {
	if c.Shell.Operators().IsProgram(c.Shell, name) {
		return "it is a program; try man " + name
	}
	return cmp.Or(textual.Suggest(name, help.Subjects(c.Shell)), "the topics are: "+strings.Join(help.Topics(), " "))
}
