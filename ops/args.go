package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "args",
		Summary: "Run a pipeline with rows as its arguments.",
		Details: "Each parameter takes one whole row: its only field, or else its tuple or list. A pipeline with " +
			"several parameters takes that many rows for each run, and gets None for any that are lacking at the end. " +
			"Parameters that have defaults keep them, unless the first is one.",
		Flags: []op.Flag{{Short: 'a', Long: "all", Help: "Run it once, with a list of all the rows."}},
		Operands: []op.Operand{{Name: "PIPELINE", Kind: op.Pipeline,
			Help: "A pipeline with parameters. Its rows are passed on."}},
		Examples: []op.Example{
			{Run: "gen 2 1 | args (| n: gen (n) 10 |)", Want: "10\n10\n11\n"},
			{Run: "gen 3 | args --all (| numbers: (sum(numbers)) |)", Want: "3\n"},
		},
		Start: startArgs,
	})
}

func startArgs(c *op.Call) (op.Stage, error) {
	p, all := c.Pipeline("PIPELINE"), c.Has("all")
	count := rowsPerRun(p.Syntax)
	switch {
	case count == 0:
		return op.Stage{}, diag.At(c.Arg("PIPELINE").Syntax, "the pipeline needs a parameter to take the rows").
			WithHint("write (| x: ... |)")
	case count > 1 && all:
		return op.Stage{}, diag.At(c.Arg("PIPELINE").Syntax, "with --all the pipeline takes one parameter, not %d",
			count)
	}
	var waiting []any
	run := func() error {
		args := waiting
		waiting = nil
		if args == nil {
			return nil
		} else if all {
			args = []any{&value.List{Items: args}}
		}
		return c.Run(p, args, c.Emit)
	}
	return op.Stage{
		Push: func(row stream.Row) error {
			waiting = value.Append(waiting, row.Whole())
			if all || len(waiting) < count {
				return nil
			}
			return run()
		},
		End: run,
	}, nil
}

// rowsPerRun counts the parameters that take rows.
func rowsPerRun(p *syntax.Pipeline) int {
	for i, param := range p.Params {
		if !param.IsPlain() {
			return max(i, 1)
		}
	}
	return len(p.Params)
}
