package session

import (
	"context"
	"errors"
	"fmt"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
	"marceau/internal/syntax"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// Interact runs one entry typed at the prompt as the foreground job, until it
// finishes, Ctrl-C ends it or Ctrl-Z pauses it. It gives the entry's status or, if
// the shell is to exit, the status to exit with. ListenForSignals must come first.
func (s *Session) Interact(source *syntax.Source) (status int, exit bool) {
	return s.Foreground(source.Text, func(t *value.Thread) (int, error) { return s.Source(t, source) })
}

// Foreground is Interact for any work. Text is what a listing of jobs calls it.
func (s *Session) Foreground(text string, work func(t *value.Thread) (status int, err error)) (status int, exit bool) {
	terminal := &op.Service[process.Supervisor](&s.services).Terminal
	modes := terminal.Modes()
	j, shell := job.New(s, text, job.Foreground), &jobShell{Session: s, folders: s.folders}
	exited := make(chan struct{})
	go func() {
		var status int
		_ = s.do(j.Context(), &j.Control, shell, func(t *value.Thread) error {
			var err error
			status, err = s.jobStatus(t, func() (int, error) { return work(t) })
			if _, exit := errors.AsType[*value.Exit](err); exit {
				close(exited)
			}
			s.status = status
			return nil
		})
		j.Finish(status)
	}()
	job.Of(s).Await(context.Background(), j)
	terminal.SetModes(modes)
	state, status := j.State()
	if state != job.Finished {
		status = job.StatusPaused
		s.lock.Acquire()
		shell.folders = s.folders.Private()
		s.lock.Release()
	}
	if status == StatusInterrupted || status == job.StatusPaused {
		_, _ = fmt.Fprintln(s.stderr) // The terminal has echoed ^C or ^Z.
	}
	if ending := op.Service[listener](&s.services).ending.Load(); ending != 0 {
		return 128 + int(ending), true
	}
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
