package ops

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
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "edit",
		Summary: "Open a command from history, or the startup file, in your editor.",
		Details: "The edited command comes back to the prompt, where Enter runs it. " +
			"The editor is the variable `EDITOR`, or else the environment's, and may include arguments.",
		Place: op.Source,
		Flags: []op.Flag{{Short: 's', Long: "startup", Value: "WORKSPACE", Optional: true,
			Help: "Edit the startup file of this workspace, by default the current one."}},
		Operands: []op.Operand{{Name: "N", Kind: op.Integer, Optional: true,
			Help: "The command's number; by default the latest."}},
		Examples: []op.Example{{Run: "EDITOR = 'code --wait'\nedit --startup", Untested: needsPrompt}},
		Start:    startEdit,
	})
}

func startEdit(c *op.Call) (op.Stage, error) {
	if c.Has("startup") && c.Has("N") {
		return op.Stage{}, c.UsageError("--startup cannot go with N")
	}
	prompt, err := atPrompt(c)
	if err != nil {
		return op.Stage{}, err
	}
	if c.Has("startup") {
		return op.Stage{Run: func() error { return editStartup(c) }}, nil
	}
	entry, err := recall(c)
	return op.Stage{Run: func() (err error) {
		prompt.Draft, err = editText(c, entry)
		return err
	}}, err
}

// editText gives nothing if the editor fails, which is how one says that it gave up.
func editText(c *op.Call, text string) (string, error) {
	dir, err := os.MkdirTemp(c.Shell.Environ().Get("TMPDIR"), "marceau-edit-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "command.marcel")
	if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		return "", err
	}
	if err := editFile(c, path); err != nil || c.Command.Status() != 0 {
		return "", err
	}
	edited, err := os.ReadFile(path)
	return strings.TrimRight(string(edited), "\r\n"), err
}

func editStartup(c *op.Call) error {
	home, _ := c.Shell.Variable("HOME")
	current, _ := c.Shell.Variable("WORKSPACE")
	found := account.FindPlaces(value.Str(home), c.Shell.Environ().Get)
	workspace := cmp.Or(c.Text("startup"), value.Str(current))
	if workspace != current && workspace != account.DefaultWorkspace {
		if _, err := os.Stat(found.WorkspaceData(workspace)); err != nil || workspace != filepath.Base(workspace) {
			return fmt.Errorf("there is no workspace named %s", value.Repr(workspace))
		}
	}
	if err := os.MkdirAll(found.WorkspaceConfig(workspace), 0o700); err != nil {
		return err
	}
	return editFile(c, found.Startup(workspace))
}

// editFile runs the editor as if it had been typed, so that it gets the terminal as any program does.
func editFile(c *op.Call, path string) error {
	editor := c.Shell.Environ().Get("EDITOR")
	if v, ok := c.Shell.Variable("EDITOR"); ok {
		editor = value.Str(v)
	}
	words, err := textual.ShellDialect{}.Split(editor)
	if err != nil {
		return fmt.Errorf("cannot read EDITOR: %w", err)
	}
	if len(words) == 0 {
		return &diag.Error{Cause: errors.New("no editor is set"), Hint: "name one, as in: EDITOR = vi"}
	}
	words = append(words, path)
	for i, word := range words {
		words[i] = textual.ShellQuote(word)
	}
	return runSource(c, &syntax.Source{Name: "EDITOR", Text: "^" + strings.Join(words, " ")})
}
