package pipeline

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
)

// startTrace logs the start of a stage and makes it log its rows, if the session
// is tracing. Such a stage takes no batches, which would pass the log by.
func (s *stage) startTrace() error {
	operators := s.call.Shell.Operators()
	if !s.run.tracing() || s.call.Op == operators.Print || s.call.Op == operators.Find("trace") {
		return nil
	}
	trace, push := s.run.trace, s.Push
	s.Stage = op.Stage{Run: s.Run, Push: push, End: s.End, Close: s.Close, Wants: s.Wants}
	if push != nil {
		s.Push = func(row stream.Row) error {
			if err := trace.Log(&s.call, "gets "+diag.ShowRow(row)); err != nil {
				return err
			}
			return push(row)
		}
	}
	return trace.Log(&s.call, "starts")
}

// tracing says whether the run's rows are logged, and so must go one at a time.
func (r *run) tracing() bool { return r.trace.On }
