package pipeline

import (
	"cmp"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
)

// fewSerialRows is how many it takes to repay getting a kernel.Serial ready.
const fewSerialRows = 8

// serialAfter gives the kernel for the step that rows go to next, if it has effects, and otherwise nil.
func (g *segment) serialAfter(w *worker, depth, rows int) *kernel.Serial {
	if depth == len(g.steps) || rows < fewSerialRows || g.stageAt(depth).drains {
		return nil
	}
	next := g.steps[depth]
	f, written := next.Step.Function.(*engine.Function)
	if !written {
		return nil
	}
	return kernel.BeginSerial(next.call.Thread, f, next.Step.Kind == op.SelectStep, w.batch(depth))
}

// emitSerially is deliver's loop of emit, with the kernel standing in for the next step's Push.
func (g *segment) emitSerially(k *kernel.Serial, w *worker, depth, from, to int) (reached int, err error) {
	step, batch, spoilt := g.steps[depth], w.batch(depth), w.spoilt
	defer step.blame(&err)
	calling := false
	raised := step.call.Thread.Try(func() {
		for ; from < to && err == nil && w.spoilt == spoilt && !g.yielded() && k.Fits(); from++ {
			g.countThrough(w, depth, from)
			calling = true
			result, kept := k.Call(from)
			calling = false
			if kept {
				err = step.call.Emit(stream.Row{Value: result, Origin: batch.Origin(from)})
			}
			step.call.Thread.Pos++
			if err == nil {
				err = g.source.call.Thread.Check()
			}
		}
	})
	if !calling {
		return from, cmp.Or(k.End(nil), raised, err)
	}
	err = step.call.Reject(batch.Row(from), k.End(raised))
	step.call.Thread.Pos++
	return from + 1, err
}
