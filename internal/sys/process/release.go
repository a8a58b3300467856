package process

import (
	"errors"
	"os"
	"slices"
	"syscall"
)

// ErrNeedsShell is why a job that is more than programs and files cannot go on without the shell.
var ErrNeedsShell = errors.New("the shell itself does part of its work")

// Release readies the running programs to go on without the shell.
func (f *Family) Release() error {
	f.mutex.Lock()
	children := slices.Clone(f.children)
	f.mutex.Unlock()
	if len(children) == 0 || slices.ContainsFunc(children, func(c *Child) bool { return c.release == nil }) {
		return ErrNeedsShell
	}
	for _, child := range children {
		if err := child.release(); err != nil {
			return err
		}
	}
	return nil
}

// Lasts says whether the running programs should outlive the shell.
func (f *Family) Lasts() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return !f.paused && len(f.children) > 0 &&
		!slices.ContainsFunc(f.children, func(c *Child) bool { return !c.lasting })
}

// Succession is how exec asks for the process to become another program once the session is closed.
type Succession struct {
	// Possible is set by whoever owns the process.
	Possible bool
	// Next is the program, or nil. It keeps the process's standard files.
	Next *Spec
}

// Become replaces this process with a program. It returns only if that fails.
func Become(spec Spec) error {
	_ = os.Chdir(spec.Dir) // A folder that has been deleted is no reason to stop.
	err := syscall.Exec(spec.Path, spec.Args, spec.Env)
	if errors.Is(err, syscall.ENOEXEC) && isText(spec.Path) {
		return syscall.Exec("/bin/sh", append([]string{"sh", spec.Path}, spec.Args[1:]...), spec.Env)
	}
	return err
}
