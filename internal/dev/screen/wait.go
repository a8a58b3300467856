package screen

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"marceau/internal/dev/e2e"
)

// waitTimeout only ends a wait that will never succeed. It is no measure of speed.
const waitTimeout = 30 * time.Second

// Wait waits until the screen is right, and gives it. What says what is awaited.
func (s *Screen) Wait(what string, right func(View) bool) View {
	s.tb.Helper()
	for deadline := time.After(waitTimeout); ; {
		if v := s.View(); right(v) {
			return v
		}
		select {
		case <-s.changed:
		case <-deadline:
			s.tb.Fatalf("the screen never showed %s:\n%v", what, s.View())
		}
	}
}

// WaitText waits for some text to be anywhere on the screen.
func (s *Screen) WaitText(text string) View {
	s.tb.Helper()
	return s.Wait(fmt.Sprintf("%q", text), func(v View) bool { return strings.Contains(v.Text(), text) })
}

// WaitRow waits for a row that is exactly text.
func (s *Screen) WaitRow(text string) View {
	s.tb.Helper()
	return s.Wait(fmt.Sprintf("the row %q", text), func(v View) bool { return v.HasRow(text) })
}

// WaitRows waits for the screen to end with exactly these rows.
func (s *Screen) WaitRows(rows ...string) View {
	s.tb.Helper()
	return s.Wait(fmt.Sprintf("the last rows %q", rows), func(v View) bool {
		return slices.Equal(v.Rows[max(0, len(v.Rows)-len(rows)):], rows)
	})
}

// WaitCursor waits for the cursor to be at a place, counted from 0.
func (s *Screen) WaitCursor(column, row int) View {
	s.tb.Helper()
	return s.Wait(fmt.Sprintf("the cursor at column %d of row %d", column, row), func(v View) bool {
		return v.Column == column && v.Row == row
	})
}

// WaitPrompt waits for an empty prompt. The one at which a command has only just
// been typed may still be showing, so after a command use Run.
func (s *Screen) WaitPrompt() View {
	s.tb.Helper()
	return s.Wait("a prompt", View.AtPrompt)
}

// promptBegins is what the shell sends once for each prompt: the request to bracket pastes.
const promptBegins = "\x1b[?2004h"

// Run waits for a prompt, enters a command, and waits for the next prompt.
func (s *Screen) Run(command string) View {
	s.tb.Helper()
	s.WaitPrompt()
	return s.TypeUntilPrompt(command, Enter)
}

// TypeUntilPrompt sends keys, and waits for the new prompt that they lead to.
func (s *Screen) TypeUntilPrompt(keys ...string) View {
	s.tb.Helper()
	before := len(s.Received())
	s.Type(keys...)
	s.Wait(fmt.Sprintf("a new prompt after %.80q", keys), func(View) bool {
		return strings.Contains(s.Received()[before:], promptBegins)
	})
	return s.WaitPrompt()
}

// ExitStatus waits for the program to end. The status is -1 if a signal killed it.
func (s *Screen) ExitStatus() int {
	s.tb.Helper()
	select {
	case <-s.exited:
	case <-time.After(waitTimeout):
		s.tb.Fatalf("the program never ended:\n%v", s.View())
	}
	return e2e.Status(s.command.ProcessState)
}
