package ops

import (
	"errors"
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/types/history"
)

const needsPrompt = "a prompt"

func init() {
	declare(op.Op{
		Name:    "history",
		Summary: "Emit the latest commands typed at the prompt, oldest first.",
		Details: "Each record has an `id`, which `!ID`, `run` and `edit` take, and a `command`. " +
			"The commands of other shells in the same workspace are included.",
		Place: op.Source,
		Flags: []op.Flag{
			{Short: 'c', Long: "command", Value: "TEXT", Help: "Only the commands that contain this text."},
			{Short: 'a', Long: "all", Help: "All of them."},
		},
		Operands: []op.Operand{{Name: "N", Kind: op.Integer, Optional: true, Help: "How many; by default 20."}},
		Examples: []op.Example{{Run: "history -c queens 1", Want: "  7:  queens 6\n", Untested: needsPrompt}},
		Start:    startHistory,
	})
}

func startHistory(c *op.Call) (op.Stage, error) {
	count := c.Int("N", 20)
	switch {
	case c.Has("all") && c.Has("N"):
		return op.Stage{}, c.UsageError("--all cannot go with N")
	case count < 1:
		return op.Stage{}, diag.At(c.Arg("N").Syntax, "N must be at least 1")
	}
	prompt, err := atPrompt(c)
	if err != nil {
		return op.Stage{}, err
	}
	return op.Stage{Run: func() error {
		entries, err := prompt.History.All()
		if err != nil {
			return err
		}
		var records []*history.Record
		for id, command := range slices.Backward(entries) {
			if strings.Contains(command, c.Text("command")) && (c.Has("all") || len(records) < count) {
				records = append(records, &history.Record{ID: id, Command: command})
			}
		}
		for _, record := range slices.Backward(records) {
			if err := c.EmitValue(record); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// atPrompt fails in a script.
func atPrompt(c *op.Call) (*history.Prompt, error) {
	prompt := op.Service[history.Prompt](c.Shell.Services())
	if prompt.History == nil {
		return nil, errors.New("there is history only at the prompt")
	}
	return prompt, nil
}

// recall gives the entry that the operand N numbers, by default the one before the command itself.
func recall(c *op.Call) (string, error) {
	prompt, err := atPrompt(c)
	switch {
	case err != nil:
		return "", err
	case c.Has("N"):
		return prompt.History.Entry(c.Int("N", 0))
	}
	return prompt.History.Latest(1)
}
