package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/types/file"
)

func init() {
	declare(op.Op{
		Name:     "pwd",
		Summary:  "Emit the current folder, as a File.",
		Place:    op.Source,
		Examples: []op.Example{{Run: "cd /dev\npwd | (d: d.path)", Want: "/dev\n"}},
		Start:    startPwd,
	})
}

func startPwd(c *op.Call) (op.Stage, error) {
	return op.Stage{Run: func() error {
		setFolders(c, c.Shell.Folders().Stack())
		return c.EmitValue(file.New(c.Shell.Dir()))
	}}, nil
}
