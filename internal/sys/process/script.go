package process

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// WithScriptFamily gives a context a family, unless it has one. There is no prompt
// to return to, so Ctrl-C and Ctrl-Z go on to our own process group, as they would
// have if we had kept the terminal.
func WithScriptFamily(ctx context.Context, s *Supervisor, interrupt func()) context.Context {
	if FamilyOf(ctx) != nil {
		return ctx
	}
	owner := &script{interrupt: interrupt}
	owner.family = s.NewFamily(owner)
	return WithFamily(ctx, owner.family)
}

type script struct {
	family    *Family
	interrupt func()
}

func (s *script) Interrupted() {
	s.interrupt()
	_ = syscall.Kill(0, syscall.SIGINT)
}

// stopTime is how long we wait to be stopped. The system will not stop a group
// that has no shell to continue it.
const stopTime = 100 * time.Millisecond

func (s *script) Stopped() {
	s.family.Pause()
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(stopTime):
	}
	s.family.Resume(true)
}
