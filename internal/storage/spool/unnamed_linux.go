package spool

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// CreateUnnamed makes a file that is in no folder yet, or gives nil if the file system cannot.
func CreateUnnamed(dir string) *os.File {
	file, err := os.OpenFile(dir, os.O_RDWR|os.O_APPEND|unix.O_TMPFILE, 0o600)
	if err != nil {
		return nil
	}
	if _, err := os.Stat(descriptorPath(file)); err != nil {
		_ = file.Close()
		return nil
	}
	return file
}

// LinkUnnamed gives a name to a file from CreateUnnamed.
func LinkUnnamed(file *os.File, path string) error {
	if err := unix.Linkat(unix.AT_FDCWD, descriptorPath(file), unix.AT_FDCWD, path,
		unix.AT_SYMLINK_FOLLOW); err != nil {
		return &fs.PathError{Op: "link", Path: path, Err: err}
	}
	return nil
}

func descriptorPath(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }
