package ops

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/editor"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "edit",
		Summary: "Open a command from history, or the startup file, in your editor.",
		Details: "The edited command comes back to the prompt, where Enter runs it. " +
			"The editor is the variable `EDITOR`, or else the environment's `EDITOR` or `VISUAL`, and may include arguments.",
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
	return op.Stage{Run: func() error {
		edited, status, err := editor.Text(c.Thread, c.Shell, entry)
		if status != 0 {
			c.Command.Fail(status)
		}
		prompt.Draft = edited
		return err
	}}, err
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
	status, err := editor.File(c.Thread, c.Shell, found.Startup(workspace))
	if status != 0 {
		c.Command.Fail(status)
	}
	return err
}
