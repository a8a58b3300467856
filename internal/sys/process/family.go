package process

import (
	"cmp"
	"context"
	"errors"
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
	// claimants are the groups that use the terminal. While lent is set, the last has it.
	claimants []*group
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
	g, terminal := &group{}, (*os.File)(nil)
	if spec.WantsTerminal && f.lend() {
		terminal = f.supervisor.Terminal.file()
	}
	if spec.WantsTerminal && len(f.claimants) > 0 && !f.claimants[len(f.claimants)-1].doomed {
		g = f.claimants[len(f.claimants)-1]
	}
	pid, err := spawn(spec, g.id, terminal)
	if g.id != 0 && errors.Is(err, syscall.EPERM) { // The group has just ended.
		g = &group{}
		pid, err = spawn(spec, 0, terminal)
	}
	if err != nil {
		f.passTerminal()
		return nil, err
	}
	child := &Child{pid: pid, release: spec.Release, lasting: spec.Lasting, family: f, group: g,
		done: make(chan struct{})}
	f.children, f.latest = append(f.children, child), pid
	g.id, g.running = cmp.Or(g.id, pid), append(g.running, child)
	if spec.WantsTerminal {
		f.claimants = append(without(f.claimants, g), g)
	}
	if f.paused {
		g.signal(syscall.SIGTSTP)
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
	for _, child := range f.children {
		child.group.signal(syscall.SIGTSTP)
	}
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
	for _, child := range f.children {
		child.group.resume()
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
		f.supervisor.Terminal.giveTo(f.claimants[len(f.claimants)-1].id)
	default:
		f.supervisor.Terminal.giveTo(syscall.Getpgrp())
		f.lent, f.modes = false, nil
	}
}

func (f *Family) holds(g *group) bool { return f.lent && f.claimants[len(f.claimants)-1] == g }

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}

func (f *Family) childStopped(c *Child, signal syscall.Signal) {
	f.mutex.Lock()
	c.stopped = true
	stops := (f.holds(c.group) || f.background && !f.paused) && c.group.isStopped()
	if signal == syscall.SIGTTIN || signal == syscall.SIGTTOU {
		stops = !f.grantTerminal(c.group) && !f.paused && !c.ended
	}
	f.paused = f.paused || stops
	f.mutex.Unlock()
	if stops {
		f.owner.Stopped()
	}
}

// grantTerminal continues a group that stopped for want of the terminal, if it can have it.
func (f *Family) grantTerminal(g *group) bool {
	f.claimants = append(without(f.claimants, g), g)
	if f.paused || !f.lend() {
		return false
	}
	f.passTerminal()
	g.resume()
	return true
}

func (f *Family) childExited(c *Child, state syscall.WaitStatus) {
	f.mutex.Lock()
	g, held := c.group, f.holds(c.group)
	if !c.ended {
		c.status = exitStatus(state)
	}
	f.children, g.running = without(f.children, c), without(g.running, c)
	if g.doomed && !c.ended && !g.hasSurvivors() {
		f.supervisor.terminate(-g.id)
	}
	last, stopped := len(g.running) == 0, g.isStopped()
	if last {
		f.retire(g, state.Signaled())
	}
	f.mutex.Unlock()
	switch {
	case held && stopped:
		f.owner.Stopped()
	case held && last && state.Signaled() && state.Signal() == syscall.SIGINT:
		f.owner.Interrupted()
	}
}

// retire takes the terminal from a group whose programs have all exited.
func (f *Family) retire(g *group, killed bool) {
	held, ours := f.holds(g), f.modes
	f.claimants = without(f.claimants, g)
	if !held {
		return
	}
	f.passTerminal()
	if killed && !f.lent {
		f.supervisor.Terminal.Repair(ours)
	}
}
