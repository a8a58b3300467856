package session

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
	"marceau/parser"
)

// RunScript runs a whole text, unless it has a syntax error, and gives the exit status.
func (s *Session) RunScript(ctx context.Context, source *syntax.Source) int {
	return s.exitStatus(s.withJobs(ctx, func(t *value.Thread) error {
		s.status, s.excused = 0, 0
		_, err := s.Source(t, source)
		return err
	}))
}

// RunInput runs commands from the session's input as they arrive, and gives the
// exit status. Name is what messages call the input.
func (s *Session) RunInput(ctx context.Context, name string) int {
	input := bufio.NewReader(s.config.Stdin)
	return s.exitStatus(s.withJobs(ctx, func(t *value.Thread) error {
		for linesBefore, more := 0, true; more; {
			source := &syntax.Source{Name: name, LinesBefore: linesBefore}
			var err error
			t.Wait(func() { more, err = readCommand(input, source) })
			if err != nil {
				return err
			}
			if _, err := s.Source(t, source); err != nil {
				return err
			}
			linesBefore += strings.Count(source.Text, "\n")
		}
		return nil
	}))
}

// readCommand reads lines into source until they are no longer unfinished.
func readCommand(input *bufio.Reader, source *syntax.Source) (more bool, err error) {
	for {
		line, err := input.ReadString('\n')
		source.Text += line
		if errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		_, err = parser.Parse(source)
		if wrong, ok := errors.AsType[*syntax.Error](err); !ok || !wrong.Unfinished {
			return true, nil
		}
	}
}

// Source implements op.Shell. The status is that of the last failure. One to the
// left of && or || counts only if nothing runs after it.
func (s *Session) Source(t *value.Thread, source *syntax.Source) (status int, err error) {
	script, err := parser.Parse(source)
	if err != nil {
		s.Report(diag.Locate(err, syntax.Span{}, ""))
		return StatusSyntaxError, s.fail(t, StatusSyntaxError)
	}
	excused := 0
	for _, chain := range script.Chains {
		if err := t.Check(); err != nil {
			return status, err
		}
		var outcome op.Outcome
		if chain.Background {
			err = s.startBackground(t, chain)
		} else {
			outcome, err = s.RunChain(t, chain)
		}
		if outcome.Status != 0 && !outcome.Excused {
			status = outcome.Status
			err = cmp.Or(err, s.fail(t, status))
		}
		if err != nil {
			return status, err
		}
		excused = 0
		if outcome.Excused {
			excused = outcome.Status
		}
		if t.Depth() == 0 {
			s.excused = excused
		}
	}
	return cmp.Or(excused, status), nil
}

// fail notes a failure, and ends the script if it is to stop at the first. A
// sourced file's failure is left to the command that sourced it.
func (s *Session) fail(t *value.Thread, status int) error {
	if t.Depth() == 0 {
		s.status, s.excused = status, 0
	}
	if s.config.StopOnError {
		return &value.Exit{Status: &status}
	}
	return nil
}

// exitStatus gives the status of a script that ended with err, which may be nil.
func (s *Session) exitStatus(err error) int {
	if exit, ok := errors.AsType[*value.Exit](err); ok {
		if exit.Status != nil {
			return *exit.Status
		}
		return cmp.Or(s.excused, s.status)
	}
	if _, interrupted := errors.AsType[*value.Interrupt](err); interrupted && !op.IsAbort(err) {
		return StatusInterrupted
	}
	if _, closed := errors.AsType[*stream.OutputError](err); err != nil && !closed {
		status, speaks := op.StatusOf(err)
		if speaks {
			s.Report(diag.Locate(err, syntax.Span{}, ""))
		}
		return status
	}
	return cmp.Or(s.excused, s.status)
}
