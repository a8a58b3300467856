package pipeline

import (
	"time"

	"marceau/internal/stream"
)

// briefRun is about what it costs to start a worker and compile its kernels.
const briefRun = 80 * time.Microsecond

// lastRun is what a source in an inner pipeline learnt the last time that it ran.
type lastRun struct {
	brief     bool
	chunkRows int
}

// EmitChunks implements op.Runner.
func (s services) EmitChunks(next stream.Chunks) error {
	start, last := time.Now(), s.run.lastRuns[s.call.Syntax]
	if s.run.lastRuns != nil {
		defer func() {
			last.brief = time.Since(start) < briefRun
			if s.segment != nil {
				last.chunkRows = s.segment.rows
			}
			s.run.lastRuns[s.call.Syntax] = last
		}()
	}
	if s.segment == nil && last.brief {
		if done, err := s.emitPlainly(next, start); done {
			return err
		}
	}
	if s.segment == nil {
		s.segment = newSegment(s.stage, last.chunkRows)
	}
	return s.segment.run(next)
}

// emitPlainly sends rows through the stages one at a time, until that proves slow.
func (s services) emitPlainly(next stream.Chunks, start time.Time) (done bool, err error) {
	plain, l := segment{source: s.stage}, newWorker(nil)
	for rows := firstChunkRows; time.Since(start) < briefRun; rows *= 2 {
		l.chunk, err = next(rows)
		if l.chunk == nil || err != nil {
			return true, err
		}
		err = l.fill(nil)
		if err == nil {
			l.runSteps()
			err = plain.commit(l)
		}
		if err != nil {
			return true, err
		}
	}
	return false, nil
}
