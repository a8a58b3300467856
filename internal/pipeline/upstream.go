package pipeline

import "slices"

// allowInterrupts gives each stage before a Concurrent one a thread that can be
// interrupted alone.
func (r *run) allowInterrupts() {
	followed := false
	for _, s := range slices.Backward(r.stages) {
		if followed {
			s.call.Thread, s.interrupt = s.call.Thread.Cancellable()
		}
		followed = followed || s.call.Op.Concurrent || s.call.Op.Control
	}
}

func (r *run) releaseThreads() {
	for _, s := range r.stages {
		if s.segment != nil {
			s.segment.close()
		}
		if s.interrupt != nil {
			s.call.Thread.Finish()
		}
	}
}

// StopUpstream implements op.Runner. The interrupt's cause is a stop, so it
// travels and ends as one, and like one it spares a stage that drains.
func (s services) StopUpstream() {
	for _, earlier := range slices.Backward(s.run.stages[:s.index]) {
		if drains(&earlier.call) {
			return
		}
		earlier.interrupt(s.Stop())
	}
	if s.run.piped && s.run.block != nil {
		services{s.run.block.stage}.StopUpstream()
	}
}
