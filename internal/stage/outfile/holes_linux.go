package outfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// fillHoles secures space for the start of a sparse file, where the file system can.
func fillHoles(file *os.File, size int64) error {
	err := unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_KEEP_SIZE, 0, size)
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) {
		return err
	}
	return nil
}
