package value

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// MaxCallDepth is the usual limit on the depth of calls, and of iterators that draw on iterators.
	MaxCallDepth = 1000
	// GreatestCallDepth is as far as that limit can be raised. Go's stack holds several times as much.
	GreatestCallDepth = 50_000
)

// Thread is the state of one line of evaluation. Each stage of a pipeline has
// its own, and one goroutine uses it at a time, holding the lock.
type Thread struct {
	Host Host
	// Pos is what pos() gives.
	Pos int
	// OnRead, if set, is told the path of each file that an expression opens to read.
	OnRead func(path string)
	// Runner runs the pipelines that expressions use.
	Runner PipelineRunner
	// LastStatus is where the job keeps what status() gives.
	LastStatus *int
	// Boxes is for whatever runs on the thread.
	Boxes Boxes

	ctx     context.Context
	control *Control
	lock    *InterpreterLock
	// worksFor is set in a worker, which never holds the lock.
	worksFor *Thread
	// exclusive is set in a thread that keeps the lock when it polls.
	exclusive bool
	depth     int
	effects   int
	scratch   []any
	release   func()
	// speculation names the speculation under way, or is zero.
	speculation     uint64
	lastSpeculation uint64
}

// NewThread makes the first thread of a job, which ends when ctx does.
func NewThread(ctx context.Context, host Host, lock *InterpreterLock, control *Control) *Thread {
	context.AfterFunc(ctx, func() { control.alert.Add(1) })
	return &Thread{Host: host, LastStatus: new(int), ctx: ctx, control: control, lock: lock}
}

// Child makes another thread of the same job, as deep in calls as t is.
func (t *Thread) Child() *Thread {
	return &Thread{
		Host: t.Host, OnRead: t.OnRead, Runner: t.Runner, LastStatus: t.LastStatus,
		ctx: t.ctx, control: t.control, lock: t.lock, depth: t.depth,
	}
}

// Revived makes a child to clean up with, which ends when ctx does, and not when t is interrupted.
func (t *Thread) Revived(ctx context.Context) *Thread {
	child := t.Child()
	child.ctx = ctx
	return child
}

// Cancellable makes a child that can be interrupted alone, along with its own children.
func (t *Thread) Cancellable() (*Thread, context.CancelCauseFunc) {
	child := t.Child()
	ctx, cancel := context.WithCancelCause(t.ctx)
	child.ctx = ctx
	var alerted sync.Once
	lower := func() {}
	child.release = func() {
		cancel(nil)
		alerted.Do(func() {})
		lower()
		lower = func() {}
	}
	return child, func(cause error) {
		cancel(cause)
		alerted.Do(func() {
			t.control.alert.Add(1)
			lower = func() { t.control.alert.Add(-1) }
		})
	}
}

// Finish says that a thread from Cancellable has finished. Until then, one that
// was cancelled slows every Poll of the job.
func (t *Thread) Finish() { t.release() }

// Isolated makes a child that runs at the same time as t, under a lock of its
// own. It must not be able to reach any mutable value that t can.
func (t *Thread) Isolated(host Host, lock *InterpreterLock) *Thread {
	everIsolated.Store(true)
	child := t.Child()
	child.Host, child.lock = host, lock
	child.LastStatus = new(int)
	child.SetDepthLimit(t.DepthLimit())
	return child
}

// Worker makes a child that runs without the lock. It may only speculate, and
// must be stopped before anything changes: see InterpreterLock.BeforeChange.
func (t *Thread) Worker() (*Thread, context.CancelCauseFunc) {
	child, cancel := t.Cancellable()
	child.worksFor = t
	return child, cancel
}

// Exclusive makes a child that can be interrupted, but neither pauses nor gives way,
// so that no value changes while it runs.
func (t *Thread) Exclusive() *Thread {
	child := t.Child()
	child.exclusive = true
	return child
}

// Context ends when the thread is interrupted.
func (t *Thread) Context() context.Context { return t.ctx }

// InterpreterLock is the lock that the thread runs under.
func (t *Thread) InterpreterLock() *InterpreterLock { return t.lock }

// Poll lets the thread be interrupted, paused or made to give way. Every loop
// that can run long calls it, or Check.
func (t *Thread) Poll() {
	if t.control.alert.Load()|t.lock.wanted.Load() != 0 {
		t.attendOrRaise()
	}
}

// Check is Poll for code outside the value layer: it returns the *Interrupt, or the MemoryError.
func (t *Thread) Check() error {
	if t.control.alert.Load()|t.lock.wanted.Load() != 0 {
		return t.attend()
	}
	return nil
}

func (t *Thread) attendOrRaise() {
	if err := t.attend(); err != nil {
		panic(err)
	}
}

func (t *Thread) attend() error {
	switch resumed := t.control.paused(); {
	case t.exclusive:
	case resumed != nil:
		t.Wait(func() {
			select {
			case <-resumed:
			case <-t.ctx.Done():
			}
		})
	case t.lock.wanted.Load() != 0:
		t.Wait(func() {})
	}
	if err := t.Interrupted(); err != nil || !t.control.starved.Load() {
		return err
	}
	return errOutOfMemory()
}

// Interrupted gives an *Interrupt once the thread's context has ended.
func (t *Thread) Interrupted() error {
	if t.ctx.Err() != nil {
		return &Interrupt{context.Cause(t.ctx)}
	}
	return nil
}

// Wait runs block without the lock, so block must touch no value. Whatever can
// block for long runs this way, and returns early when Context ends.
func (t *Thread) Wait(block func()) {
	if !t.IsWorker() {
		t.lock.Release()
		defer t.AcquireLock()
	}
	block()
}

