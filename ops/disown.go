package ops

import (
	"errors"
	"fmt"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
	"marceau/internal/stream/diag"
	"marceau/internal/sys/process"
)

func init() {
	declare(op.Op{
		Name:    "disown",
		Summary: "Let a job's programs live on when the shell ends.",
		Details: "The job leaves the list, and resumes if it was paused. It must be programs alone, which write to " +
			"the terminal or a file. Commands that are still to come in it, as after `&&`, run only if the shell " +
			"is still there.",
		Place: op.Source,
		Operands: []op.Operand{{Name: "N", Kind: op.Integer, Optional: true,
			Help: "The job's number; by default the newest."}},
		Examples: []op.Example{{Run: "sleep 0.1 &\ndisown\njobs\n('none')", Want: "none\n"}},
		Start:    startDisown,
	})
}

func startDisown(c *op.Call) (op.Stage, error) {
	jobs := job.Of(c.Shell)
	return op.Stage{Run: func() (err error) {
		j := jobs.Newest()
		if j == nil || c.Has("N") {
			j, err = chosenJob(c)
			if err != nil {
				return err
			}
		}
		err = jobs.Disown(c.Thread, j)
		if err == nil {
			return nil
		}
		failure := &diag.Error{Cause: fmt.Errorf("that job cannot outlive the shell: %w", err)}
		if errors.Is(err, process.ErrNeedsShell) {
			failure.Hint = "give it a shell of its own: nohup marceau -c 'COMMAND' &"
		}
		return failure
	}}, nil
}
