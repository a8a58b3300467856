package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// worker takes one chunk at a time through the steps after a source, on a
// goroutine of its own. It only speculates: nothing counts until it is committed.
type worker struct {
	chunk   stream.Chunk
	wanted  *stream.KeyTree
	started bool
	input   stream.Batch
	// sparse is set while the input lacks the keys that the steps do not read.
	sparse  bool
	kernels []*kernel.Step
	threads []*value.Thread
	cancels []context.CancelCauseFunc
	done    chan struct{}
	rows    atomic.Int64 // The size of the input, odd rows included, once it is filled.

	// passed counts the steps that had a kernel, and output is what the last one left.
	passed int
	output *stream.Batch
	// reached has, for each of those steps and then for the output, the position
	// in the input of each row that got there.
	reached [][]int
	// failed has the positions of the rows that must go through tier 1, in order.
	failed  []int
	fillErr error
	elapsed time.Duration
}

func newWorker(steps []*stage) *worker {
	l := &worker{reached: make([][]int, len(steps)+1)}
	for _, s := range steps {
		l.kernels = append(l.kernels, kernel.NewStep(s.Step.Function.(*engine.Function), s.Step.Kind == op.SelectStep))
	}
	return l
}

// load gives the worker its next chunk. Wanted, unless nil, is all that will be read of a record.
func (l *worker) load(chunk stream.Chunk, steps []*stage, wanted *stream.KeyTree) {
	if l.cancels == nil {
		for _, s := range steps {
			t, cancel := s.call.Thread.Worker()
			l.threads, l.cancels = append(l.threads, t), append(l.cancels, cancel)
		}
	}
	l.chunk = chunk
	l.wanted = wanted
	l.started = false
	l.done = make(chan struct{})
	l.rows.Store(0)
}

func (l *worker) start() {
	if !l.started {
		l.started = true
		go l.work(func() {})
	}
}

// runHere is start and a wait in one, with the same time limit.
func (l *worker) runHere(t *value.Thread) {
	l.started = true
	cancels, cancelled := l.cancels, make(chan struct{})
	var late *time.Timer
	t.Wait(func() {
		l.work(func() {
			if l.rows.Load() > 1 {
				late = time.AfterFunc(chunkTimeout, func() { cancelAll(cancels); close(cancelled) })
			}
		})
	})
	if late != nil && !late.Stop() {
		<-cancelled
		l.dismiss()
	}
}

// work calls filled before it runs the steps.
func (l *worker) work(filled func()) {
	defer close(l.done)
	start := time.Now()
	l.fillErr = l.fill(l.wanted)
	if l.fillErr == nil {
		l.rows.Store(int64(l.input.Len() + len(l.input.Odd)))
		filled()
		l.runSteps()
	}
	l.elapsed = time.Since(start)
}

func (l *worker) fill(wanted *stream.KeyTree) error {
	records, ok := l.chunk.(stream.SparseChunk)
	l.sparse = ok && wanted != nil
	if l.sparse {
		return value.Try(func() { records.FillOnly(&l.input, wanted) })
	}
	return value.Try(func() { l.chunk.Fill(&l.input) })
}

func (l *worker) runSteps() {
	l.passed, l.output, l.failed = 0, &l.input, l.failed[:0]
	all := l.reached[0][:cap(l.reached[0])]
	for len(all) < l.input.Len() {
		all = append(all, len(all))
	}
	l.reached[0] = slices.Clip(all)[:l.input.Len()]
	for i, k := range l.kernels {
		positions := l.reached[i][:0]
		if l.output.Len() > 0 {
			if !k.Run(l.threads[i], l.output) {
				break
			}
			for _, row := range k.Failed {
				l.failed = append(l.failed, l.reached[i][row])
			}
			positions, l.output = k.From, &k.Out
		}
		// With no row left, the later steps have nothing to do.
		next := l.reached[i+1][:0]
		for _, row := range positions {
			next = append(next, l.reached[i][row])
		}
		l.reached[i+1] = next
		l.passed++
	}
	slices.Sort(l.failed)
}

var errAbandoned = errors.New("the work is no longer wanted")

func (l *worker) isDone() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// abandon stops the worker's steps, waits until it has read its last value, and
// throws away all but its input.
func (l *worker) abandon() {
	if !l.isDone() {
		cancelAll(l.cancels)
		l.start()
		<-l.done
		l.dismiss()
	}
	l.passed, l.output, l.failed = 0, &l.input, nil
}

func cancelAll(cancels []context.CancelCauseFunc) {
	for _, cancel := range cancels {
		cancel(errAbandoned)
	}
}

// dismiss ends the threads of a worker that is not working.
func (l *worker) dismiss() {
	for _, t := range l.threads {
		t.Finish()
	}
	l.threads, l.cancels = nil, nil
}
