package pipeline

import (
	"cmp"
	"slices"

	"marceau/internal/stream"
)

// commit sends on what a worker made of its chunk. A row that is odd, or that a
// step failed on, goes on from there in the ordinary way, in its turn.
func (g *segment) commit(w *worker) (err error) {
	odd, next := w.input.Odd, 0
	g.counted = 0
	for count := w.input.Len(); err == nil && !g.yielded() && (next < count || len(odd) > 0); {
		switch {
		case w.awaited != nil && !w.spoilt && w.awaited.IsOpen():
			err = g.redo(w)
		case w.awaited != nil && (len(odd) == 0 || odd[0].Before > next):
			next, err = g.send(w, 0, next, next+1)
		case len(odd) == 0:
			next, err = g.send(w, 0, next, count)
		case odd[0].Before > next:
			next, err = g.send(w, 0, next, odd[0].Before)
		default:
			err, odd = g.emitOdd(odd[0], w.input.Shape), odd[1:]
		}
		g.countTo(next)
	}
	g.committed += next
	return err
}

// redo takes a chunk through the steps again, now that a stage which had turned it away is open.
func (g *segment) redo(w *worker) error {
	w.load(g, assignment{filled: true})
	g.await(w)
	return cmp.Or(g.source.call.Thread.Check(), w.fillErr)
}

func (g *segment) emitOdd(odd stream.OddRow, shape stream.Shape) error {
	// Whether a column that is not needed has been parsed must make no difference.
	if j := shape.Index(odd.Column); odd.Column != "" && j >= 0 {
		if !g.source.needsOfLater().Columns(shape)[j] {
			return nil
		}
	}
	if odd.Err != nil {
		return g.source.call.Reject(odd.Row, odd.Err)
	}
	return g.source.call.Emit(odd.Row)
}

// send takes at least one of some rows, as a number of steps have left them, through
// the rest of the pipeline. It says where it got to.
func (g *segment) send(w *worker, depth, from, to int) (reached int, err error) {
	if w.spoilt || depth == w.passed {
		return g.deliver(w, depth, from, to)
	}
	made := &w.steps[depth].made
	i, failed := slices.BinarySearch(made.Failed, from)
	if failed {
		return from + 1, g.emit(w, depth, from)
	}
	if i < len(made.Failed) {
		to = min(to, made.Failed[i])
	}
	first, end := span(made.From, from, to)
	next := first
	for next < end && err == nil && !w.spoilt {
		next, err = g.send(w, depth+1, next, end)
	}
	if next > first && (err != nil || w.spoilt) {
		// The step had already done the latest row when the value changed, but none after it.
		to = made.From[next-1] + 1
		for ; next < end && made.From[next] < to && err == nil; next++ {
			err = g.emit(w, depth+1, next)
		}
	}
	g.steps[depth].countBatched(to - from)
	return to, err
}

// span finds the part of an ascending list whose values are in some range.
func span(positions []int, start, end int) (from, to int) {
	from, _ = slices.BinarySearch(positions, start)
	to = from
	if end == start+1 { // A branch may be given its rows one by one.
		for to < len(positions) && positions[to] == start {
			to++
		}
		return from, to
	}
	to, _ = slices.BinarySearch(positions, end)
	return from, to
}

// deliver is send for rows that no further step has worked on.
func (g *segment) deliver(w *worker, depth, from, to int) (reached int, err error) {
	if g.taker != nil && w.prepared && !w.spoilt {
		taken, err := g.take(w, from, to)
		if taken > 0 && (from+taken == to || w.spoilt) || err != nil {
			return from + taken, err
		}
		return from + taken + 1, g.emit(w, depth, from+taken)
	}
	if to-from >= briefRows && !w.spoilt && g.leavesInBatches(depth) {
		emitted, err := g.source.run.emitBatch(w.batch(depth), from, to)
		return from + emitted, err
	}
	if from == 0 && to == w.batch(depth).Len() && depth == w.passed && !w.spoilt && w.awaited == nil {
		if a := g.aheadAt(depth); a != nil && g.runAhead(w, a) {
			return g.sendAhead(w, a, to)
		}
	}
	if k := g.serialAfter(w, depth, to-from); k != nil {
		return g.emitSerially(k, w, depth, from, to)
	}
	for spoilt := w.spoilt; from < to && err == nil && w.spoilt == spoilt && !g.yielded(); from++ {
		err = g.emit(w, depth, from)
	}
	return from, err
}

// leavesInBatches says whether the rows that so many steps have made leave the run, to one that takes batches.
func (g *segment) leavesInBatches(depth int) bool {
	r, last := g.source.run, g.stageAt(depth)
	return r.emitBatch != nil && last.index+1 == len(r.stages) && !last.drains &&
		last.call.Shell.Globals().Specialise != nil
}

func (g *segment) take(w *worker, from, to int) (taken int, err error) {
	defer g.taker.blame(&err)
	switch b := w.batch(w.passed); {
	case w.taker == nil:
		taken, err = g.taker.PushBatch(b, from, to)
	case g.adopts && g.taker.Adopt == nil:
	case g.adopts:
		taken, err = g.taker.Adopt(w.taker, b, from, to)
	default:
		taken, err = w.taker.Take(b, from, to)
	}
	g.taker.countBatched(taken)
	return taken, err
}

func (s *stage) countBatched(rows int) {
	s.call.Thread.Pos += rows
	s.batched += rows
}

// emit sends one row on in the ordinary way.
func (g *segment) emit(w *worker, depth, i int) error {
	if w.ahead != nil {
		w.rewindTo(depth, i)
	}
	g.countThrough(w, depth, i)
	err := g.stageAt(depth).call.Emit(w.batch(depth).Row(i))
	if err != nil {
		return err
	}
	return g.source.call.Thread.Check()
}

// countThrough counts the source's rows up to the one that a row came from.
func (g *segment) countThrough(w *worker, depth, i int) {
	if g.counts {
		for _, s := range slices.Backward(w.steps[:depth]) {
			i = s.made.From[i]
		}
		g.countTo(i + 1)
	}
}

func (g *segment) countTo(position int) {
	if g.counts {
		g.source.call.CountRows(position - g.counted)
		g.counted = position
	}
}
