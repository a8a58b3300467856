package ops

import (
	"slices"
	"sync/atomic"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// otherStream is the operand of an operator that matches its rows against a pipeline's.
var otherStream = op.Operand{Name: "PIPELINE", Kind: op.Pipeline,
	Help: "The other stream. It runs once, when the first row arrives, and is kept in memory."}

// refuseParameters checks the pipelines of an operator that has no arguments to give them.
func refuseParameters(c *op.Call) error {
	for _, argument := range c.All("PIPELINE") {
		if err := refuseParametersOf(argument.Syntax, argument.Value.(*engine.Pipeline)); err != nil {
			return err
		}
	}
	return nil
}

func refuseParametersOf(written syntax.Arg, p *engine.Pipeline) error {
	params := slices.DeleteFunc(slices.Clone(p.Syntax.Params), func(param *syntax.Parameter) bool {
		return !param.IsPlain()
	})
	if len(params) > 0 {
		return diag.At(written, "the pipeline cannot have parameters, but it has %s", params[0].ID).
			WithHint("give a stored pipeline its arguments in brackets: (| NAME ARGUMENT |)")
	}
	return nil
}

func learnFrom(c *op.Call, pipeline op.Argument, learner op.Stage) error {
	push := learner.Push
	learner.Push = func(other stream.Row) (err error) {
		if raised := value.Try(func() { err = push(other) }); raised != nil {
			// The pipeline's last stage would get the blame.
			return diag.Locate(raised, c.Syntax.Span, c.Name())
		}
		return err
	}
	return c.RunInto(pipeline.Value.(*engine.Pipeline), learner)
}

// startProbing starts an operator that learns the rows of its pipelines, which are numbered from 0, before it
// matches its own first row. The prober's workers run only after that, and may then read what was learnt.
func startProbing(c *op.Call, learner func(pipeline int) op.Stage, prober op.Stage) (op.Stage, error) {
	var learnt atomic.Bool
	stage := prober
	stage.Push = func(row stream.Row) error {
		if !learnt.Load() {
			for i, pipeline := range c.All("PIPELINE") {
				if err := learnFrom(c, pipeline, learner(i)); err != nil {
					return err
				}
			}
			learnt.Store(true)
		}
		return prober.Push(row)
	}
	return op.Gated(stage, learnt.Load), refuseParameters(c)
}
