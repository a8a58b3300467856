package process

import (
	"slices"
	"syscall"
	"time"
)

// killDelay is how long a process has between SIGTERM and SIGKILL.
const killDelay = 200 * time.Millisecond

// group is a process group. Each program has its own, so that it can be ended with
// all that it started, except that programs which have the terminal at the same time
// must share one. The family's mutex guards it.
type group struct {
	id      int
	running []*Child
	// doomed is set once a member has been ended. The rest of the group follows
	// when no other member is left to spare.
	doomed bool
}

func (g *group) signal(signal syscall.Signal) { _ = syscall.Kill(-g.id, signal) }

func (g *group) resume() {
	for _, member := range g.running {
		member.stopped = false
	}
	g.signal(syscall.SIGCONT)
}

// isStopped waits for every member, since one may still be tidying the screen.
func (g *group) isStopped() bool {
	return len(g.running) > 0 && !slices.ContainsFunc(g.running, func(c *Child) bool { return !c.stopped })
}

func (g *group) hasSurvivors() bool {
	return slices.ContainsFunc(g.running, func(c *Child) bool { return !c.ended })
}

// terminate ends a process or, for a negative id, a group, without waiting.
func (s *Supervisor) terminate(id int) {
	if syscall.Kill(id, syscall.SIGTERM) != nil {
		return
	}
	_ = syscall.Kill(id, syscall.SIGCONT)
	s.endings.Go(func() {
		for deadline := time.Now().Add(killDelay); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if syscall.Kill(id, 0) != nil {
				return
			}
		}
		_ = syscall.Kill(id, syscall.SIGKILL)
	})
}
