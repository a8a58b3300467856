package op

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"marceau/internal/eval/engine"
	"marceau/internal/sys/process"
)

// Folders is a session's stack of folders. Its top is the current folder.
type Folders struct {
	stack    []string
	previous string
	globals  *engine.Globals
	environ  *process.Environ
}

// NewFolders makes a stack of one folder, which keeps PWD and DIRS current.
func NewFolders(dir string, globals *engine.Globals, environ *process.Environ) *Folders {
	environ.Set("PWD", dir)
	return &Folders{stack: []string{dir}, globals: globals, environ: environ}
}

// Private gives a copy whose changes touch no variable, for a job in the background.
func (f *Folders) Private() *Folders { return &Folders{stack: f.Stack(), previous: f.previous} }

// Current is the current folder.
func (f *Folders) Current() string { return f.stack[len(f.stack)-1] }

// Previous is the folder that was current before this one, or "".
func (f *Folders) Previous() string { return f.previous }

// Stack gives a copy of the stack, top last.
func (f *Folders) Stack() []string { return slices.Clone(f.stack) }

// SetStack replaces the stack with one that is not empty.
func (f *Folders) SetStack(stack []string) {
	if stack[len(stack)-1] != f.Current() {
		f.previous = f.Current()
	}
	f.stack = stack
	if f.globals == nil {
		return
	}
	f.environ.Set("PWD", f.Current())
	f.globals.Refresh("PWD")
	f.globals.Refresh("DIRS")
}

// Resolve gives the real path of a folder that can be entered.
func (f *Folders) Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = f.Current() + "/" + path
	}
	// Looking inside shows both that it is a folder and that we may enter it.
	if _, err := os.Stat(path + "/."); err != nil {
		errno, _ := errors.AsType[syscall.Errno](err)
		return "", &fs.PathError{Op: "chdir", Path: filepath.Clean(path), Err: errno}
	}
	return filepath.EvalSymlinks(path)
}

// Change replaces the top of the stack.
func (f *Folders) Change(path string) error {
	dir, err := f.Resolve(path)
	if err == nil {
		f.SetStack(append(f.Stack()[:len(f.stack)-1], dir))
	}
	return err
}
