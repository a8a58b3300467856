package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// blockSignal blocks a signal on the calling thread.
func blockSignal(signal syscall.Signal) (unblock func()) {
	var blocked, before unix.Sigset_t
	blocked.Val[0] = 1 << (signal - 1)
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, &blocked, &before)
	return func() { _ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) }
}
