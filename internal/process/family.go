package process

import (
	"context"
	"os"
	"slices"
	"sync"
	"syscall"
)

// Supervisor is what the families of one session share. Its zero value is ready.
type Supervisor struct {
	Terminal Terminal
	endings  sync.WaitGroup
}

// Close waits until every process group that was ended is gone.
func (s *Supervisor) Close() error {
	s.endings.Wait()
	return s.Terminal.close()
}

// Owner is the job that a family belongs to. Keys reach only the program that has
// the terminal, so what happens to that one is news for the whole job.
type Owner interface {
	// Interrupted says that Ctrl-C killed a program.
	Interrupted()
	// Stopped says that Ctrl-Z stopped a program, or that one wants a terminal
	// that it cannot have.
	Stopped()
}

// Family is the running programs of one job. It is safe for concurrent use.
type Family struct {
	supervisor *Supervisor
	owner      Owner

	mutex    sync.Mutex
	children []*Child
	latest   int
	// claimants are the children that use the terminal. While lent is set, the last has it.
	claimants []*Child
	lent      bool
	// modes is the terminal's modes for whoever lacks it: ours while it is lent,
	// and the programs' during a pause.
	modes      *Modes
	background bool
	paused     bool
}

// NewFamily makes a family, in the foreground.
func (s *Supervisor) NewFamily(owner Owner) *Family { return &Family{supervisor: s, owner: owner} }

type familyKey struct{}

// WithFamily gives a context whose programs belong to f.
func WithFamily(ctx context.Context, f *Family) context.Context {
	return context.WithValue(ctx, familyKey{}, f)
}

// FamilyOf gives the family of a job's context.
func FamilyOf(ctx context.Context) *Family {
	f, _ := ctx.Value(familyKey{}).(*Family)
	return f
}

// Start starts a program.
func (f *Family) Start(spec Spec) (*Child, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var terminal *os.File
	if spec.WantsTerminal && f.lend() {
		terminal = f.supervisor.Terminal.file()
	}
	pid, err := spawn(spec, terminal)
	if err != nil {
		f.passTerminal()
		return nil, err
	}
	child := &Child{pid: pid, family: f, done: make(chan struct{})}
	f.children, f.latest = append(f.children, child), pid
	if spec.WantsTerminal && (terminal != nil || !f.lent) {
		f.claimants = append(f.claimants, child)
	}
	if f.paused {
		_ = child.signal(syscall.SIGTSTP)
	}
	go child.watch()
	return child, nil
}

// Leader gives the process id of the oldest running program, else of the latest to
// have run, else 0.
func (f *Family) Leader() int {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.children) == 0 {
		return f.latest
	}
	return f.children[0].pid
}

// LeavesTerminalFree says whether the job is in the foreground, and has no program
// that might write to the terminal.
func (f *Family) LeavesTerminalFree() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return !f.background && !f.paused && len(f.children) == 0
}

// Pause stops the programs, and takes the terminal back in the modes it had.
func (f *Family) Pause() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.paused = true
	f.signalAll(syscall.SIGTSTP)
	if f.lent {
		terminal := &f.supervisor.Terminal
		terminal.giveTo(syscall.Getpgrp())
		ours := f.modes
		f.modes, f.lent = terminal.Modes(), false
		terminal.SetModes(ours)
	}
}

// Resume continues the programs. Only in the foreground may they have the terminal.
func (f *Family) Resume(foreground bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.paused, f.background = false, !foreground
	if theirs := f.modes; len(f.claimants) > 0 && !f.lent && f.lend() {
		f.supervisor.Terminal.SetModes(theirs)
		f.passTerminal()
	}
	f.signalAll(syscall.SIGCONT)
}

func (f *Family) signalAll(signal syscall.Signal) {
	for _, child := range f.children {
		_ = child.signal(signal)
	}
}

// lend says whether a child may have the terminal, and if so prepares for that.
func (f *Family) lend() bool {
	if terminal := &f.supervisor.Terminal; !f.lent && !f.background && !f.paused && terminal.isOurs() {
		f.lent, f.modes = true, terminal.Modes()
	}
	return f.lent
}

// passTerminal gives a lent terminal to the latest claimant, or else back to us.
func (f *Family) passTerminal() {
	switch {
	case !f.lent:
	case len(f.claimants) > 0:
		f.supervisor.Terminal.giveTo(f.claimants[len(f.claimants)-1].pid)
	default:
		f.supervisor.Terminal.giveTo(syscall.Getpgrp())
		f.lent, f.modes = false, nil
	}
}

func (f *Family) holds(c *Child) bool { return f.lent && f.claimants[len(f.claimants)-1] == c }

func without(children []*Child, c *Child) []*Child {
	return slices.DeleteFunc(children, func(other *Child) bool { return other == c })
}

func (f *Family) childStopped(c *Child, signal syscall.Signal) {
	if f.stopsJob(c, signal) {
		f.owner.Stopped()
	}
}

// stopsJob continues a child that only stopped for want of the terminal, if it can
// have it. Otherwise it says whether the whole job should stop.
func (f *Family) stopsJob(c *Child, signal syscall.Signal) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if signal != syscall.SIGTTIN && signal != syscall.SIGTTOU {
		return f.holds(c)
	}
	f.claimants = append(without(f.claimants, c), c)
	if !f.lend() {
		return !f.paused && !c.ended.Load()
	}
	f.passTerminal()
	_ = c.signal(syscall.SIGCONT)
	return false
}

func (f *Family) childExited(c *Child, state syscall.WaitStatus) {
	f.mutex.Lock()
	held, ours := f.holds(c), f.modes
	f.children, f.claimants = without(f.children, c), without(f.claimants, c)
	if held {
		f.passTerminal()
	}
	if held && !f.lent && state.Signaled() {
		f.supervisor.Terminal.Repair(ours)
	}
	f.mutex.Unlock()
	if held && state.Signaled() && state.Signal() == syscall.SIGINT {
		f.owner.Interrupted()
	}
}
