package ops

import (
	"errors"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
	"marceau/internal/syntax"
	"marceau/internal/sys/account"
	"marceau/internal/types/file"
)

func init() {
	declare(op.Op{
		Name:    "cd",
		Summary: "Change the current folder.",
		Details: "Links are resolved. The folder replaces the top of the stack that `dirs` shows.",
		Place:   op.Source,
		Operands: []op.Operand{{Name: "DIR", Kind: op.Path, Optional: true,
			Help: "A folder, a pattern that matches just one, or `-` for the previous one; by default `~`."}},
		Examples: []op.Example{{Run: "cd /dev\n(PWD)\ncd ..\n(PWD)\ncd -\n(PWD)", Want: "/dev\n/\n/dev\n"}},
		Start:    startCd,
	})
}

func startCd(c *op.Call) (op.Stage, error) {
	return op.Stage{Run: func() error {
		path, err := destination(c)
		if err != nil {
			return err
		}
		if err := c.Shell.Chdir(path); err != nil {
			return file.Error(path, err)
		}
		return nil
	}}, nil
}

// destination gives the folder that the DIR of cd or pushd names.
func destination(c *op.Call) (string, error) {
	if !c.Has("DIR") {
		return account.ExpandTilde(c.Shell.Environ(), "~"), nil
	}
	if word, ok := c.Arg("DIR").Syntax.(*syntax.Word); ok {
		if text, plain := word.Plain(); plain && text == "-" {
			if previous := c.Shell.Folders().Previous(); previous != "" {
				return previous, nil
			}
			return "", errors.New("there is no previous folder yet")
		}
	}
	return walk.Folder(c, c.Arg("DIR"))
}
