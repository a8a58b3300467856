// Package kernel is tier 2: it specialises a hot function, for the types that it
// meets, into Go closures over unboxed values.
//
// A kernel only speculates. It has no effect, and on anything that it did not
// expect (an error, an overflow, another type, a side effect) it gives up, and
// tier 1 runs that call instead. So a kernel need only be right when it succeeds.
//
// Small functions that make closures are marked go:noinline, here and in package
// vector, because Go inlines nothing into a closure whose maker was inlined.
package kernel

import (
	"errors"

	"marceau/internal/eval/engine"
	"marceau/internal/value"
)

// runtime is what the closures of one compilation share. One goroutine uses it at a time.
type runtime struct {
	thread *value.Thread
	fuel   int // Iterations until the next poll.
	depth  int // How deep tier 1 would be in calls.
	guards []guard
	arenas []interface{ reset() }
	savers []saver
	texts  texts
	_      [cacheLine]byte
}

// pollEvery is how many iterations of any loops pass between polls.
const pollEvery = 2048

func (r *runtime) spend(iterations int) {
	r.fuel -= iterations
	if r.fuel < 0 {
		r.poll()
	}
}

func (r *runtime) poll() {
	r.fuel = pollEvery
	r.thread.Poll()
	// Another job may have had a turn, and this loop may be waiting for what it assigned.
	if r.isStale() {
		giveUp()
	}
}

func (r *runtime) isStale() bool {
	for _, g := range r.guards {
		if g.cell.Version() != g.stamp {
			return true
		}
	}
	return false
}

func (r *runtime) resetArenas() {
	for _, a := range r.arenas {
		a.reset()
	}
}

var errGaveUp = &value.Interrupt{Cause: errors.New("the kernel gave up")}

// giveUp leaves this call to tier 1.
func giveUp() { panic(errGaveUp) }

// guard is a variable whose value a kernel takes as a constant.
type guard struct {
	cell  *engine.Cell
	stamp int
}

// Limits on how much compiling one function may cost.
const (
	maxCompilations = 200
	// A kernel is dropped once more than one call in failureRatio has failed, and
	// more than tolerableFailures in all.
	tolerableFailures = 50
	failureRatio      = 3
)

// program is a kernel with what it has learned, compiled again as it learns more.
type program[Entry any] struct {
	build   func(c *compiler) Entry
	entry   Entry
	run     *runtime
	depth   int
	lessons lessons

	compilations             int
	calls, failures, columns int
	// refusal says why there is no kernel, once that is so.
	refusal string
}

// ready compiles if need be, and says whether there is a kernel to run.
func (p *program[Entry]) ready() bool {
	if p.refusal != "" {
		return false
	}
	stale := p.run == nil || p.lessons.fresh || p.run.isStale()
	for stale && p.refusal == "" {
		stale = !p.compile()
	}
	return p.refusal == ""
}

func (p *program[Entry]) compile() (done bool) {
	p.compilations++
	if p.compilations > maxCompilations {
		p.refusal = "its types or its variables keep changing"
		return false
	}
	p.lessons.fresh = false
	c := &compiler{run: &runtime{}, lessons: &p.lessons}
	err := value.Try(func() { p.entry = p.build(c) })
	if refused, ok := errors.AsType[refusal](err); ok {
		p.refusal = string(refused)
	} else if err != nil && !p.lessons.fresh {
		p.refusal = "compiling it failed: " + err.Error()
	}
	p.run, p.depth = c.run, c.deepest
	return err == nil && !p.lessons.fresh
}

// attempt runs work, which calls the entry, and says whether it ran to its end.
// If not, but the kernel has learned something, it is worth trying again.
func (p *program[Entry]) attempt(t *value.Thread, work func()) (ok, retry bool) {
	r := p.run
	r.thread, r.depth = t, t.Depth()+p.depth
	if r.depth > min(t.DepthLimit(), value.MaxCallDepth) {
		return false, false
	}
	err := t.Speculate(work)
	if err == nil {
		return true, false
	}
	for _, s := range r.savers {
		s.forget()
	}
	if raised, ok := errors.AsType[*value.Exception](err); ok && raised.Class == value.RecursionError {
		// If every level ran its call again, a runaway recursion would take for ever.
		p.refusal = "its calls go too deep"
		if t.Speculating() {
			panic(raised)
		}
		return false, false
	}
	if p.lessons.fresh {
		return false, p.ready()
	}
	p.failures++
	if p.failures > tolerableFailures && p.failures*failureRatio > p.calls {
		p.refusal = "too many of its calls fail"
		if errors.Is(err, value.ErrSideEffect) {
			p.refusal = "it has side effects"
		}
	}
	return false, false
}
