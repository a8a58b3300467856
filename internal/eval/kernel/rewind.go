package kernel

import (
	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// HasEffects says whether a function's calls have turned out not to be for speculative code.
// The caller holds the interpreter lock.
func HasEffects(f *engine.Function) bool { return kernelOf(f).speculative.refusal != nil }

// NewRewindingStep is NewStep for the holder of the interpreter lock, and a function whose only effects
// can be taken back. Its Run has those effects, and says no, having had none, if any row fails.
func NewRewindingStep(f *engine.Function, selects bool) *Step {
	s := NewStep(f, selects)
	s.rewinds = true
	return s
}

// runRewinding is runWith for such a step.
func (s *Step) runRewinding(t *value.Thread, in *instance) (finished bool) {
	for _, state := range in.version.States {
		restore := state.Save()
		if restore == nil {
			return false
		}
		s.restores = append(s.restores, restore)
	}
	s.rows = append(s.rows[:0], stream.Positions(s.in.Len())...)
	in.batch.start()
	if in.speculate(t, in.batch.run) != nil || len(s.Failed) > 0 {
		s.Rewind(t, 0)
		return false
	}
	if s.selects {
		s.Out.Pick(s.in, s.From)
	}
	return true
}

// Keep makes the effects of the latest Run final.
func (s *Step) Keep() { s.restores = s.restores[:0] }

// Rewind leaves only the effects of the first rows of the latest Run, by doing those again. It keeps the results.
func (s *Step) Rewind(t *value.Thread, rows int) {
	for _, restore := range s.restores {
		restore()
	}
	s.Keep()
	if rows > 0 {
		again := NewRewindingStep(s.function, s.selects)
		first := &stream.Batch{}
		first.Pick(s.in, stream.Positions(rows))
		again.Run(t, first)
	}
}
