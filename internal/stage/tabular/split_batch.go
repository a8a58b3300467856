package tabular

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/storage/extsort"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// splitTaker is the op.Taker of by. It boxes a row only if its run wants it so.
type splitTaker struct {
	*split
	batch   termBatch
	keys    keys.Batch
	numbers []int32
	// evaluator is for the sharedKey, once that is known, and shared has its latest results.
	evaluator *op.Evaluator
	shared    *stream.Column
	ranks     []extsort.Rank
	// feeder is that of the first run, if there is no such key. It has prepared the batch if fed is set.
	feeder op.Feeder
	fed    bool
}

func (s *splitTaker) Prepare(t *value.Thread, b *stream.Batch) bool {
	if !s.batch.read(t, b) {
		return false
	}
	for i, column := range s.batch.columns {
		s.batch.columns[i] = asKeys(column)
	}
	s.keys.Set(s.batch.columns...)
	s.shared = nil
	if s.evaluator != nil && s.evaluator.Run(t, b) {
		s.shared, s.batch.failed = s.evaluator.Column(), record.Merged(s.batch.failed, s.evaluator.Failed)
		s.ranks = extsort.AppendRanks(s.ranks[:0], s.shared)
	}
	s.fed = s.feeder != nil
	if s.fed {
		s.feeder.Prepare(t, b)
	}
	return true
}

// Take leaves the first row of each group to Push. It stops after a row whose run changes a value.
func (s *splitTaker) Take(b *stream.Batch, from, to int) (int, error) {
	if s.evaluator == nil && s.sharedKey != nil {
		s.evaluator = s.call.NewEvaluator(s.sharedKey)
	} else if s.feeder == nil && s.sharedKey == nil && len(s.runs) > 0 {
		s.feeder = s.runs[0].NewFeeder()
	}
	changed := false
	defer s.call.Thread.InterpreterLock().BeforeChange(func() {
		changed = true
		if s.fed {
			s.feeder.Spoil()
		}
	})()
	to = record.Until(s.batch.failed, from, to)
	// Looking far ahead would be wasted while most rows start a group.
	for next, reach := from, 1; next < to; reach *= 4 {
		end := min(next+reach, to)
		s.numbers = s.table.Find(&s.keys, next, end, s.numbers[:0])
		for _, number := range s.numbers {
			if number == keys.Absent || changed {
				return next - from, nil
			}
			if err := s.take(&s.runs[number], b, next); err != nil {
				return next + 1 - from, err
			}
			next++
		}
		if next < end {
			return next - from, nil
		}
	}
	return to - from, nil
}

func (s *splitTaker) take(r *run, b *stream.Batch, row int) error {
	if r.stopped {
		return nil
	}
	if s.shared != nil && r.sharesKey {
		if r.cutoff.Excludes(s.ranks[row]) {
			r.spared++
			return nil
		}
		taken, err := r.PushKeyed(b, s.shared, row)
		r.cutoff = r.Keyed().Cutoff()
		if taken || err != nil {
			return err
		}
	}
	if s.fed && !r.isLate {
		_, err := s.feeder.Feed(r.Branch, row, row+1)
		r.stopped = r.Stopped()
		return err
	}
	if err := r.push(b.Row(row)); err != nil {
		return err
	}
	return s.call.Thread.Check()
}
