package pipeline

import (
	"runtime"
	"time"

	"marceau/internal/stream"
	"marceau/internal/sys/memory"
)

const (
	// chunkTime is how long a chunk should take: long enough to be worth a
	// goroutine, and too short for anyone to notice that rows wait for it.
	chunkTime = 500 * time.Microsecond
	slowChunk = 4 * chunkTime
	// chunkTimeout is how long a chunk of several rows may hold up the first of them.
	chunkTimeout = 250 * time.Millisecond

	// chunkBytes is about the most that should be made of a chunk.
	chunkBytes = 256 << 10

	firstChunkRows, mostChunkRows = 8, 8192
	// After later stages have changed values maxInvalidations times, rows go one at a
	// time, until calmChunks chunks have passed without a change.
	maxInvalidations, calmChunks = 3, 64
)

// segment is a stage that emits batches, with the steps that follow it: the stages
// that have a Transform. Workers run those ahead on all cores, and the source's
// goroutine commits their results in order, so that rows and errors are exactly
// those of one core.
type segment struct {
	source *stage
	steps  []*stage
	// taker is the stage after the steps, if it takes batches.
	taker *stage
	// adopts is set if its batches are prepared by the Takers of another run.
	adopts bool
	projection

	idle []*worker
	// busy holds the workers that have a chunk, oldest first.
	busy   []*worker
	all    []*worker
	rows   int // The size of the next chunk.
	probed bool
	// counts is set if the progress line is to know of the rows, and counted is how
	// many it knows of in the chunk being committed.
	counts  bool
	counted int
	// committed counts the rows of this run that are through.
	committed int
	// yields makes a run end once a later stage has changed a value or a variable.
	yields, changed bool
	// invalidations counts such changes, and calm the chunks since the latest.
	invalidations, calm int
	unwatch             func()
}

// newSegment takes the size of the first chunk, or zero to find it out.
func newSegment(source *stage, rows int) *segment {
	g := &segment{source: source, rows: max(rows, 1), probed: rows > 0}
	if !source.sendsBatches() {
		return g
	}
	later := source.run.stages[source.index+1:]
	for _, s := range later {
		if !s.isStep() {
			if s.isTaker() {
				g.taker = s
			}
			break
		}
		g.steps = append(g.steps, s)
	}
	return g
}

// stageAt gives the source, or the stage that is so many after it.
func (g *segment) stageAt(depth int) *stage {
	if depth == 0 {
		return g.source
	}
	return g.source.run.stages[g.source.index+depth]
}

func (g *segment) yielded() bool { return g.yields && (g.changed || g.source.refused) }

func (g *segment) run(next stream.Chunks) error {
	defer g.drop()
	g.committed, g.changed = 0, false
	var sourceErr error
	for more := true; (more || len(g.busy) > 0) && !g.yielded(); {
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
	if g.unwatch == nil && (len(g.steps) > 0 || g.taker != nil || g.yields) {
		g.unwatch = g.source.call.Thread.InterpreterLock().BeforeChange(g.invalidate)
	}
	if len(g.idle) == 0 {
		w := g.newWorker()
		g.idle, g.all = append(g.idle, w), append(g.all, w)
	}
	w := g.idle[len(g.idle)-1]
	g.idle, g.busy = g.idle[:len(g.idle)-1], append(g.busy, w)
	w.load(g, g.assign(chunk, g.invalidations >= maxInvalidations))
	// The first waits for a second. Alone, it is quicker to do than to hand over.
	if len(g.busy) > 1 {
		g.busy[0].start()
		w.start()
	} else if !g.probed {
		g.probe(w)
	}
}

// probe gives the first row a moment to show whether rows are quick. Slow ones go
// one to a chunk from the start, so that even a few use all cores.
func (g *segment) probe(w *worker) {
	g.probed = true
	w.start()
	select {
	case <-w.done:
		g.rows = min(firstChunkRows, 1+chunkBytes/(1+2*w.size))
	case <-time.After(slowChunk):
	}
}

func (g *segment) retire() {
	g.idle = append(g.idle, g.busy[0])
	g.busy = append(g.busy[:0], g.busy[1:]...)
}

func (g *segment) invalidate() {
	g.invalidations++
	g.changed, g.calm, g.unwatch = true, 0, nil
	g.abandon()
}

func (g *segment) abandon() {
	for _, w := range g.busy {
		w.abandon()
	}
}

func (g *segment) commitOldest() error {
	memory.NoteStreaming()
	w := g.busy[0]
	g.await(w)
	if err := g.source.call.Thread.Check(); err != nil {
		return err
	}
	if w.fillErr != nil {
		return w.fillErr
	}
	g.resize(w)
	g.calm++
	if g.calm == calmChunks {
		g.invalidations = 0
	}
	g.noteColumns(&w.input)
	err := g.commit(w)
	g.retire()
	return err
}

// resize sets the size of the next chunks by how one has fared.
func (g *segment) resize(w *worker) {
	switch count := w.input.Len(); {
	case w.size > 2*chunkBytes:
		g.rows = max(min(g.rows, count*chunkBytes/w.size), 1)
	case w.elapsed > slowChunk:
		g.rows = max(min(g.rows, count/2), 1)
	case w.elapsed < chunkTime && count >= g.rows && 2*w.size < chunkBytes:
		g.rows = min(2*g.rows, mostChunkRows)
	}
}

// await waits for a worker. If that takes too long its rows go one at a time
// instead: a later row, which a stop would have spared, may never end.
func (g *segment) await(w *worker) {
	if !w.started {
		w.runHere(g.source.call.Thread)
	}
	if w.isDone() {
		return
	}
	for { // It may not even be filled the first time.
		finished := false
		g.source.call.Thread.Wait(func() {
			select {
			case <-w.done:
				finished = true
			case <-time.After(chunkTimeout):
			}
		})
		if finished {
			return
		}
		if w.rows.Load() > 1 {
			w.abandon()
			return
		}
	}
}

// close releases the workers' threads.
func (g *segment) close() {
	for _, w := range g.all {
		w.dismiss()
	}
}
