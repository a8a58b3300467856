// Package process starts programs, in process groups of their own, passes the
// terminal among them, and pauses and ends them. It knows nothing of rows.
package process

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Spec is all that a program starts with.
type Spec struct {
	Path string
	// Args begins with the program's name.
	Args, Env             []string
	Dir                   string
	Stdin, Stdout, Stderr *os.File
	// WantsTerminal hands over the terminal at the start. Any other program
	// gets it on first trying to use it.
	WantsTerminal bool
	// Release, unless nil, readies the program to go on without the shell, or says why it cannot.
	Release func() error
	// Lasting is set for a program that is ready for that, and should outlive the shell.
	Lasting bool
}

// Child is a program that was started.
type Child struct {
	pid int
	// release and lasting are those of its Spec.
	release func() error
	lasting bool
	family  *Family
	group   *group
	done    chan struct{}
	status  int
	// The family's mutex guards these.
	ended, stopped bool
}

// Done is closed once the program has exited.
func (c *Child) Done() <-chan struct{} { return c.done }

// Wait gives the exit status, which is 128 + n for signal n. It is 0 for a
// program that End cut short.
func (c *Child) Wait() int {
	<-c.done
	return c.status
}

// End ends the program and what it started, without waiting: SIGTERM now, and
// SIGKILL if need be.
func (c *Child) End() {
	c.family.mutex.Lock()
	defer c.family.mutex.Unlock()
	if c.ended {
		return
	}
	c.ended, c.group.doomed = true, true
	if !c.group.hasSurvivors() {
		c.family.supervisor.terminate(-c.group.id)
	} else if slices.Contains(c.group.running, c) {
		c.family.supervisor.terminate(c.pid)
	}
}

// watch follows the program through its stops to its exit.
func (c *Child) watch() {
	defer close(c.done)
	for {
		var state syscall.WaitStatus
		_, err := syscall.Wait4(c.pid, &state, syscall.WUNTRACED, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err == nil && state.Stopped():
			c.family.childStopped(c, state.StopSignal())
		default:
			c.family.childExited(c, state)
			return
		}
	}
}

func exitStatus(state syscall.WaitStatus) int {
	if state.Signaled() {
		return 128 + int(state.Signal())
	}
	return state.ExitStatus()
}

// spawn starts a process in a group, or for 0 in a new one. With a terminal, the
// group is made the foreground before the program's first instruction.
func spawn(spec Spec, group int, terminal *os.File) (pid int, err error) {
	defer runtime.KeepAlive(spec)
	attributes := &syscall.ProcAttr{
		Dir: spec.Dir, Env: spec.Env,
		Files: []uintptr{spec.Stdin.Fd(), spec.Stdout.Fd(), spec.Stderr.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: true, Pgid: group},
	}
	if terminal != nil {
		attributes.Sys.Foreground, attributes.Sys.Ctty = true, int(terminal.Fd())
	}
	pid, err = syscall.ForkExec(spec.Path, spec.Args, attributes)
	if errors.Is(err, syscall.ENOEXEC) && isText(spec.Path) {
		// As in sh, a script without a #! line is a script for sh.
		return syscall.ForkExec("/bin/sh", append([]string{"sh", spec.Path}, spec.Args[1:]...), attributes)
	}
	return pid, err
}

func isText(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 128)
	n, _ := file.Read(start)
	return !slices.Contains(start[:n], 0)
}

// quietTime is how long a program that nobody reads gets to finish by itself.
const quietTime = 20 * time.Millisecond

// pipeCapacity is the most that a program can write without a reader.
const pipeCapacity = 64 << 10

// CutOff is for a program whose reader wants no more; output is the reader's end of
// the pipe. One that is about to finish anyway keeps its true status. Any other is
// ended while the pipe is still open, so that it has no broken pipe to complain of.
func (c *Child) CutOff(output *os.File) {
	fd, discarded := int(output.Fd()), make([]byte, pipeCapacity)
	deadline := time.Now().Add(quietTime)
	for total := 0; total <= pipeCapacity && time.Now().Before(deadline); {
		if ready, _ := readable(fd, quietTime); !ready {
			continue
		}
		n, err := unix.Read(fd, discarded)
		if n == 0 && err == nil {
			return
		}
		total += max(n, 0)
	}
	c.End()
}

// IsBroken says whether a file is a pipe or a socket that nobody reads any longer.
func IsBroken(file *os.File) bool {
	polled := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLOUT}}
	_, err := unix.Poll(polled, 0)
	return err == nil && polled[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}
