package pipeline

import (
	"runtime"
	"slices"
	"time"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
)

const (
	// chunkTime is how long a chunk should take: long enough to be worth a
	// goroutine, and too short for anyone to notice that rows wait for it.
	chunkTime = 500 * time.Microsecond
	slowChunk = 4 * chunkTime
	// chunkTimeout is how long a chunk of several rows may hold up the first of them.
	chunkTimeout = 250 * time.Millisecond

	firstChunkRows, mostChunkRows = 8, 8192
	// maxInvalidations is how often later stages may change values before the steps are
	// left to run a row at a time.
	maxInvalidations = 3
)

// segment is a source of chunks with the maps and selects that follow it. Workers
// run them ahead on all cores, and the source's goroutine commits their results
// in order, so that rows and errors are exactly those of one core.
type segment struct {
	source *stage
	steps  []*stage
	// wanted, unless nil, is all that the steps read of a record before one maps it
	// to something else. Readers counts those steps.
	wanted  *stream.KeyTree
	readers int
	idle    []*worker
	// busy holds the workers that have a chunk, oldest first.
	busy   []*worker
	all    []*worker
	rows   int // The size of the next chunk.
	probed bool
	// counted is how many rows of the chunk being committed the progress line knows of.
	counted int
	// invalidations counts the times that a later stage changed a value or a variable.
	invalidations int
	unwatch       func()
}

// newSegment takes the size of the first chunk, or zero to find it out.
func newSegment(source *stage, rows int) *segment {
	g := &segment{source: source, rows: max(rows, 1), probed: rows > 0}
	if source.call.Shell.Globals().Specialise == nil || source.drains {
		return g
	}
	for _, s := range source.run.stages[source.index+1:] {
		if _, written := s.Step.Function.(*engine.Function); !written {
			break
		}
		g.steps = append(g.steps, s)
	}
	g.readers = 1 + slices.IndexFunc(g.steps, func(s *stage) bool { return s.Step.Kind == op.MapStep })
	if g.readers > 0 {
		g.wanted = &stream.KeyTree{}
		for _, s := range g.steps[:g.readers] {
			g.wanted.AddReader(s.Step.Function.(*engine.Function).Syntax())
		}
	}
	return g
}

func (g *segment) run(next stream.Chunks) error {
	defer g.drop()
	var sourceErr error
	for more := true; more || len(g.busy) > 0; {
		for more && len(g.busy) < 2*runtime.GOMAXPROCS(0) {
			var chunk stream.Chunk
			chunk, sourceErr = next(g.rows)
			more = chunk != nil && sourceErr == nil
			if more {
				g.launch(chunk)
			}
		}
		if len(g.busy) > 0 {
			if err := g.commitOldest(); err != nil {
				return err
			}
		}
	}
	return sourceErr
}

// drop throws away the work that is left when a run ends early.
func (g *segment) drop() {
	if g.unwatch != nil {
		g.unwatch()
		g.unwatch = nil
	}
	g.abandon()
	g.idle, g.busy = append(g.idle, g.busy...), g.busy[:0]
}

func (g *segment) launch(chunk stream.Chunk) {
	// Workers read values without the lock, which is safe only while none changes.
	if g.unwatch == nil && len(g.steps) > 0 && g.invalidations < maxInvalidations {
		g.unwatch = g.source.call.Thread.InterpreterLock().BeforeChange(g.invalidate)
	}
	if len(g.idle) == 0 {
		l := newWorker(g.steps)
		g.idle, g.all = append(g.idle, l), append(g.all, l)
	}
	l := g.idle[len(g.idle)-1]
	g.idle, g.busy = g.idle[:len(g.idle)-1], append(g.busy, l)
	if g.invalidations >= maxInvalidations {
		l.kernels = nil
	}
	l.load(chunk, g.steps, g.wanted)
	// The first waits for a second. Alone, it is quicker to do than to hand over.
	if len(g.busy) > 1 {
		g.busy[0].start()
		l.start()
	} else if !g.probed {
		g.probe(l)
	}
}

// probe gives the first row a moment to show whether rows are quick. Slow ones go
// one to a chunk from the start, so that even a few use all cores.
func (g *segment) probe(l *worker) {
	g.probed = true
	l.start()
	select {
	case <-l.done:
		g.rows = firstChunkRows
	case <-time.After(slowChunk):
	}
}

func (g *segment) retire() {
	g.idle = append(g.idle, g.busy[0])
	g.busy = append(g.busy[:0], g.busy[1:]...)
}

func (g *segment) invalidate() {
	g.invalidations++
	g.unwatch = nil
	g.abandon()
}

func (g *segment) abandon() {
	for _, l := range g.busy {
		l.abandon()
	}
}

func (g *segment) commitOldest() error {
	l := g.busy[0]
	g.await(l)
	if err := g.source.call.Thread.Check(); err != nil {
		return err
	}
	if l.fillErr != nil {
		return l.fillErr
	}
	if count := l.input.Len(); l.elapsed < chunkTime && count >= g.rows {
		g.rows = min(2*g.rows, mostChunkRows)
	} else if l.elapsed > slowChunk {
		g.rows = max(min(g.rows, count/2), 1)
	}
	err := g.commit(l)
	g.retire()
	return err
}

// await waits for a worker. If that takes too long its rows go one at a time
// instead: a later row, which a stop would have spared, may never end.
func (g *segment) await(l *worker) {
	if !l.started {
		l.runHere(g.source.call.Thread)
	}
	if l.isDone() {
		return
	}
	for { // It may not even be filled the first time.
		finished := false
		g.source.call.Thread.Wait(func() {
			select {
			case <-l.done:
				finished = true
			case <-time.After(chunkTimeout):
			}
		})
		if finished {
			return
		}
		if l.rows.Load() > 1 {
			l.abandon()
			return
		}
	}
}

// close releases the workers' threads.
func (g *segment) close() {
	for _, l := range g.all {
		l.dismiss()
	}
}

// report adds up how the workers' kernels of one step fared.
func (g *segment) report(step int) engine.KernelReport {
	var total engine.KernelReport
	for _, l := range g.all {
		if step < len(l.kernels) {
			total = total.Plus(l.kernels[step].Report())
		}
	}
	if g.invalidations >= maxInvalidations {
		total.Refusal = "a later stage changes values that it might read"
	}
	return total
}
