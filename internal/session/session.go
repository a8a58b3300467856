// Package session is one shell: its variables, folder, environment and output,
// and the running of commands and scripts. Package shell is its public face.
package session

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/pipeline"
	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
	"marceau/internal/stream"
	"marceau/internal/sys/process"
	"marceau/internal/types/color"
	"marceau/internal/value"
	"marceau/ops"
)

// Config is what a session starts from. Every field is needed.
type Config struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Dir            string
	Environ        []string
	// Args is ARGV: the script's path, then its arguments.
	Args []string
	// StopOnError ends a script at its first failure.
	StopOnError bool
	// Explain makes each command say how its stages ran.
	Explain bool
}

// Session is one shell. Its fields belong to whoever holds the lock.
type Session struct {
	config    Config
	lock      *value.InterpreterLock
	globals   *engine.Globals
	library   *library
	operators *op.Table
	services  op.Services
	stdin     io.Reader
	output    *stream.Output
	stderr    *errorOutput
	progress  *job.ProgressLine
	environ   *process.Environ
	folders   *op.Folders
	scheme    *color.Scheme
	// status is that of the last failure, or 0.
	status int
	// excused is the status of the last chain, if that failed to the left of && or ||.
	excused int
	// lastStatus is what status() gives outside background jobs.
	lastStatus int
	// interactive is set once there is a prompt.
	interactive atomic.Bool
}

// kernelsVariable, set to "off", leaves every expression to tier 1. Set to "closures", it makes no machine code.
const kernelsVariable = "MARCEAU_KERNELS"

// New makes a session. It must be closed.
func New(config Config) *Session { return newSession(config, value.NewInterpreterLock()) }

func newSession(config Config, lock *value.InterpreterLock) *Session {
	s := &Session{
		config:    config,
		lock:      lock,
		operators: ops.Table(),
		stdin:     config.Stdin,
		environ:   process.NewEnviron(config.Environ),
	}
	s.progress = job.NewProgressLine(config.Stderr, s.environ.Get("TERM"))
	s.output = stream.NewOutput(s.progress.Guard(config.Stdout))
	s.stderr = &errorOutput{target: s.progress.Guard(config.Stderr), stdout: s.output, progress: s.progress}
	s.library = newLibrary(s)
	s.globals = engine.NewGlobals(s.library, s.lock)
	if s.environ.Get(kernelsVariable) != "off" {
		s.globals.Specialise = kernel.Specialise
		s.globals.MachineCode = s.environ.Get(kernelsVariable) != "closures"
	}
	s.folders = op.NewFolders(config.Dir, s.globals, s.environ)
	s.scheme = color.Of(s)
	return s
}

// Close ends the jobs, and releases what the session holds.
func (s *Session) Close() error {
	return s.Do(context.Background(), nil, func(t *value.Thread) error {
		job.Of(s).KillAll(t)
		if err := s.runDeferred(t, nil); err != nil {
			s.exitStatus(err)
		}
		return errors.Join(s.services.Close(), s.output.Flush())
	})
}

// Do runs work as one job, holding the lock. Control, unless nil, can pause it.
func (s *Session) Do(ctx context.Context, control *value.Control, work func(t *value.Thread) error) error {
	return s.do(ctx, control, s, work)
}

func (s *Session) do(ctx context.Context, control *value.Control, host value.Host,
	work func(t *value.Thread) error) error {
	if control == nil {
		control = &value.Control{}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ctx = process.WithScriptFamily(ctx, op.Service[process.Supervisor](&s.services), cancel)
	t := value.NewThread(ctx, host, s.lock, control)
	t.LastStatus = &s.lastStatus
	t.Runner = pipeline.Context{Shell: s.shellOf(t), Command: &op.Command{Report: s.Report}}.Runner()
	t.AcquireLock()
	defer s.lock.Release()
	var err error
	if raised := t.Try(func() { err = work(t) }); raised != nil {
		return raised
	}
	return err
}

// Globals implements op.Shell.
func (s *Session) Globals() *engine.Globals { return s.globals }

// Operators implements op.Shell.
func (s *Session) Operators() *op.Table { return s.operators }

// Output implements op.Shell.
func (s *Session) Output() *stream.Output { return s.output }

// Services implements op.Shell.
func (s *Session) Services() *op.Services { return &s.services }

// Folders implements op.Shell.
func (s *Session) Folders() *op.Folders { return s.folders }
