package ops

import (
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/remote"
	"marceau/internal/remote/cluster"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:    "sudo",
		Summary: "Run a pipeline in a second shell, started through the system's sudo.",
		Details: "The pipeline takes along the variables that it uses, and its rows come back with their types. " +
			"To run just a program, write `^sudo`.",
		Place:    op.Source,
		Launches: true,
		Operands: []op.Operand{
			{Name: "ARG", Kind: op.Written, Many: true,
				Help: "Any flags for the system's sudo, and last the pipeline."},
		},
		MeantForProgram: namesNoPipeline,
		Examples: []op.Example{
			{Run: "sudo -u nobody (| whoami |)", Want: "nobody\n", Untested: "the right to use sudo"},
		},
		Start: startSudo,
	})
}

func startSudo(c *op.Call) (op.Stage, error) {
	args := c.Syntax.Args
	last := args[len(args)-1]
	stored, err := c.Resolve(last, op.Pipeline)
	if err != nil {
		return op.Stage{}, diag.Locate(err, last.Where(), "").
			WithHint("write sudo (| COMMAND |) or, for the executable, ^sudo")
	}
	p := stored.(*engine.Pipeline)
	var flags []string
	for _, arg := range args[:len(args)-1] {
		flag, err := op.Evaluate(c.Thread, c.Scope, arg)
		if err != nil {
			return op.Stage{}, err
		} else if flag == "-S" || flag == "--stdin" {
			return op.Stage{}, diag.At(arg, "sudo cannot read a password from its input, which carries the pipeline")
		}
		flags = append(flags, op.WordText(flag))
	}
	run := func() error { return remote.Run(c, []cluster.Launch{cluster.Sudo(flags)}, p) }
	return op.Stage{Run: run}, refuseParametersOf(last, p)
}
