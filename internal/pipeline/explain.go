package pipeline

import (
	"runtime"

	"marceau/internal/pipeline/op"
)

// explain tells the command how each stage ran.
func (r *run) explain() {
	changesValues := make([]bool, len(r.stages))
	for i, s := range r.stages {
		note := op.StageNote{Stage: s.call.Syntax, Name: s.call.Name(), First: s.call.First, Rows: s.call.Thread.Pos,
			Batched: s.batched, TakesBatches: s.isStep() || s.isTaker(), Chunked: s.chunked,
			Generators: s.generators.kernel.Report(), Parallel: s.call.BatchReport(), Cores: runtime.GOMAXPROCS(0)}
		for _, f := range s.call.Functions() {
			note.HasFunction = true
			note.Serial = note.Serial.Plus(f.KernelReport())
		}
		if changesValues[i] && note.Parallel.Refusal == "" {
			note.Parallel.Refusal = "a later stage changes values that it might read"
		}
		if g := s.segment; g != nil {
			note.Columns, note.Unread = g.width, g.unread
			for j := i + 1; j < len(r.stages) && j <= i+1+len(g.steps) && g.invalidations >= maxInvalidations; j++ {
				changesValues[j] = true
			}
		}
		if s.call.Op != r.Shell.Operators().Print && s.call.Op != r.sink {
			r.Command.Explanation.Add(note)
		}
	}
}
