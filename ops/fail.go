package ops

import (
	"strings"

	"marceau/internal/pipeline/op"
)

func init() {
	declare(op.Op{
		Name:    "fail",
		Summary: "Report a message, and end every block around it and the script with status 1.",
		Details: "`try`, `||` and the TEST of `if` or `while` catch it. At the prompt, it ends only the entry.",
		Place:   op.Source,
		Operands: []op.Operand{
			{Name: "MESSAGE", Kind: op.Value, Many: true, Help: "What went wrong. Several are joined by spaces."},
		},
		Examples: []op.Example{{Run: "try (| fail 'no disk' |) (| e: (e.message) |)", Want: "no disk\n"}},
		Start:    startFail,
	})
}

func startFail(c *op.Call) (op.Stage, error) {
	return op.Stage{Run: func() error {
		var words []string
		for _, word := range c.All("MESSAGE") {
			words = append(words, op.WordText(word.Value))
		}
		return &op.Abort{Message: strings.Join(words, " ")}
	}}, nil
}
