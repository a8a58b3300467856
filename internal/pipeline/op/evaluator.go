package op

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// NewStep makes one worker's Transform for a map or a select.
func (c *Call) NewStep(step Step) Transform {
	switch f := step.Function.(type) {
	case *ByName:
		s := &byNameStep{function: f, selects: step.Kind == SelectStep, kernels: map[*engine.Function]*stepKernel{}}
		c.kernels = append(c.kernels, s)
		return s
	case *engine.Function:
		k := c.newStepKernel(f, step.Kind == SelectStep)
		c.kernels = append(c.kernels, k)
		return k
	}
	return noKernel{}
}

// noKernel is the Transform of a function that is not written in the shell.
type noKernel struct{}

func (noKernel) Run(*value.Thread, *stream.Batch, *stream.Made) bool { return false }

// reporter is a Transform that has kernels.
type reporter interface{ report() engine.KernelReport }

// BatchReport adds up how the stage's functions have fared on batches. No worker may be running.
func (c *Call) BatchReport() (total engine.KernelReport) {
	for _, k := range c.kernels {
		total = total.Plus(k.report())
	}
	return total
}

// Evaluator calls a function on each row of a batch, for a Transform or a Taker.
type Evaluator struct {
	// Out has a row for each row of the batch, as map would make it.
	Out *stream.Batch
	// Failed lists the rows for which Out has no true result, and which must go to Push.
	Failed []int

	step   Transform
	spare  stream.Batch
	places []int
	whole  stream.Column
}

// NewEvaluator makes one for one worker.
func (c *Call) NewEvaluator(f value.Callable) *Evaluator {
	return &Evaluator{step: c.NewStep(Step{MapStep, f})}
}

// Run says no if it has no result for any row.
func (e *Evaluator) Run(t *value.Thread, in *stream.Batch) bool {
	var made stream.Made
	if !e.step.Run(t, in, &made) || len(made.From) == 0 {
		return false
	}
	e.Out, e.Failed = made.Out, made.Failed
	if len(e.Failed) == 0 {
		return true
	}
	// The place of a row that failed is filled with the first result.
	e.places = slices.Grow(e.places[:0], in.Len())[:in.Len()]
	clear(e.places)
	for i, position := range made.From {
		e.places[position] = i
	}
	e.spare.Pick(made.Out, e.places)
	e.Out = &e.spare
	return true
}

// Column gives the results as one column.
func (e *Evaluator) Column() *stream.Column {
	switch {
	case e.Out.Single:
		return &e.Out.Columns[0]
	case e.Out.Shape == stream.Shape{}:
		return &stream.Column{Kind: stream.Tuples, Items: e.Out.Columns}
	}
	e.whole.Reset(stream.Values)
	for i := range e.Out.Len() {
		e.whole.Values = append(e.whole.Values, e.Out.Value(i))
	}
	return &e.whole
}

// Until gives the first row that has failed from one position up to another, or else the second position.
func (e *Evaluator) Until(from, to int) int {
	if i, _ := slices.BinarySearch(e.Failed, from); i < len(e.Failed) {
		return min(to, e.Failed[i])
	}
	return to
}
