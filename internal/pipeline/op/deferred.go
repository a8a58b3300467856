package op

import (
	"context"
	"slices"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/sys/process"
)

// Cleanup is the session's service for defer.
type Cleanup struct {
	// Script holds what was deferred outside any called block.
	Script engine.Deferred

	mutex   sync.Mutex
	running []*cleaning
}

// cleaning is a deferred block that is running.
type cleaning struct {
	job    *process.Family
	cancel context.CancelFunc
}

// CleanupOf gives a session's service.
func CleanupOf(shell Shell) *Cleanup { return Service[Cleanup](shell.Services()) }

// Begin gives a context for a deferred block, which outlasts that of its job, and the way to say that it is over.
func (c *Cleanup) Begin(job context.Context) (ctx context.Context, end func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(job))
	begun := &cleaning{process.FamilyOf(job), cancel}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.running = append(c.running, begun)
	return ctx, func() {
		cancel()
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.running = slices.DeleteFunc(c.running, func(other *cleaning) bool { return other == begun })
	}
}

// Busy says whether a deferred block is running. Any goroutine may ask.
func (c *Cleanup) Busy() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return len(c.running) > 0
}

// Interrupt ends those that are running in one job or, for nil, in all. Any goroutine may call it.
func (c *Cleanup) Interrupt(job *process.Family) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, running := range c.running {
		if job == nil || running.job == job {
			running.cancel()
		}
	}
}
