package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "exit",
		Summary: "End the script or the shell.",
		Place:   op.Source,
		Operands: []op.Operand{{Name: "STATUS", Kind: op.Integer, Optional: true,
			Help: "The exit status, from 0 to 255; by default that of the last failure, or 0."}},
		Examples: []op.Example{{Run: "('seen')\nexit\n('unseen')", Want: "seen\n"}},
		Start:    startExit,
	})
}

func startExit(c *op.Call) (op.Stage, error) {
	exit := &value.Exit{}
	if status := c.Int("STATUS", 0); status < 0 || status > 255 {
		return op.Stage{}, diag.At(c.Arg("STATUS").Syntax, "STATUS must be from 0 to 255")
	} else if c.Has("STATUS") {
		exit.Status = &status
	}
	return op.Stage{Run: func() error { return exit }}, nil
}
