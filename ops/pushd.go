package ops

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/types/file"
)

func init() {
	declare(op.Op{
		Name:    "pushd",
		Summary: "Change the current folder, keeping the old one on the stack.",
		Details: "It emits the stack, as `dirs` does.",
		Place:   op.Source,
		Operands: []op.Operand{{Name: "DIR", Kind: op.Path, Optional: true,
			Help: "The folder, as for `cd`. Without it, the top two folders change places."}},
		Examples: []op.Example{{Run: "cd /\npushd dev | (d: d.path)", Want: "/dev\n/\n"}},
		Start:    startPushd,
	})
}

func startPushd(c *op.Call) (op.Stage, error) {
	return restack(c, func(stack []string) ([]string, error) {
		if !c.Has("DIR") {
			slices.Reverse(stack[max(len(stack)-2, 0):])
			return stack, nil
		}
		path, err := destination(c)
		if err != nil {
			return nil, err
		}
		folder, err := c.Shell.Folders().Resolve(path)
		if err != nil {
			return nil, file.Error(path, err)
		}
		return append(stack, folder), nil
	}), nil
}
