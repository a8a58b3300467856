package process

import (
	"os"

	"golang.org/x/sys/unix"
)

// WidenPipe lets a pipe hold some number of bytes, where the system allows that.
func WidenPipe(pipe *os.File, size int) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) })
	}
}
