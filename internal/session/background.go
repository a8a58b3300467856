package session

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// jobShell is the session as one job sees it. A job that is left to run beside
// other commands keeps the folder that it had, so that cd cannot misplace its files.
type jobShell struct {
	*Session
	folders *op.Folders
	// noInput, if set, is the null device: a job started with & takes no input
	// that is meant for other commands.
	noInput *os.File
}

func (s *jobShell) Dir() string             { return s.folders.Current() }
func (s *jobShell) Chdir(path string) error { return s.folders.Change(path) }
func (s *jobShell) Folders() *op.Folders    { return s.folders }

func (s *jobShell) Stdin() io.Reader {
	if s.noInput != nil {
		return strings.NewReader("")
	}
	return s.Session.Stdin()
}

// StdinFile gives a program the prompt's terminal even in the background, since
// reading it only pauses the job until fg.
func (s *jobShell) StdinFile() (*os.File, error) {
	file, _ := s.stdin.(*os.File)
	if s.noInput == nil || s.interactive.Load() && term.IsTerminal(int(file.Fd())) {
		return s.Session.StdinFile()
	}
	return s.noInput, nil
}

func (s *jobShell) Fork(lock *value.InterpreterLock) op.Shell { return s.fork(lock, s) }

// shellOf gives the session as a thread's job sees it.
func (s *Session) shellOf(t *value.Thread) op.Shell {
	if shell, ok := t.Host.(op.Shell); ok {
		return shell
	}
	return s
}

// startBackground starts a chain as a job. The job has the lock first, so that its
// first command sees the variables as they are now.
func (s *Session) startBackground(t *value.Thread, chain *syntax.Chain) error {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	shell := &jobShell{Session: s, folders: s.shellOf(t).Folders().Private(), noInput: null}
	j, started := job.New(s, chain.Text(), job.Background), make(chan struct{})
	go func() {
		defer null.Close()
		_ = s.do(j.Context(), &j.Control, shell, func(t *value.Thread) error {
			close(started)
			t.LastStatus = new(int)
			status, _ := s.jobStatus(t, func() (int, error) {
				outcome, err := s.RunChain(t, chain)
				return outcome.Status, err
			})
			if status != 0 && !s.interactive.Load() && t.Interrupted() == nil {
				s.status = status
			}
			j.Finish(status)
			return nil
		})
	}()
	t.Wait(func() { <-started })
	if s.interactive.Load() {
		_, _ = fmt.Fprintln(s.stderr, j)
	}
	return nil
}

// jobStatus does a job's work, and gives its status and what cut it short, if anything.
func (s *Session) jobStatus(t *value.Thread, work func() (int, error)) (status int, err error) {
	if raised := t.Try(func() { status, err = work() }); raised != nil {
		err = raised
	}
	if err != nil {
		status = s.exitStatus(err)
	}
	return status, err
}

// withJobs runs a script, and then waits for the jobs that it started. If the script
// is cut short, so are they.
func (s *Session) withJobs(ctx context.Context, script func(t *value.Thread) error) error {
	return s.Do(ctx, nil, func(t *value.Thread) error {
		if s.interactive.Load() {
			return script(t)
		}
		jobs := job.Of(s)
		defer jobs.KillAll(t)
		err := script(t)
		if err == nil {
			jobs.ReleaseLasting(t)
		}
		for j := jobs.Latest(); j != nil && err == nil; j = jobs.Latest() {
			_, err = jobs.Bring(t, j)
		}
		jobs.KillAll(t)
		return s.runDeferred(t, err)
	})
}
