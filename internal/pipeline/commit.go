package pipeline

import (
	"slices"

	"marceau/internal/stream"
)

// commit sends on what a worker made of its chunk. Rows that are odd, or that a
// kernel failed on, go through the stages in the ordinary way, each in its turn.
func (g *segment) commit(l *worker) error {
	odd := l.input.Odd
	g.counted = 0
	for next, count := 0, l.input.Len(); next < count || len(odd) > 0; {
		err := g.complete(l)
		if err != nil {
			return err
		}
		end := count
		if len(odd) > 0 {
			end = odd[0].Before
		}
		i, failed := slices.BinarySearch(l.failed, next)
		if i < len(l.failed) {
			end = min(end, l.failed[i])
		}
		switch {
		case len(odd) > 0 && odd[0].Before == next:
			err, odd = g.emitOdd(odd[0]), odd[1:]
		case failed:
			err = g.source.call.Emit(stream.Row{Value: l.input.Value(next), Origin: l.input.Origin(next)})
			next++
		default:
			next, err = g.emitMade(l, next, end)
		}
		if err != nil {
			return err
		}
		g.countTo(next)
	}
	return nil
}

// complete fills a sparse input again, whole, if any of its rows will be seen.
func (g *segment) complete(l *worker) error {
	if !l.sparse || l.passed >= g.readers && len(l.failed) == 0 {
		return nil
	}
	g.wanted = nil // Later chunks would probably be filled twice too.
	if l.passed < g.readers {
		l.abandon() // What its selects kept is sparse too.
	}
	return l.fill(nil)
}

func (g *segment) countTo(position int) {
	g.source.call.CountRows(position - g.counted)
	g.counted = position
}

func (g *segment) emitOdd(odd stream.OddRow) error {
	if odd.Err != nil {
		return g.source.call.Reject(odd.Row, odd.Err)
	}
	return g.source.call.Emit(odd.Row)
}

// emitMade emits what the kernels made of the input rows in some range, and says
// where it got to: it stops early if a later stage invalidates the worker.
func (g *segment) emitMade(l *worker, start, end int) (reached int, err error) {
	passed, output := l.passed, l.output
	last, positions := g.source.run.stages[g.source.index+passed], l.reached[passed]
	from, to := span(positions, start, end)
	taker := last.batchTaker()
	for i := from; i < to && err == nil; i++ {
		if taker != nil {
			var taken int
			taken, err = taker.pushBatch(output, l, positions, i, to)
			i += taken
			if i == to || err != nil {
				break
			}
		}
		position := positions[i]
		g.countTo(position + 1)
		err = last.call.Emit(stream.Row{Value: output.Value(i), Origin: l.input.Origin(position)})
		if err == nil {
			err = g.source.call.Thread.Check()
		}
		if l.passed != passed {
			end = position + 1
			break
		}
	}
	for i, s := range g.steps[:passed] {
		from, to := span(l.reached[i], start, end)
		s.call.Thread.Pos += to - from
	}
	return end, err
}

// span finds the part of an ascending list whose values are in some range.
func span(positions []int, start, end int) (from, to int) {
	from, _ = slices.BinarySearch(positions, start)
	to, _ = slices.BinarySearch(positions, end)
	return from, to
}

// batchTaker gives the next stage, if it can take this one's rows as batches.
func (s *stage) batchTaker() *stage {
	if next := s.index + 1; next < len(s.run.stages) && !s.drains && s.run.stages[next].PushBatch != nil {
		return s.run.stages[next]
	}
	return nil
}

func (s *stage) pushBatch(b *stream.Batch, l *worker, positions []int, from, to int) (taken int, err error) {
	defer s.blame(&err)
	if b != &l.input && l.input.File != nil && b.File == nil {
		b.File = l.input.File
		for _, position := range positions {
			b.Lines = append(b.Lines, l.input.Lines[position])
		}
	}
	taken, err = s.PushBatch(b, from, to)
	s.call.Thread.Pos += taken
	return taken, err
}
