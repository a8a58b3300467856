package ops

import (
	"os"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
	"marceau/internal/syntax"
	"marceau/internal/types/file"
)

func init() {
	declare(op.Op{
		Name:     "source",
		Summary:  "Run a script file in this session.",
		Details:  "What it defines stays defined, so a file can be a library of pipelines. It fails if any of the file's commands does.",
		Place:    op.Source,
		Operands: []op.Operand{{Name: "FILE", Kind: op.Path, Help: "The script."}},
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
	return op.Stage{Run: func() error {
		text, err := os.ReadFile(c.Thread.Path(path))
		if err != nil {
			return file.Error(path, err)
		}
		return runSource(c, &syntax.Source{Name: path, Text: string(text)})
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
