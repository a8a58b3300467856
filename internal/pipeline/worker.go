package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// worker takes one chunk at a time through the steps of a segment, on a goroutine
// of its own. It only speculates: nothing counts until it is committed.
type worker struct {
	assignment
	input stream.Batch
	steps []stepRun
	taker op.Taker // Nil unless the segment ends in a stage that has a NewTaker.
	// stages has those of the steps, and then the one that takes batches, if any does.
	stages []*stage
	// threads has one for each step, and then one for the taker.
	threads []*value.Thread
	cancels []context.CancelCauseFunc
	started bool
	done    chan struct{}
	rows    atomic.Int64 // The size of the input, odd rows included, once it is filled.

	// ahead is set while there are effects that may have to be taken back.
	ahead *ahead
	// passed counts the steps that have made something of the chunk.
	passed int
	// prepared is set if what the last step made is ready to be taken as a batch.
	prepared bool
	// spoilt is set once only the input can be trusted, since a value has changed or the work was cut short.
	spoilt bool
	// awaited is the stage that has turned the chunk away until it has had some rows, if any has.
	awaited *stage
	fillErr error
	elapsed time.Duration
	// size is roughly the most bytes that a step has made.
	size int
}

// assignment is what a worker is to do next.
type assignment struct {
	chunk stream.Chunk
	// columns, unless nil, is all that is expected to be read of a table's rows.
	columns *stream.KeyTree
	refills *atomic.Int64
	// plain asks for the input alone.
	plain bool
	// filled says that the input is there already.
	filled bool
}

// stepRun is one step's work on a worker's chunk.
type stepRun struct {
	transform op.Transform
	made      stream.Made
	// rows is made.Out, with origins.
	rows    stream.Batch
	origins stream.Origins
}

func (g *segment) newWorker() *worker {
	w := &worker{steps: make([]stepRun, len(g.steps)), stages: slices.Clone(g.steps)}
	if g.taker != nil {
		w.stages = append(w.stages, g.taker)
	}
	for i, s := range g.steps {
		w.steps[i].transform = s.NewTransform()
	}
	if g.taker != nil && g.taker.NewTaker != nil {
		w.taker = g.taker.NewTaker()
	}
	return w
}

// load gives the worker its next chunk.
func (w *worker) load(g *segment, next assignment) {
	if w.cancels == nil {
		for i := range len(w.steps) + value.BoolToInt(w.taker != nil) {
			t, cancel := g.stageAt(i + 1).call.Thread.Worker()
			w.threads, w.cancels = append(w.threads, t), append(w.cancels, cancel)
		}
	}
	w.assignment, w.started, w.spoilt = next, false, false
	w.done = make(chan struct{})
	w.rows.Store(0)
}

// batch gives the rows as so many steps have left them.
func (w *worker) batch(depth int) *stream.Batch {
	if depth == 0 {
		return &w.input
	}
	return &w.steps[depth-1].rows
}

func (w *worker) start() {
	if !w.started {
		w.started = true
		go w.work(func() {})
	}
}

// runHere is start and a wait in one, with the same time limit.
func (w *worker) runHere(t *value.Thread) {
	w.started = true
	cancels, cancelled := w.cancels, make(chan struct{})
	var late *time.Timer
	t.Wait(func() {
		w.work(func() {
			if w.rows.Load() > 1 && len(cancels) > 0 {
				late = time.AfterFunc(chunkTimeout, func() { cancelAll(cancels); close(cancelled) })
			}
		})
	})
	if late != nil && !late.Stop() {
		<-cancelled
		w.dismiss()
	}
}

// work calls filled before it runs the steps.
func (w *worker) work(filled func()) {
	defer close(w.done)
	start := time.Now()
	w.passed, w.prepared, w.awaited, w.size = 0, false, nil, 0
	if !w.filled {
		w.fillErr = value.Try(w.fill)
	}
	if w.fillErr == nil {
		w.rows.Store(int64(w.input.Len() + len(w.input.Odd)))
		filled()
		w.runStepsOn(w.threads)
		w.fillErr = value.Try(w.build)
	}
	w.elapsed = time.Since(start)
}

func (w *worker) fill() {
	if table, ok := w.chunk.(stream.ColumnChunk); ok && w.columns != nil {
		stream.FillColumns(table, &w.input, w.columns, w.refills)
	} else {
		w.chunk.Fill(&w.input)
	}
}

// build spares the stages the slow boxing of rows that will reach them one at a time.
func (w *worker) build() {
	last := w.batch(w.passed)
	if w.prepared && len(w.stages) > len(w.steps) || w.awaited != nil || !last.IsUnbuilt() {
		return
	}
	last.Box()
	if w.passed == 0 && w.refills != nil {
		w.refills.Add(1)
	}
}

// runStepsOn goes on from the steps that have been passed.
func (w *worker) runStepsOn(threads []*value.Thread) {
	if w.plain {
		return
	}
	for i := w.passed; i < len(w.steps); i++ {
		in := w.batch(i)
		if in.Len() == 0 || w.awaits(i) || !w.steps[i].run(threads[i], in) {
			return
		}
		w.passed++
		w.size = max(w.size, w.batch(w.passed).Size())
	}
	last := w.batch(w.passed)
	if w.taker == nil || last.Len() == 0 || w.awaits(w.passed) {
		w.prepared = w.taker == nil
		return
	}
	t := threads[w.passed]
	w.prepared = speculate(t, func() bool { return w.taker.Prepare(t, last) })
}

// awaits says whether the stage after so many steps is not yet open.
func (w *worker) awaits(depth int) bool {
	if s := w.stages[depth]; s.isClosed() {
		w.awaited = s
	}
	return w.awaited != nil
}

func (s *stepRun) run(t *value.Thread, in *stream.Batch) bool {
	s.made = stream.Made{From: s.made.From[:0], Failed: s.made.Failed[:0]}
	if !speculate(t, func() bool { return s.transform.Run(t, in, &s.made) }) {
		return false
	}
	s.rows.Share(s.made.Out.Shape, s.made.Out.Columns...)
	s.origins.Pick(&s.rows, in, s.made.From)
	return true
}

func speculate(t *value.Thread, work func() bool) (ok bool) {
	raised := t.Speculate(func() { ok = t.Check() == nil && work() })
	return ok && raised == nil
}

var errAbandoned = errors.New("the work is no longer wanted")

func (w *worker) isDone() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}

// abandon stops the worker's steps, and waits until it has read its last value.
func (w *worker) abandon() {
	if !w.isDone() {
		cancelAll(w.cancels)
		w.start()
		<-w.done
		w.dismiss()
	}
	w.spoilt = true
}

func cancelAll(cancels []context.CancelCauseFunc) {
	for _, cancel := range cancels {
		cancel(errAbandoned)
	}
}

// dismiss ends the threads of a worker that is not working.
func (w *worker) dismiss() {
	for _, t := range w.threads {
		t.Finish()
	}
	w.threads, w.cancels = nil, nil
}
