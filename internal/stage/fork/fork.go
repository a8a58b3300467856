// Package fork runs a pipeline several times at once, each time in a session of
// its own with copies of the variables that the pipeline can reach.
package fork

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/reach"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

const (
	// maxRunning is how many branches run at once, those of nested forks included.
	maxRunning = 256
	// maxCopied is about how many values the running branches may have copies of.
	maxCopied  = 1 << 24
	maxNesting = 16
	// rowsInFlight is how far the branches may get ahead of the next stage.
	rowsInFlight = 1024
)

// allowance is what a session that is a branch has left for forks of its own.
type allowance struct{ nesting, running int }

// message is a row from a branch, or the error that ended one.
type message struct {
	row stream.Row
	// bound is set if the row holds functions that still see the branch's globals.
	bound bool
	err   error
}

// fork is one run of the operator. Its branches only read it.
type fork struct {
	call   *op.Call
	thread *value.Thread
	// origin keeps the folder and the environment as they were at the start.
	origin   op.Shell
	snapshot *reach.Snapshot
	left     allowance
	messages chan message
}

// Run runs p count times, and emits the rows of all the runs. Each gets one of
// the items as its argument, or its number if there are none.
func Run(c *op.Call, p *engine.Pipeline, count int, items []any) error {
	given := op.Service[allowance](c.Shell.Services())
	if given.nesting >= maxNesting {
		return value.RecursionError.New("forks are nested over %d deep", maxNesting)
	}
	snapshot := reach.Capture(c.Thread, c.Shell.Globals(), append([]any{p}, items...)...)
	allowed := cmp.Or(given.running, maxRunning)
	running := min(count, allowed, max(maxCopied/(snapshot.Size-len(items)), runtime.GOMAXPROCS(0)))
	thread, cancel := c.Thread.Cancellable()
	defer thread.Finish()
	f := &fork{
		call: c, thread: thread, origin: c.Shell.Fork(value.NewInterpreterLock()), snapshot: snapshot,
		left: allowance{given.nesting + 1, allowed / running}, messages: make(chan message, rowsInFlight),
	}
	go f.runBranches(count, running)
	defer func() {
		cancel(nil)
		c.Thread.Wait(func() {
			for open := true; open; {
				_, open = <-f.messages
			}
		})
	}()
	return f.emit()
}

// runBranches closes the channel once the last branch has ended.
func (f *fork) runBranches(count, running int) {
	var started atomic.Int64
	var runners sync.WaitGroup
	for range running {
		runners.Go(func() {
			for i := int(started.Add(1) - 1); i < count && f.thread.Interrupted() == nil; i = int(started.Add(1) - 1) {
				if err := f.runBranch(i); err != nil {
					f.messages <- message{err: err}
					return
				}
			}
		})
	}
	runners.Wait()
	close(f.messages)
}

// emit passes rows on until the branches end, one fails, or the next stage stops.
func (f *fork) emit() error {
	t := f.call.Thread
	copier := reach.NewCopier(t, f.call.Shell.Globals())
	for {
		m, open := f.receive()
		if err := cmp.Or(t.Check(), m.err); err != nil || !open {
			return cmp.Or(t.Interrupted(), err)
		}
		if m.bound {
			copier.Reset()
			m.row.Value = copier.Copy(m.row.Value)
		}
		if err := f.call.Emit(m.row); err != nil {
			return err
		}
	}
}

// receive need not watch for an interrupt, since that ends the branches.
func (f *fork) receive() (m message, open bool) {
	select {
	case m, open = <-f.messages:
	default:
		f.call.Thread.Wait(func() { m, open = <-f.messages })
	}
	return m, open
}
