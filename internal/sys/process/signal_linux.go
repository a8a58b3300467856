package process

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// blockSignal blocks a signal on the calling thread.
func blockSignal(signal syscall.Signal) (unblock func()) {
	var blocked, before unix.Sigset_t
	blocked.Val[0] = 1 << (signal - 1)
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, &blocked, &before)
	return func() { _ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) }
}

// setDefault gives a signal its default action, which package signal cannot.
func setDefault(signal syscall.Signal) {
	const maskSize = 8
	var action [4]uint64 // All zeros is SIG_DFL.
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, maskSize,
		0, 0)
}
