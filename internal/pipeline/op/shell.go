package op

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Shell is the session, as an operator sees it.
type Shell interface {
	value.Host
	Globals() *engine.Globals
	Operators() *Table
	Folders() *Folders
	// StdinFile is the standard input as a file, for a program to inherit.
	StdinFile() (*os.File, error)
	// Output is the standard output.
	Output() *stream.Output
	// Services holds what operators keep for as long as the session lasts.
	Services() *Services
	// Source runs a script in the session, and gives its status.
	Source(t *value.Thread, source *syntax.Source) (status int, err error)
	// Fork makes a session with this one's input and output, copies of its folders
	// and environment, and no variables. It runs under the given lock.
	Fork(lock *value.InterpreterLock) Shell
}

// Capturing is a Shell whose output becomes the text of $(...).
type Capturing interface {
	Shell
	Captures()
}

// Startup is the service that says whether the startup file is being run.
type Startup struct{ Running bool }

// Services holds one value of each type that has been asked for. It lets a few
// operators share state without the session knowing about it.
type Services struct {
	mutex   sync.Mutex
	byType  map[reflect.Type]any
	closers []io.Closer
}

// Service gives the T that s holds, which starts as its zero value. If *T is an
// io.Closer it is closed with s.
func Service[T any](s *Services) *T {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	held, ok := s.byType[reflect.TypeFor[T]()]
	if !ok {
		if s.byType == nil {
			s.byType = map[reflect.Type]any{}
		}
		held = new(T)
		s.byType[reflect.TypeFor[T]()] = held
		if closer, ok := held.(io.Closer); ok {
			s.closers = append(s.closers, closer)
		}
	}
	return held.(*T)
}

// Close closes the services, newest first.
func (s *Services) Close() error {
	var failures []error
	for _, closer := range slices.Backward(s.closers) {
		failures = append(failures, closer.Close())
	}
	s.byType, s.closers = nil, nil
	return errors.Join(failures...)
}

// Warn prints a message that is no failure.
func Warn(shell Shell, format string, args ...any) {
	_, _ = fmt.Fprintln(shell.Stderr(), diag.Escape(fmt.Sprintf(format, args...)))
}
