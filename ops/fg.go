package ops

import (
	"errors"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
)

func init() {
	declare(op.Op{
		Name:     "fg",
		Summary:  "Resume a job in the foreground, and wait for it.",
		Details:  "It fails if the job does. In a script, it is the way to wait for one job.",
		Place:    op.Source,
		Operands: []op.Operand{jobOperand},
		Examples: []op.Example{{Run: "echo first &\nfg 0\n('second')", Want: "first\nsecond\n"}},
		Start:    startFg,
	})
}

func startFg(c *op.Call) (op.Stage, error) {
	jobs := job.Of(c.Shell)
	return op.Stage{Run: func() error {
		if job.Running(c.Thread) != nil && job.Running(c.Thread) != jobs.Foreground() {
			return errors.New("a job in the background cannot bring one to the foreground")
		}
		j, err := chosenJob(c)
		if err != nil {
			return err
		} else if j == job.Running(c.Thread) {
			return errors.New("a job cannot wait for itself")
		}
		if atPrompt := job.Running(c.Thread) != nil; atPrompt {
			op.Warn(c.Shell, "%s", j.Text())
		}
		status, err := jobs.Bring(c.Thread, j)
		if status != 0 {
			c.Command.Fail(status)
		}
		return err
	}}, nil
}
