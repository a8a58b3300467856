package op

import (
	"fmt"

	"marceau/internal/stream/diag"
	"marceau/internal/types/color"
)

// Note tells someone at the prompt, in dim text, of something that may surprise them.
func Note(shell Shell, message string) {
	text := "note: " + diag.Escape(message)
	if color.Enabled(shell.Environ(), shell.Stderr()) {
		text = "\x1b[2m" + text + color.Reset
	}
	_, _ = fmt.Fprintln(shell.Stderr(), text)
}
