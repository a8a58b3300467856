package value

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// switchInterval is how long a goroutine waits for its lock before it asks for it.
const switchInterval = 2 * time.Millisecond

// InterpreterLock is the lock under which goroutines that can reach the same mutable
// values take turns, as Python's threads do. The holder gives way when it
// waits, and at a Poll once another has waited for switchInterval.
type InterpreterLock struct {
	token   chan struct{}
	wanted  atomic.Int32
	holder  atomic.Pointer[Control]
	epoch   atomic.Uint64
	readers []*func()
	// extraDepth is what sys.setrecursionlimit has added to MaxCallDepth.
	extraDepth atomic.Int32
	// mutations belongs to the holder.
	mutations uint64
	changes   uint64
}

// NewInterpreterLock makes a lock that nobody holds.
func NewInterpreterLock() *InterpreterLock { return &InterpreterLock{token: make(chan struct{}, 1)} }

// Acquire waits for the lock.
func (l *InterpreterLock) Acquire() {
	select {
	case l.token <- struct{}{}:
		return
	default:
	}
	select {
	case l.token <- struct{}{}:
	case <-time.After(switchInterval):
		l.wanted.Add(1)
		l.token <- struct{}{}
		l.wanted.Add(-1)
	}
}

// Release gives up the lock.
func (l *InterpreterLock) Release() {
	l.endEpoch()
	<-l.token
}

// Epoch changes whenever the shell may have changed a file: at each effect on
// the world, and at each wait.
func (l *InterpreterLock) Epoch() uint64 {
	if epoch := l.epoch.Load(); epoch&epochSeen != 0 {
		return epoch
	}
	return l.epoch.Or(epochSeen) | epochSeen
}

// epochSeen marks an epoch that somebody has asked for. Only such a one has to end, which
// spares a loop of effects an atomic write for each.
const epochSeen = 1

func (l *InterpreterLock) endEpoch() {
	if l.epoch.Load()&epochSeen != 0 {
		l.epoch.Add(1)
	}
}

// Mutations counts the ValueEffects so far. The caller holds the lock, or is a worker.
func (l *InterpreterLock) Mutations() uint64 { return l.mutations }

// HeldBy says whether a thread of some job was the latest to take the lock.
func (l *InterpreterLock) HeldBy(job *Control) bool { return l.holder.Load() == job }

// BeforeChange arranges for notify to be called once, by the holder of the
// lock, just before any value or variable next changes. This is what lets
// workers read values without the lock: notify stops them and waits. The
// caller holds the lock, both now and when it calls cancel.
func (l *InterpreterLock) BeforeChange(notify func()) (cancel func()) {
	l.readers = append(l.readers, &notify)
	return func() {
		l.readers = slices.DeleteFunc(l.readers, func(other *func()) bool { return other == &notify })
	}
}

// Changing must be called, with the lock held, before a value or a variable changes.
func (l *InterpreterLock) Changing() {
	for len(l.readers) > 0 {
		last := len(l.readers) - 1
		notify := *l.readers[last]
		l.readers = l.readers[:last]
		notify()
	}
	l.changes++
}

// Changes counts the calls of Changing. The caller holds the lock, or is a worker.
func (l *InterpreterLock) Changes() uint64 { return l.changes }

// Control pauses and resumes all the threads of one job, from any goroutine.
type Control struct {
	// alert makes Poll look closely.
	alert   atomic.Int32
	starved atomic.Bool // See WatchMemory.
	mutex   sync.Mutex
	resumed chan struct{} // Open while paused; otherwise nil.
}

// Pause makes the job's threads wait at their next Poll.
func (c *Control) Pause() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.resumed == nil {
		c.resumed = make(chan struct{})
		c.alert.Add(1)
	}
}

// Resume ends a pause.
func (c *Control) Resume() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.resumed != nil {
		close(c.resumed)
		c.resumed = nil
		c.alert.Add(-1)
	}
}

func (c *Control) paused() <-chan struct{} {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.resumed
}

// everIsolated is set, by the holder of a lock, before the first thread that has another lock runs.
var everIsolated atomic.Bool

// ModuleMutex guards the state of a module, which threads from Isolated share. Until there has
// been such a thread the interpreter lock is enough, and so it costs almost nothing.
type ModuleMutex struct {
	mutex sync.Mutex
	held  bool
}

// IsShared says whether a thread may use the module without the caller's interpreter lock.
func (*ModuleMutex) IsShared() bool { return everIsolated.Load() }

// Lock waits for the mutex. The caller holds its interpreter lock until Unlock.
func (m *ModuleMutex) Lock() {
	if m.IsShared() {
		m.mutex.Lock()
		m.held = true
	}
}

// Unlock gives it up.
func (m *ModuleMutex) Unlock() {
	if m.held {
		m.held = false
		m.mutex.Unlock()
	}
}
