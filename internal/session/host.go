package session

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"marceau/internal/pipeline/op"
	"marceau/internal/state/job"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/sys/process"
	"marceau/internal/value"
	"marceau/parser"
)

// Dir implements value.Host.
func (s *Session) Dir() string { return s.folders.Current() }

// Chdir implements value.Host.
func (s *Session) Chdir(path string) error { return s.folders.Change(path) }

// Environ implements value.Host.
func (s *Session) Environ() *process.Environ { return s.environ }

// Stdin implements value.Host.
func (s *Session) Stdin() io.Reader { return s.stdin }

// StdinFile implements op.Shell. An input that is no file is from now on copied
// into a pipe, so that what one program leaves unread is still there.
func (s *Session) StdinFile() (*os.File, error) {
	if file, ok := s.stdin.(*os.File); ok {
		return file, nil
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func(input io.Reader) {
		defer writer.Close()
		_, _ = io.Copy(writer, input)
	}(s.stdin)
	s.stdin = reader
	op.Service[stdinPipe](&s.services).File = reader
	return reader, nil
}

// stdinPipe is closed with the session.
type stdinPipe struct{ *os.File }

// Stdout implements value.Host.
func (s *Session) Stdout() io.Writer { return s.output }

// Stderr implements value.Host.
func (s *Session) Stderr() io.Writer { return s.stderr }

// Variable implements value.Host.
func (s *Session) Variable(name string) (any, bool) { return s.globals.Get(name) }

// VariableNames implements value.Host.
func (s *Session) VariableNames() []string {
	names := append(s.globals.Names(), s.library.shellNames()...)
	slices.Sort(names)
	return slices.Compact(names)
}

// SetVariable implements value.Host.
func (s *Session) SetVariable(name string, v any) error {
	if slices.Contains(readOnly, name) {
		return fmt.Errorf("%s belongs to the shell, and cannot be assigned", name)
	}
	if !syntax.IsIdentifier(name) {
		return fmt.Errorf("%s cannot name a variable: use letters, digits and _", value.Repr(name))
	}
	s.globals.Set(name, v)
	return nil
}

// Import implements value.Host.
func (s *Session) Import(name string) *value.Module { return s.library.module(name) }

// Eval implements value.Host.
func (s *Session) Eval(t *value.Thread, text string, locals map[string]any) any {
	source := &syntax.Source{Name: "<string>", Text: strings.TrimSpace(text)}
	body, err := parser.ParseExpression(source)
	if wrong, ok := errors.AsType[*syntax.Error](err); ok {
		panic(value.SyntaxError.New("%s", wrong.Message))
	}
	scope := s.globals.Scope()
	for name, v := range locals {
		scope = scope.With(name, v)
	}
	return scope.Function(&syntax.Lambda{Span: body.Where(), Body: body}).Call(t, nil, nil)
}

// errorOutput keeps messages in order with the rows printed before them.
type errorOutput struct {
	mutex    sync.Mutex
	target   io.Writer
	stdout   *stream.Output
	progress *job.ProgressLine
}

func (e *errorOutput) Write(text []byte) (int, error) {
	e.stdout.Drain()
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.target.Write(text)
}

// File is the file behind the output, for a child process to inherit, or nil.
func (e *errorOutput) File() *os.File {
	e.progress.MakeWay()
	return stream.FileBehind(e.target)
}
