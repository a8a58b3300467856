package ops

import "marceau/internal/pipeline/op"

func init() {
	declare(op.Op{
		Name:    "defer",
		Summary: "Run a block when the called block around it, or else the script, ends.",
		Details: "Deferred blocks run last first, and after a failure, `exit`, SIGINT, SIGTERM or SIGHUP too. " +
			"A second signal cuts them short. At the prompt, the script is the whole session.",
		Place:    op.Source,
		Control:  true,
		Operands: []op.Operand{{Name: "BLOCK", Kind: op.Written, Help: "What to run."}},
		Examples: []op.Example{{Run: "p = (| defer (| ('tidy') |); ('work') |)\np", Want: "work\ntidy\n"}},
		Start:    startDefer,
	})
}

func startDefer(c *op.Call) (op.Stage, error) {
	block, err := resolveBlock(c, c.Arg("BLOCK").Syntax)
	return op.Stage{Run: func() error {
		list := c.Scope.Deferred()
		if list == nil || list.Ended {
			list = &op.CleanupOf(c.Shell).Script
		}
		list.Blocks = append(list.Blocks, block)
		return nil
	}}, err
}
