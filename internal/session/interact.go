package session

import (
	"context"
	"errors"
	"os"
	"os/signal"

	"marceau/internal/op"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Interact runs one entry typed at the prompt, which Ctrl-C interrupts. It gives
// the entry's status or, if the shell is to exit, the status to exit with.
func (s *Session) Interact(source *syntax.Source) (status int, exit bool) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := s.Do(ctx, nil, func(t *value.Thread) (err error) {
		status, err = s.Source(t, source)
		return err
	})
	if err == nil {
		return status, false
	}
	_, exit = errors.AsType[*op.Exit](err)
	return s.exitStatus(err), exit
}
