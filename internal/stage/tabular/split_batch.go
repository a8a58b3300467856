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
	// keyFunction, if set, reads the keys for batch.
	keyFunction *op.Evaluator
	batch       termBatch
	keys        keys.Batch
	numbers     []int32
	// evaluator is for the keeper's key, once that is known, and sortKeys has its latest results.
	evaluator *op.Evaluator
	sortKeys  *stream.Column
	ranks     []extsort.Rank
	// isComplete is set if no row lacks a column of that key, which its run would wait for.
	isComplete bool
	// feeder is that of the first run, if there are no tops. It has prepared the batch if fed is set.
	feeder op.Feeder
	fed    bool
	// spoilt is set once a value has changed during Take.
	spoilt bool
}

func (s *splitTaker) Prepare(t *value.Thread, b *stream.Batch) bool {
	if !s.readKeys(t, b) {
		return false
	}
	for i, column := range s.batch.columns {
		s.batch.columns[i] = asKeys(column)
	}
	s.keys.Set(s.batch.columns...)
	s.sortKeys, s.isComplete = nil, false
	if e := s.evaluator; e != nil && e.Run(t, b) {
		s.sortKeys, s.batch.failed = e.Column(), record.Merged(s.batch.failed, e.Failed)
		s.ranks, s.isComplete = extsort.AppendRanks(s.ranks[:0], s.sortKeys), op.FindsAllIn(s.keeper.Key, b)
	}
	s.fed = s.feeder != nil
	if s.fed {
		s.feeder.Prepare(t, b)
	}
	return true
}

func (s *splitTaker) readKeys(t *value.Thread, b *stream.Batch) bool {
	e := s.keyFunction
	if e == nil {
		return s.batch.read(t, b)
	} else if !e.Run(t, b) {
		return false
	}
	s.batch.columns, s.batch.failed = append(s.batch.columns[:0], e.Column()), append(s.batch.failed[:0], e.Failed...)
	return true
}

// learn gets ready to do the work of the first run on later batches.
func (s *splitTaker) learn() {
	switch {
	case len(s.runs) == 0 || s.evaluator != nil || s.feeder != nil:
	case s.tops == nil:
		s.feeder = s.runs[0].NewFeeder()
	case s.keeper.Key != nil:
		s.evaluator = s.call.NewEvaluator(s.keeper.Key)
	}
}

// Take leaves a row that starts a run to Push. It stops after a row whose run changes a value.
func (s *splitTaker) Take(b *stream.Batch, from, to int) (taken int, err error) {
	s.learn()
	s.spoilt = false
	defer s.call.Thread.InterpreterLock().BeforeChange(s.spoil)()
	lookUp := s.table.Find
	if s.needsNoRun && !s.changed && (s.isComplete || s.keeper.Key == nil) {
		lookUp = s.table.Insert
		defer func() { s.table.Truncate(len(s.runs)) }()
	}
	to = record.Until(s.batch.failed, from, to)
	next := from
	// Looking far ahead would be wasted while most rows start a run.
	for reach, end := 1, from; next == end && next < to && err == nil; reach *= 4 {
		end = min(next+reach, to)
		s.numbers = lookUp(&s.keys, next, end, s.numbers[:0])
		next, err = s.takeAll(b, next)
	}
	return next - from, err
}

func (s *splitTaker) spoil() {
	s.spoilt = true
	if s.fed {
		s.feeder.Spoil()
	}
}

// takeAll takes the rows from one position, whose groups have been looked up, and says where it got to.
func (s *splitTaker) takeAll(b *stream.Batch, from int) (row int, err error) {
	end, pooledEnd := from+len(s.numbers), from
	for row = from; row < end && err == nil && !s.spoilt; row++ {
		pooledEnd = max(pooledEnd, row)
		pooledEnd += s.countPooled(s.numbers[pooledEnd-from:])
		if pooledEnd > row {
			row, err = s.feeder.FeedPool(s.numbers[row-from:pooledEnd-from], row)
			if row == end || err != nil {
				break
			}
		}
		number := int(s.numbers[row-from])
		if number == len(s.runs) {
			s.runs = value.Append(s.runs, run{keeps: true})
		} else if number == keys.Absent {
			break
		}
		err = s.take(number, b, row)
	}
	return row, err
}

// countPooled counts the first rows that can go to their runs all at once.
func (s *splitTaker) countPooled(numbers []int32) (count int) {
	for s.fed && count < len(numbers) && numbers[count] != keys.Absent && s.runs[numbers[count]].pooled {
		count++
	}
	return count
}

func (s *splitTaker) take(number int, b *stream.Batch, row int) (err error) {
	switch r := &s.runs[number]; {
	case r.stopped, r.keeps && !r.waits && s.keep(number, b, row):
		return nil
	case s.fed && !r.isLate:
		_, err = s.feeder.Feed(r.Branch, row, row+1)
		r.look()
	default:
		err = s.push(number, b.Row(row))
	}
	if err != nil {
		return err
	}
	return s.call.Thread.Check()
}
