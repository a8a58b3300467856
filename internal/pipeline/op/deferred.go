package op

import (
	"context"
	"slices"
	"sync"

	"marceau/internal/eval/engine"
)

// Cleanup is the session's service for defer.
type Cleanup struct {
	// Script holds what was deferred outside any called block.
	Script engine.Deferred

	mutex   sync.Mutex
	running []*context.CancelFunc
}

// CleanupOf gives a session's service.
func CleanupOf(shell Shell) *Cleanup { return Service[Cleanup](shell.Services()) }

// Begin gives a context for a deferred block that runs after an interrupt, and the way to say that it is over.
func (c *Cleanup) Begin(interrupted context.Context) (ctx context.Context, end func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupted))
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.running = append(c.running, &cancel)
	return ctx, func() {
		cancel()
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.running = slices.DeleteFunc(c.running, func(other *context.CancelFunc) bool { return other == &cancel })
	}
}

// Busy says whether such a block is running. Any goroutine may ask.
func (c *Cleanup) Busy() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return len(c.running) > 0
}

// Interrupt ends those that are running, from any goroutine.
func (c *Cleanup) Interrupt() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, cancel := range c.running {
		(*cancel)()
	}
}
