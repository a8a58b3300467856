package process

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// inputPoll is the longest that a wait for input outlives its context.
const inputPoll = 20 * time.Millisecond

// AwaitInput waits until a job can read a file at once, or ctx ends. A read left
// blocked on the terminal would take keys that are meant for the prompt.
// Any reader that is no file counts as ready.
func AwaitInput(ctx context.Context, input io.Reader) error {
	file, ok := input.(*os.File)
	if !ok {
		return nil
	}
	raw, err := file.SyscallConn()
	for ready := false; !ready && err == nil; {
		var failure error
		err = raw.Control(func(fd uintptr) {
			ready, failure = readable(int(fd), inputPoll)
			if ready && term.IsTerminal(int(fd)) && !FamilyOf(ctx).claimKeys() {
				ready = false
				time.Sleep(inputPoll)
			}
		})
		err = errors.Join(err, failure, ctx.Err())
	}
	return err
}

// HasInput says whether reading a pipe would not have to wait.
func HasInput(pipe *os.File) (ready bool) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { ready, _ = readable(int(fd), 0) })
	}
	return ready
}

func readable(fd int, timeout time.Duration) (bool, error) {
	count, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(timeout.Milliseconds()))
	if errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return count > 0, err
}

// claimKeys says whether the shell itself may read the terminal for the job, and
// if so takes it back from the job's programs, as for read | cat.
func (f *Family) claimKeys() bool {
	if f == nil {
		return true
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.lent {
		f.supervisor.Terminal.giveTo(unix.Getpgrp())
		f.lent = false
	}
	return !f.paused && !f.background
}
