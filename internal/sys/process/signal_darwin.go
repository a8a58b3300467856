package process

import (
	"syscall"
	"unsafe"
)

// The ways to change a signal mask, from <signal.h>.
const (
	maskBlock = 1
	maskSet   = 3
)

// blockSignal blocks a signal on the calling thread.
func blockSignal(signal syscall.Signal) (unblock func()) {
	before := changeMask(maskBlock, 1<<(signal-1))
	return func() { changeMask(maskSet, before) }
}

func changeMask(how uintptr, mask uint32) (before uint32) {
	_, _, _ = syscall.RawSyscall(syscall.SYS___PTHREAD_SIGMASK, how, uintptr(unsafe.Pointer(&mask)),
		uintptr(unsafe.Pointer(&before)))
	return before
}

// setDefault gives a signal its default action, which package signal cannot.
func setDefault(signal syscall.Signal) {
	var action [3]uint64 // All zeros is SIG_DFL.
	_, _, _ = syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0)
}
