package ops

import (
	"errors"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:    "jobs",
		Summary: "List the jobs that are paused or in the background.",
		Details: "A line is `N(S): PID  COMMAND`. S is `+` for running, `-` for paused, `*` for in the foreground, " +
			"and `f` for finished, which is shown once. PID is that of the job's program, or else the shell's. " +
			"A command that ends in `&` starts as a background job, and Ctrl-Z pauses the one in the foreground.",
		Place:    op.Source,
		Examples: []op.Example{{Run: "sleep 60 &\njobs | (line: line[:4])\nexit", Want: "0(+)\n"}},
		Start:    startJobs,
	})
}

func startJobs(c *op.Call) (op.Stage, error) {
	return op.Stage{Run: func() error {
		for _, line := range job.Of(c.Shell).Lines() {
			if err := c.EmitValue(line); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// jobOperand is the operand of fg and bg.
var jobOperand = op.Operand{Name: "N", Kind: op.Integer, Optional: true,
	Help: "The job's number; by default the newest paused job, or else the newest."}

func chosenJob(c *op.Call) (*job.Job, error) {
	jobs := job.Of(c.Shell)
	if !c.Has("N") {
		if j := jobs.Latest(); j != nil {
			return j, nil
		}
		return nil, errors.New("there are no jobs")
	}
	if j := jobs.Find(c.Int("N", 0)); j != nil {
		return j, nil
	}
	return nil, diag.At(c.Arg("N").Syntax, "there is no job %v", c.Arg("N").Value).WithHint("jobs lists them")
}