// AcquireLock waits for the lock, on behalf of the thread's job.
func (t *Thread) AcquireLock() {
	t.lock.Acquire()
	t.lock.holder.Store(t.control)
}

// Sleep waits for a time, or until the thread is interrupted.
func (t *Thread) Sleep(duration time.Duration) error {
	t.Wait(func() {
		select {
		case <-time.After(duration):
		case <-t.ctx.Done():
		}
	})
	return t.attend()
}

// Enter counts one more level of calls. Try repairs the count after an
// exception, so Leave need not be deferred.
func (t *Thread) Enter() {
	t.depth++
	if t.depth > t.DepthLimit() {
		panic(t.errTooDeep())
	}
}

// DepthLimit is how deep calls may go in the thread's session.
func (t *Thread) DepthLimit() int { return MaxCallDepth + int(t.lock.extraDepth.Load()) }

// SetDepthLimit changes DepthLimit, as far as is safe.
func (t *Thread) SetDepthLimit(limit int) {
	t.lock.extraDepth.Store(int32(min(limit, GreatestCallDepth) - MaxCallDepth))
}

func (t *Thread) errTooDeep() *Exception {
	return RecursionError.New("maximum recursion depth exceeded: calls are over %d deep", t.DepthLimit())
}

// Leave ends what Enter began.
func (t *Thread) Leave() { t.depth-- }

// Depth is how many calls are under way.
func (t *Thread) Depth() int { return t.depth }

// SetDepth is for compiled code, which counts the calls that it has inlined only when it calls out.
func (t *Thread) SetDepth(depth int) { t.depth = depth }

// Borrow lends n values' worth of space for the arguments of a call. Loans are
// returned in reverse order; Try takes back those that an exception left out.
func (t *Thread) Borrow(n int) []any {
	used := len(t.scratch)
	if used+n > cap(t.scratch) {
		// Loans that are out keep the old array.
		t.scratch = make([]any, used, 2*(used+n)+8)
	}
	t.scratch = t.scratch[:used+n]
	return t.scratch[used : used+n : used+n]
}

// Return takes back the latest loan.
func (t *Thread) Return(loan []any) { t.scratch = t.scratch[:len(t.scratch)-len(loan)] }

// Try runs f and returns what it raised: an *Exception or an *Interrupt.
func (t *Thread) Try(f func()) (err error) {
	mark := t.mark()
	defer func() {
		if panicked := recover(); panicked != nil {
			t.Restore(mark)
			err = Recovered(panicked)
		}
	}()
	f()
	return nil
}

// Mark is a thread's state before some work that may raise.
type Mark struct {
	depth, lent int
	speculation uint64
}

func (t *Thread) mark() Mark { return Mark{t.depth, len(t.scratch), t.speculation} }

// Restore ends the calls, the loans and the speculation that have begun since a mark.
func (t *Thread) Restore(mark Mark) {
	t.depth, t.scratch, t.speculation = mark.depth, t.scratch[:mark.lent], mark.speculation
}

// Effect is what a function does besides computing its result.
type Effect int

// The effects, from the mildest.
const (
	// NoEffect gives the same result for the same arguments, and changes nothing.
	NoEffect Effect = iota
	// IOEffect reads or changes what is outside the shell's values: the
	// clock, files, output, a hidden random state.
	IOEffect
	// ValueEffect changes a value or a variable that a pure function could see.
	ValueEffect
)

// ErrSideEffect is the cause of the Interrupt that ends a speculation.
var ErrSideEffect = errors.New("it has a side effect")

// Affect must be called just before an effect. A Builtin does so for its own.
func (t *Thread) Affect(effect Effect) {
	switch {
	case effect == NoEffect:
	case t.speculation != 0:
		panic(&Interrupt{ErrSideEffect})
	case effect == ValueEffect:
		if len(t.lock.readers) > 0 {
			t.lock.Changing()
		}
		t.lock.mutations++
		fallthrough
	default:
		t.effects++
		t.lock.endEpoch()
	}
}

// speculationsPerThread spaces out the numbers that threads give to their
// speculations, so that no two are the same.
const speculationsPerThread = 1 << 36

var speculatingThreads atomic.Uint64

// Speculate is Try for work that may be thrown away and done again. It is
// interrupted with ErrSideEffect before it can have any effect.
func (t *Thread) Speculate(f func()) error {
	mark := t.BeginSpeculation()
	err := t.Try(f)
	t.speculation = mark.speculation
	return err
}

// BeginSpeculation is Speculate for a caller that recovers for itself, and then calls Restore.
func (t *Thread) BeginSpeculation() Mark {
	mark := t.mark()
	if t.speculation == 0 {
		if t.lastSpeculation == 0 {
			t.lastSpeculation = speculatingThreads.Add(1) * speculationsPerThread
		}
		t.lastSpeculation++
		t.speculation = t.lastSpeculation
	}
	return mark
}

// Detached speculates on a thread of its own, for code that is given none, such
// as an operator or a repr. It cannot be interrupted.
func Detached(f func(t *Thread)) error {
	t := &Thread{ctx: context.Background(), control: &Control{}, lock: NewInterpreterLock(), worksFor: &Thread{}}
	return t.Speculate(func() { f(t) })
}

// Speculating says whether the thread is inside Speculate.
func (t *Thread) Speculating() bool { return t.speculation != 0 }

// IsWorker says whether the thread runs without the lock.
func (t *Thread) IsWorker() bool { return t.worksFor != nil }
