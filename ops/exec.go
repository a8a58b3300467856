package ops

import (
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/program"
	"marceau/internal/state/job"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "exec",
		Summary: "End the script or the shell, and run a program in its place.",
		Details: "The shell first tidies up as for `exit`, and the program then takes over its process. " +
			"With a pipe or a redirection, the program runs as any other, and the shell exits with its status.",
		Place:      op.Anywhere,
		OwnFlags:   true,
		Concurrent: true,
		Launches:   true,
		Operands: []op.Operand{{Name: "WORD", Kind: op.Written, Optional: true, Many: true,
			Help: "The program and its arguments."}},
		Examples: []op.Example{{Run: "exec echo seen\necho unseen", Want: "seen\n"}},
		Start:    startExec,
	})
}

func startExec(c *op.Call) (op.Stage, error) {
	args, err := programArguments(c)
	if err != nil {
		return op.Stage{}, err
	}
	if len(args) == 0 {
		return op.Stage{}, diag.At(c.Syntax, "a program must follow; to redirect the shell itself is sh syntax").
			WithHint("redirect each command, or the whole script where it is started")
	}
	if strings.HasPrefix(args[0], "-") {
		return op.Stage{}, c.UsageError("%w %s", op.ErrUnknownFlag, args[0])
	}
	invocation := program.Invocation{Args: args}
	running := job.Running(c.Thread)
	if program.CanSucceed(c) && (running == nil || running == job.Of(c.Shell).Foreground()) {
		return program.Succeed(c, invocation)
	}
	stage, err := program.Start(c, invocation)
	c.Command.OnFinish(func(failure error) error {
		if failure != nil {
			return nil
		}
		return &value.Exit{Status: new(c.Command.Status())}
	})
	return stage, err
}
