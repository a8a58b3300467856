package ops

import (
	"syscall"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:    "timeit",
		Summary: "Run a block, and say on standard error how long it took.",
		Details: "Its rows and its status are the block's. The user and system times are those of the whole shell, " +
			"and of the programs that ended meanwhile.",
		Place:   op.Anywhere,
		Control: true,
		Operands: []op.Operand{{Name: "BLOCK", Kind: op.Written, Many: true,
			Help: "One block. Piped rows go into it."}},
		Examples: []op.Example{{Run: "timeit (| queens 8 | red count |)",
			Want: "92\n0.012s elapsed, 0.019s user, 0.004s system\n", Untested: "times that never vary"}},
		Start: startTimeit,
	})
}

func startTimeit(c *op.Call) (op.Stage, error) {
	args := c.Syntax.Args
	hint := "write timeit (| " + args[0].Where().To(args[len(args)-1].Where()).Text() + " |)"
	if len(args) > 1 {
		return op.Stage{}, diag.At(args[1], "it takes one block").WithHint(hint)
	}
	block, err := resolveBlock(c, args[0])
	if err != nil {
		return op.Stage{}, diag.Locate(err, args[0].Where(), "").WithHint(hint)
	}
	return c.BlockStage(func() (*op.Block, error) {
		start := time.Now()
		userBefore, systemBefore := processorTimes()
		report := func(outcome op.Outcome, err error) (op.Outcome, error) {
			user, system := processorTimes()
			op.Warn(c.Shell, "%.3fs elapsed, %.3fs user, %.3fs system", time.Since(start).Seconds(),
				(user - userBefore).Seconds(), (system - systemBefore).Seconds())
			return outcome, err
		}
		return &op.Block{Pipeline: block, Then: report}, nil
	}), nil
}

// processorTimes adds those of this process and of its children that have ended.
func processorTimes() (user, system time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for a bad argument.
		user += time.Duration(usage.Utime.Nano())
		system += time.Duration(usage.Stime.Nano())
	}
	return user, system
}
