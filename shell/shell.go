// Package shell embeds marceau in a Go program.
//
// A [Session] is one shell, with its own variables, current folder, environment
// and output. Sessions share nothing, so they run in parallel. Within one, a
// script or a pipeline runs at a time; while it does, other goroutines, a
// [Function] and the body of a loop over [Session.Rows] may call Set and Get.
//
// # Importing
//
// The module's path is the bare name marceau, which go get cannot fetch. Keep a
// copy of the source, point your module at it, and import "marceau/shell":
//
//	go mod edit -require=marceau@v0.0.0 -replace=marceau=../marceau
//	go mod tidy
//
// # Values
//
// Values are copied in and out. A Go value may be nil, a bool, any integer or
// float type, a *big.Int, a string, a []byte, a [time.Time], a [time.Duration], a
// slice or array (which becomes a list), or a map (a dict; with string keys, a
// record). Shell values come back as:
//
//	None                              nil
//	bool, float, str                  bool, float64, string
//	int                               int, or *big.Int if no int can hold it
//	bytes                             []byte
//	tuple, list, set                  []any
//	named tuple, dict of string keys  map[string]any
//	datetime, timedelta               time.Time, time.Duration
//	anything else                     Opaque
package shell

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"marceau/internal/session"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Options is how a session starts. The zero value is a session in the process's
// folder and environment that has no input, and whose output is discarded.
type Options struct {
	Stdin io.Reader
	// Stdout gets the rows that commands print, and Stderr their errors.
	Stdout, Stderr io.Writer
	// Dir is the first current folder.
	Dir string
	// Env is the environment, as NAME=value. If nil, it is a copy of the process's.
	Env []string
	// Args is ARGV.
	Args []string
	// StopOnError ends a script at its first failing command.
	StopOnError bool
}

// Session is one shell.
type Session struct{ core *session.Session }

// New makes a session, which must be closed.
func New(options Options) (*Session, error) {
	dir, err := realFolder(cmp.Or(options.Dir, "."))
	if err != nil {
		return nil, err
	}
	if options.Env == nil {
		options.Env = os.Environ()
	}
	return &Session{session.New(session.Config{
		Stdin:  cmp.Or[io.Reader](options.Stdin, strings.NewReader("")),
		Stdout: cmp.Or(options.Stdout, io.Discard), Stderr: cmp.Or(options.Stderr, io.Discard),
		Dir: dir, Environ: options.Env, Args: options.Args, StopOnError: options.StopOnError,
	})}, nil
}

func realFolder(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path + "/."); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Close ends the session's background jobs and releases what it holds.
func (s *Session) Close() error { return s.core.Close() }

// Set assigns a variable.
func (s *Session) Set(name string, v any) error {
	return s.core.Do(context.Background(), nil, func(*value.Thread) error {
		return s.core.SetVariable(name, s.fromGo(v, value.Nesting{}))
	})
}

// Get gives the value of a variable.
func (s *Session) Get(name string) (v any, err error) {
	err = s.core.Do(context.Background(), nil, func(t *value.Thread) error {
		held, ok := s.core.Variable(name)
		if !ok {
			return fmt.Errorf("there is no variable named %s", name)
		}
		v = s.toGo(t, held, value.Nesting{})
		return nil
	})
	return v, err
}

// StatusError is the failure of a script or a program: an exit status other than 0.
type StatusError struct{ Status int }

func (e *StatusError) Error() string { return fmt.Sprintf("exit status %d", e.Status) }

// Run runs a script. Its rows go to Stdout and its messages to Stderr. The error
// is the context's if that ended the script, and otherwise a [*StatusError].
func (s *Session) Run(ctx context.Context, script string) error {
	status := s.core.RunScript(ctx, &syntax.Source{Name: "<script>", Text: script})
	switch {
	case status == 0:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return &StatusError{status}
}
