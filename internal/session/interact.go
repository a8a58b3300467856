package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"marceau/internal/job"
	"marceau/internal/op"
	"marceau/internal/process"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Interact runs one entry typed at the prompt as the foreground job, until it
// finishes, Ctrl-C ends it or Ctrl-Z pauses it. It gives the entry's status or, if
// the shell is to exit, the status to exit with.
func (s *Session) Interact(source *syntax.Source) (status int, exit bool) {
	s.ListenForKeys()
	terminal := &op.Service[process.Supervisor](&s.services).Terminal
	modes := terminal.Modes()
	j, shell := job.New(s, source.Text, job.Foreground), &jobShell{Session: s, folders: s.folders}
	exited := make(chan struct{})
	go func() {
		var status int
		_ = s.do(j.Context(), &j.Control, shell, func(t *value.Thread) error {
			var err error
			status, err = s.jobStatus(t, func() (int, error) { return s.Source(t, source) })
			if _, exit := errors.AsType[*op.Exit](err); exit {
				close(exited)
			}
			s.status = status
			return nil
		})
		j.Finish(status)
	}()
	interrupted := job.Of(s).Await(context.Background(), j)
	terminal.SetModes(modes)
	state, status := j.State()
	if state != job.Finished {
		status = job.StatusPaused
		s.turns.Take()
		shell.folders = s.folders.Private()
		s.turns.Give()
	}
	if interrupted || status == StatusInterrupted || status == job.StatusPaused {
		// The terminal has echoed ^C or ^Z.
		_, _ = fmt.Fprintln(s.stderr)
	}
	s.AnnounceJobs()
	select {
	case <-exited:
		return status, true
	default:
		return status, false
	}
}

// AnnounceJobs shows the jobs that have paused or finished since the last prompt.
func (s *Session) AnnounceJobs() {
	for _, line := range job.Of(s).News() {
		_, _ = fmt.Fprintln(s.stderr, line)
	}
}

// keyListener passes the signals that keys make to the foreground job.
type keyListener struct{ signals chan os.Signal }

// ListenForKeys makes the session interactive: from now until it is closed, Ctrl-C,
// Ctrl-\ and Ctrl-Z reach the foreground job, and never the shell itself.
func (s *Session) ListenForKeys() {
	listener := op.Service[keyListener](&s.services)
	if s.interactive.Swap(true) {
		return
	}
	listener.signals = make(chan os.Signal, 4)
	signal.Notify(listener.signals, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTSTP)
	jobs := job.Of(s)
	go func() {
		for caught := range listener.signals {
			switch j := jobs.Foreground(); {
			case j == nil:
			case caught == syscall.SIGTSTP:
				j.Stopped()
			default:
				j.Interrupted()
				go s.hurry(j)
			}
		}
	}()
}

func (l *keyListener) Close() error {
	signal.Stop(l.signals)
	close(l.signals)
	return nil
}

// hurry frees an interrupted job from arithmetic that cannot look for interrupts.
func (s *Session) hurry(j *job.Job) {
	for state, _ := j.State(); state == job.Foreground; state, _ = j.State() {
		if s.turns.HeldBy(&j.Control) {
			value.AbandonArithmetic()
		}
		time.Sleep(10 * time.Millisecond)
	}
}
