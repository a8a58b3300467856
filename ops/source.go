package ops

import (
	"os"
	"path/filepath"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
	"marceau/internal/syntax"
	"marceau/internal/types/file"
)

func init() {
	declare(op.Op{
		Name:    "source",
		Summary: "Run a script file in this session.",
		Details: "What it defines stays defined, so a file can be a library of pipelines. " +
			"It fails if any of the file's commands does.\n\n" +
			"FILE is looked for in the current folder, then beside the file that holds the command, then in " +
			"`$XDG_CONFIG_HOME/marceau/lib`. In any file, `__file__` is that file's path.",
		Place: op.Source,
		Flags: []op.Flag{{Long: "sh", Help: "Run FILE in bash, and adopt the environment that it leaves. " +
			"Its functions, such as a virtualenv's `deactivate`, become commands that do the same."}},
		Operands: []op.Operand{
			{Name: "FILE", Kind: op.Path, Help: "The script."},
			{Name: "ARG", Kind: op.Written, Optional: true, Many: true, Help: "With `--sh`, its arguments."},
		},
		Examples: []op.Example{{
			Run:  "('twice = (| (x: x * 2) |)') > mine.marcel\nsource mine.marcel\ngen 2 5 | twice",
			Want: "10\n12\n",
		}},
		Start: startSource,
	})
}

func startSource(c *op.Call) (op.Stage, error) {
	path, err := walk.Name(c, c.Arg("FILE"))
	if err != nil {
		return op.Stage{}, err
	}
	if c.Has("sh") {
		return sourceInBash(c, path)
	}
	if c.Has("ARG") {
		return op.Stage{}, c.UsageError("too many operands: only --sh takes arguments for FILE")
	}
	return op.Stage{Run: func() error {
		found := walk.FindLibrary(c, path)
		text, err := os.ReadFile(c.Thread.Path(found))
		if err != nil {
			return file.Error(found, err)
		}
		return runOwnFile(c,
			&syntax.Source{Name: found, Path: filepath.Clean(c.Thread.Path(found)), Text: string(text)})
	}}, nil
}

// runSource runs commands in the session. If any fails, so does the command of the call.
func runSource(c *op.Call, source *syntax.Source) error {
	status, err := c.Shell.Source(c.Thread, source)
	if status != 0 {
		c.Command.Fail(status)
	}
	return err
}
