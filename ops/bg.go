package ops

import (
	"errors"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
)

func init() {
	declare(op.Op{
		Name:     "bg",
		Summary:  "Resume a paused job in the background.",
		Details:  "If one of its programs then needs the terminal, the job pauses again until `fg`.",
		Place:    op.Source,
		Operands: []op.Operand{jobOperand},
		Examples: []op.Example{{Run: "bg 0", Untested: "a job paused by Ctrl-Z"}},
		Start:    startBg,
	})
}

func startBg(c *op.Call) (op.Stage, error) {
	return op.Stage{Run: func() error {
		j, err := chosenJob(c)
		if err != nil {
			return err
		}
		if state, _ := j.State(); state == job.Foreground {
			return errors.New("that job is being waited for; pause it first")
		}
		j.Resume()
		return nil
	}}, nil
}
