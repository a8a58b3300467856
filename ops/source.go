package ops

import (
	"os"

	"marceau/internal/op"
	"marceau/internal/syntax"
	"marceau/internal/value"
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
	name, err := op.Evaluate(c.Thread, c.Scope, c.Arg("FILE").Syntax)
	if err != nil {
		return op.Stage{}, err
	}
	path := value.ToPath(name)
	return op.Stage{Run: func() error {
		text, err := os.ReadFile(c.Thread.Path(path))
		if err != nil {
			return value.NewOSError(err)
		}
		status, err := c.Shell.Source(c.Thread, &syntax.Source{Name: path, Text: string(text)})
		if status != 0 {
			c.Command.Fail(status)
		}
		return err
	}}, nil
}
