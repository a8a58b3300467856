package pipeline

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// A step that draws random numbers cannot run on the workers, but its draws can be taken back. So it does a whole
// batch in its turn, which goes on as a batch to a stage that emits nothing until its end. Nobody can tell, unless
// a row has to go one at a time or ends the run. Then the draws for the rows after that one are taken back first.

// ahead is such a step, while later ones have yet to take all that it has made.
type ahead struct {
	kernel *kernel.Step
	thread *value.Thread
	depth  int
}

// Run implements op.Transform.
func (a *ahead) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if !a.kernel.Run(t, in) {
		return false
	}
	*made = stream.Made{Out: &a.kernel.Out, From: a.kernel.From}
	return true
}

// aheadAt gives the step that rows go to next, if it is one that may be run ahead.
func (g *segment) aheadAt(depth int) *ahead {
	// A catcher's commands run in the middle of a batch.
	if depth == len(g.steps) || g.taker == nil || !g.taker.Blocks || g.source.call.Command.Catcher != nil {
		return nil
	}
	if g.source.index < 0 { // The work on a branch's batch may serve other runs of it.
		return nil
	}
	s := g.steps[depth]
	f, written := s.Step.Function.(*engine.Function)
	if s.ahead == nil && written && kernel.HasEffects(f) {
		s.ahead = kernel.NewRewindingStep(f, s.Step.Kind == op.SelectStep)
	}
	if s.ahead == nil {
		return nil
	}
	return &ahead{s.ahead, s.call.Thread, depth}
}

// runAhead takes a worker's batch through the rest of the steps, and says whether it has got through.
func (g *segment) runAhead(w *worker, a *ahead) bool {
	if w.plain {
		return false
	}
	var threads []*value.Thread
	for _, s := range w.stages {
		threads = append(threads, s.call.Thread)
	}
	step := &w.steps[a.depth]
	usual := step.transform
	step.transform = a
	w.runStepsOn(threads)
	step.transform, w.awaited = usual, nil
	if !w.spoilt && (w.passed == len(w.steps) && w.prepared || w.batch(w.passed).Len() == 0) {
		return true
	}
	a.kernel.Rewind(a.thread, 0)
	w.passed, w.prepared = a.depth, false
	return false
}

// sendAhead is send for a whole batch that runAhead has got through.
func (g *segment) sendAhead(w *worker, a *ahead, count int) (reached int, err error) {
	w.ahead = a
	reached, err = g.send(w, a.depth, 0, count)
	if w.ahead != nil && reached < count {
		a.kernel.Rewind(a.thread, reached)
	}
	a.kernel.Keep()
	w.ahead = nil
	g.steps[a.depth].Step.Function.(*engine.Function).AddToReport(engine.KernelReport{Calls: reached, Exact: reached})
	return reached, err
}

// rewindTo takes back what was done ahead of a row, as so many steps have left it.
func (w *worker) rewindTo(depth, row int) {
	a := w.ahead
	for _, s := range slices.Backward(w.steps[a.depth:depth]) {
		row = s.made.From[row]
	}
	a.kernel.Rewind(a.thread, row+1)
	w.ahead, w.spoilt = nil, true
}
