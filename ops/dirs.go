package ops

import (
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"marceau/internal/pipeline/op"
	"marceau/internal/types/file"
)

func init() {
	declare(op.Op{
		Name:     "dirs",
		Summary:  "Emit the stack of folders as Files, the current one first.",
		Details:  "A folder that no longer exists is dropped, with a warning.",
		Place:    op.Source,
		Flags:    []op.Flag{{Short: 'c', Long: "clear", Help: "First drop all but the current folder."}},
		Examples: []op.Example{{Run: "cd /dev\ndirs -c | (d: d.path)", Want: "/dev\n"}},
		Start:    startDirs,
	})
}

func startDirs(c *op.Call) (op.Stage, error) {
	return restack(c, func(stack []string) ([]string, error) {
		if c.Has("clear") {
			return stack[len(stack)-1:], nil
		}
		return stack, nil
	}), nil
}

// restack is the stage that changes the stack of folders, whose top is last, and emits it.
func restack(c *op.Call, change func(stack []string) ([]string, error)) op.Stage {
	return op.Stage{Run: func() error {
		stack, err := change(c.Shell.Folders().Stack())
		if err != nil {
			return err
		}
		setFolders(c, stack)
		for _, folder := range slices.Backward(c.Shell.Folders().Stack()) {
			if err := c.EmitValue(file.New(folder)); err != nil {
				return err
			}
		}
		return nil
	}}
}

// setFolders sets the stack, less what has vanished. If that is all of it, the
// nearest folder above its top takes its place.
func setFolders(c *op.Call, stack []string) {
	nearest := stack[len(stack)-1]
	stack = slices.DeleteFunc(stack, func(folder string) bool {
		gone := !file.Is(c.Thread, folder, unix.S_IFDIR)
		if gone {
			op.Warn(c.Shell, "%s: %s is gone, and is dropped from the stack of folders", c.Name(), folder)
		}
		return gone
	})
	if len(stack) == 0 {
		for nearest != "/" && !file.Is(c.Thread, nearest, unix.S_IFDIR) {
			nearest = filepath.Dir(nearest)
		}
		stack = []string{nearest}
	}
	c.Shell.Folders().SetStack(stack)
}
