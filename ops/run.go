package ops

import (
	"errors"

	"marceau/internal/pipeline/op"
	"marceau/internal/syntax"
)

func init() {
	declare(op.Op{
		Name:    "run",
		Summary: "Run a command from history again.",
		Details: "`!N` and `!!` do the same, but put the recalled command in history instead of themselves.",
		Place:   op.Source,
		Operands: []op.Operand{{Name: "N", Kind: op.Integer, Optional: true,
			Help: "Its number; by default the latest command."}},
		Examples: []op.Example{{Run: "gen 2\nrun", Want: "0\n1\n0\n1\n", Untested: needsPrompt}},
		Start:    startRun,
	})
}

func startRun(c *op.Call) (op.Stage, error) {
	entry, err := recall(c)
	if err != nil {
		return op.Stage{}, err
	}
	if !c.Last {
		return op.Stage{}, errors.New("its rows cannot be piped on; use edit to add to the command")
	}
	return op.Stage{Run: func() error {
		return runSource(c, &syntax.Source{Name: "<history>", Text: entry + "\n", Typed: true})
	}}, nil
}
