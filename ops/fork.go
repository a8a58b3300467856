package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/fork"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "fork",
		Summary: "Run a pipeline several times at once, and emit the rows of all the runs.",
		Details: "Each run's rows keep their order, but the runs mix in any way. A run has its own folder and its " +
			"own copy of each variable that it uses, so what it changes or stores is seen nowhere else. An " +
			"iterator cannot be copied in or out: make a list of it. Runs that share something else that cannot be " +
			"copied, such as an open file, take turns on one core.",
		Place: op.Source,
		Operands: []op.Operand{
			{Name: "RUNS", Kind: op.Value, Help: "How many, or an iterable with an item for each."},
			{Name: "PIPELINE", Kind: op.Pipeline,
				Help: "Its parameter, if it has one, gets the item, or the run's number from 0."},
		},
		Examples: []op.Example{
			{Run: "fork 3 (| i: gen 2 (i * 10) |) | sort", Want: "0\n1\n10\n11\n20\n21\n"},
			{Run: "fork (['b', 'a']) (| s: (s.upper()) |) | sort", Want: "A\nB\n"},
		},
		Start: startFork,
	})
}

func startFork(c *op.Call) (op.Stage, error) {
	p, runs := c.Pipeline("PIPELINE"), c.Arg("RUNS")
	if params := p.Syntax.Params; rowsPerRun(p.Syntax) > 1 {
		return op.Stage{}, diag.At(params[1], "the pipeline may have only one parameter")
	}
	if text, ok := runs.Value.(string); ok && isWord(runs.Syntax) {
		// A word that is no integer stays a string, and gives its characters.
		_ = c.Thread.Try(func() { runs.Value = value.Call(c.Thread, value.IntType, text) })
	}
	_, isCount := value.AsBig(runs.Value)
	if !isCount && !value.IsIterable(runs.Value) {
		return op.Stage{}, diag.At(runs.Syntax, "wants an integer or an iterable, not a value of type %s",
			value.TypeName(runs.Value))
	}
	return op.Stage{Run: func() error {
		var count int
		var items []any
		if isCount {
			count = value.SliceBound(runs.Value)
		} else {
			items = value.Collect(c.Thread, runs.Value)
			count = len(items)
		}
		if count < 1 {
			return diag.At(runs.Syntax, "there must be at least one run")
		}
		return fork.Run(c, p, count, items)
	}}, nil
}

func isWord(arg syntax.Arg) bool {
	_, is := arg.(*syntax.Word)
	return is
}
