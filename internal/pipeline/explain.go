package pipeline

import (
	"runtime"

	"marceau/internal/pipeline/op"
)

// explain tells the command how each stage's functions ran.
func (r *run) explain() {
	notes := make([]op.StageNote, len(r.stages))
	for i, s := range r.stages {
		note := &notes[i]
		note.Stage = s.call.Syntax
		note.Name = s.call.Name()
		note.Rows = s.call.Thread.Pos
		note.Generators = s.generators.report
		for _, f := range s.call.Functions() {
			note.HasFunction = true
			note.Serial = note.Serial.Plus(f.KernelReport())
		}
		note.IsStep = s.Step.Kind != op.NoStep && !s.call.First
		if s.segment != nil {
			note.Chunked = true
			for j := range s.segment.steps {
				notes[i+1+j].Parallel = s.segment.report(j)
				notes[i+1+j].Cores = runtime.GOMAXPROCS(0)
			}
		}
		if s.call.Op != r.Shell.Operators().Print {
			r.Command.Explanation.Add(*note)
		}
	}
}
