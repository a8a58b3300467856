package session

import (
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// listener takes an interactive shell's signals. Catching them leaves programs
// their usual reactions, which ignoring them would not.
type listener struct {
	signals chan os.Signal
	// ending is the signal that asked the shell itself to end, if any.
	ending atomic.Int32
}

// ListenForSignals makes the session interactive. From now until it is closed, Ctrl-C,
// Ctrl-\ and Ctrl-Z reach only the foreground job, and SIGHUP and SIGTERM end that
// job and make Interact say to exit.
func (s *Session) ListenForSignals() {
	s.interactive.Store(true)
	l, jobs := op.Service[listener](&s.services), job.Of(s)
	cleanup := op.CleanupOf(s)
	l.signals = make(chan os.Signal, 8)
	signal.Notify(l.signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTSTP, syscall.SIGHUP, syscall.SIGTERM,
		syscall.SIGPIPE)
	go func() {
		for caught := range l.signals {
			if s.Ignores(caught) {
				_, _ = fmt.Fprintf(s.stderr, "%d is the shell itself; to end a job, use fg and then Ctrl-C\n",
					os.Getpid())
				continue
			}
			if caught == syscall.SIGHUP || caught == syscall.SIGTERM {
				l.ending.Store(int32(caught.(syscall.Signal)))
			}
			switch j := jobs.Foreground(); {
			case j == nil || caught == syscall.SIGPIPE:
			case caught == syscall.SIGTSTP:
				j.Stopped()
			case caught == syscall.SIGHUP:
				j.HangUp()
				go s.hurry(j)
			default:
				cleanup.Interrupt(process.FamilyOf(j.Context()))
				j.Interrupted()
				go s.hurry(j)
			}
		}
	}()
}

// Ignores says whether a signal was probably meant for a job that has no process of its own.
func (s *Session) Ignores(caught os.Signal) bool {
	return caught == syscall.SIGTERM && job.Of(s).ListsTheShell()
}

// IsEnding says whether a signal has asked the shell itself to end.
func (s *Session) IsEnding() bool { return op.Service[listener](&s.services).ending.Load() != 0 }

func (l *listener) Close() error {
	if l.signals != nil {
		signal.Stop(l.signals)
		close(l.signals)
	}
	return nil
}

// hurry frees an interrupted job from arithmetic, which cannot look for interrupts.
func (s *Session) hurry(j *job.Job) {
	for state, _ := j.State(); state == job.Foreground; state, _ = j.State() {
		if s.lock.HeldBy(&j.Control) {
			value.AbandonArithmetic()
		}
		time.Sleep(10 * time.Millisecond)
	}
}
