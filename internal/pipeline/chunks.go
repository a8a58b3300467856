package pipeline

import (
	"time"

	"marceau/internal/stream"
)

// A run of fewer rows, in less time, does not repay starting a worker.
const (
	briefRun  = 80 * time.Microsecond
	briefRows = 100
)

// lastRun is what a source in an inner pipeline learnt the last time that it ran.
type lastRun struct {
	brief     bool
	chunkRows int
}

// batching is what a stage keeps in order to take and emit batches.
type batching struct {
	segment *segment
	// chunked is set once it has made rows in chunks, and batched counts those that it has been given in batches.
	chunked bool
	batched int
	// These are memory for EmitKept.
	kept        stream.Batch
	keptOrigins stream.Origins
}

// EmitChunks implements op.Runner.
func (s services) EmitChunks(next stream.Chunks) error {
	s.chunked = true
	return s.emitChunks(next, s.call.Command.Progress.Watched)
}

// EmitHeld implements op.Runner.
func (s services) EmitHeld(next stream.Chunks) error { return s.emitChunks(next, false) }

func (s services) emitChunks(next stream.Chunks, counts bool) error {
	start, last := time.Now(), s.run.lastRuns[s.call.Syntax]
	if s.run.lastRuns != nil {
		defer func() {
			last.brief = time.Since(start) < briefRun
			if s.segment != nil {
				last.chunkRows = s.segment.rows
				last.brief = last.brief && s.segment.committed < briefRows
			}
			s.run.lastRuns[s.call.Syntax] = last
		}()
	}
	if s.segment == nil && last.brief {
		if done, err := s.emitPlainly(next, start, counts); done {
			return err
		}
	}
	if s.segment == nil {
		s.segment = newSegment(s.stage, last.chunkRows)
	}
	s.segment.counts, s.segment.yields = counts, false
	return s.segment.run(next)
}

// emitPlainly sends rows through the stages one at a time, until that proves slow.
func (s services) emitPlainly(next stream.Chunks, start time.Time, counts bool) (done bool, err error) {
	plain, w := segment{source: s.stage, counts: counts}, &worker{prepared: true}
	if s.sendsBatches() && plain.stageAt(1).PushBatch != nil {
		plain.taker = plain.stageAt(1)
	}
	for rows := firstChunkRows; time.Since(start) < briefRun; rows *= 2 {
		w.chunk, err = next(rows)
		if w.chunk == nil || err != nil {
			return true, err
		}
		err = s.call.Thread.Try(w.fill)
		if err == nil {
			err = plain.commit(w)
		}
		if err != nil {
			return true, err
		}
	}
	return false, nil
}

// EmitBatch implements op.Runner.
func (s services) EmitBatch(b *stream.Batch, from, to int) (emitted int, err error) {
	if to == from+1 {
		return 1, s.call.Emit(b.Row(from))
	}
	return s.emitRange(b, from, to)
}

func (s services) emitRange(b *stream.Batch, from, to int) (emitted int, err error) {
	if s.segment == nil {
		s.segment = newSegment(s.stage, 0)
	}
	g := s.segment
	g.counts, g.yields = false, true
	err = s.holdStop(g.run(stream.RangeOfBatch(b, from, to)))
	if s.refused {
		return to - from, err
	}
	return g.committed, err
}

// EmitKept implements op.Runner.
func (s services) EmitKept(b *stream.Batch, kept []int, from, to int) (taken int, err error) {
	if len(kept) == 0 {
		return to - from, nil
	}
	s.kept.Pick(b, kept)
	view := &stream.Batch{}
	view.Share(b.Shape, s.kept.Columns...)
	s.keptOrigins.Pick(view, b, kept)
	emitted, err := s.emitRange(view, 0, len(kept))
	switch {
	case err == nil && !s.segment.changed:
		return to - from, nil
	case emitted == 0:
		return 0, err
	}
	return kept[emitted-1] + 1 - from, err
}

// NextTakesBatches implements op.Runner.
func (s services) NextTakesBatches() bool {
	if !s.sendsBatches() {
		return false
	}
	next := s.run.stages[s.index+1]
	return next.isStep() || next.isTaker()
}

// sendsBatches says whether the stage's rows may reach the next without passing through its Emit.
// One that drains needs holdStop, which EmitBatch alone applies.
func (s *stage) sendsBatches() bool {
	passesOn := !s.drains || s.call.Op.Drains && s.isTaker()
	return passesOn && s.index+1 < len(s.run.stages) && s.call.Shell.Globals().Specialise != nil
}

func (s *stage) isStep() bool  { return s.NewTransform != nil && !s.drains }
func (s *stage) isTaker() bool { return s.NewTaker != nil || s.PushBatch != nil }
