// Package editor opens files and texts in the user's editor.
package editor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Text gives a command as the user has edited it. It gives nothing if the editor's
// status is not 0, which is how one says that it gave up.
func Text(t *value.Thread, shell op.Shell, text string) (edited string, status int, err error) {
	dir, err := os.MkdirTemp(shell.Environ().Get("TMPDIR"), "marceau-edit-")
	if err != nil {
		return "", 0, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "command.marcel")
	if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		return "", 0, err
	}
	status, err = File(t, shell, path)
	if err != nil || status != 0 {
		return "", status, err
	}
	saved, err := os.ReadFile(path)
	return strings.TrimRight(string(saved), "\r\n"), 0, err
}

// File runs the editor as if it had been typed, so that it gets the terminal as any program does.
func File(t *value.Thread, shell op.Shell, path string) (status int, err error) {
	editor := cmp.Or(shell.Environ().Get("EDITOR"), shell.Environ().Get("VISUAL"))
	if v, ok := shell.Variable("EDITOR"); ok {
		editor = value.Str(v)
	}
	words, err := textual.ShellDialect{}.Split(editor)
	if err != nil {
		return 0, fmt.Errorf("cannot read EDITOR: %w", err)
	}
	if len(words) == 0 {
		return 0, &diag.Error{Cause: errors.New("no editor is set"), Hint: "name one, as in: EDITOR = vi"}
	}
	words = append(words, path)
	for i, word := range words {
		words[i] = textual.ShellQuote(word)
	}
	return shell.Source(t, &syntax.Source{Name: "EDITOR", Text: "^" + strings.Join(words, " ")})
}
