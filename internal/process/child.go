// Package process starts programs, each in a process group of its own, passes the
// terminal among them, and pauses and ends them. It knows nothing of rows.
package process

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// killDelay is how long a process group has between SIGTERM and SIGKILL.
const killDelay = 200 * time.Millisecond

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
}

// Child is a program that was started. It leads its process group.
type Child struct {
	pid    int
	family *Family
	done   chan struct{}
	status int
	ended  atomic.Bool
}

// Done is closed once the program has exited.
func (c *Child) Done() <-chan struct{} { return c.done }

// Wait gives the exit status, which is 128 + n for signal n. It is 0 for a
// program that End cut short.
func (c *Child) Wait() int {
	<-c.done
	return c.status
}

// End ends the process group, without waiting: SIGTERM now, SIGKILL if need be.
func (c *Child) End() {
	if c.ended.Swap(true) || c.signal(syscall.SIGTERM) != nil {
		return
	}
	_ = c.signal(syscall.SIGCONT)
	c.family.supervisor.endings.Go(func() {
		for deadline := time.Now().Add(killDelay); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if c.signal(0) != nil {
				return
			}
		}
		_ = c.signal(syscall.SIGKILL)
	})
}

func (c *Child) signal(signal syscall.Signal) error { return syscall.Kill(-c.pid, signal) }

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
			if !c.ended.Load() {
				c.status = exitStatus(state)
			}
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

// spawn starts a process. With a terminal, its group is made the foreground
// before the program's first instruction.
func spawn(spec Spec, terminal *os.File) (pid int, err error) {
	defer runtime.KeepAlive(spec)
	attributes := &syscall.ProcAttr{
		Dir: spec.Dir, Env: spec.Env,
		Files: []uintptr{spec.Stdin.Fd(), spec.Stdout.Fd(), spec.Stderr.Fd()},
		Sys:   &syscall.SysProcAttr{Setpgid: true},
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
