package file

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"marceau/internal/value"
)

// Error words a failure as Python does, naming the path as the user wrote it.
func Error(path string, err error) *value.Exception {
	if strings.Contains(path, "\x00") {
		return value.ValueError.New("embedded null byte")
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	return value.NewOSError(&fs.PathError{Path: path, Err: err})
}

// Check raises err, if any, as a failure on path.
func Check(path string, err error) {
	if err != nil {
		panic(Error(path, err))
	}
}

// CheckPair is Check for an action on two paths.
func CheckPair(from, to string, err error) {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		panic(value.NewOSError(&os.LinkError{Old: from, New: to, Err: errno}))
	}
	Check(from, err)
}

// Rename moves a file, replacing any at the target.
func Rename(t *value.Thread, from, to string) {
	CheckPair(from, to, unix.Rename(t.Path(from), t.Path(to)))
}

// Symlink makes a symbolic link that holds the text of target.
func Symlink(t *value.Thread, target, link string) {
	CheckPair(target, link, os.Symlink(target, t.Path(link)))
}

// Link makes a hard link.
func Link(t *value.Thread, target, link string) {
	CheckPair(target, link, os.Link(t.Path(target), t.Path(link)))
}

// ReadLink gives the text of a symbolic link.
func ReadLink(t *value.Thread, path string) string {
	target, err := os.Readlink(t.Path(path))
	Check(path, err)
	return target
}

// Chmod sets the permissions of a file, or of a link itself.
func Chmod(t *value.Thread, path string, mode int, follow bool) {
	flags := 0
	if !follow && Is(t, path, unix.S_IFLNK) {
		flags = unix.AT_SYMLINK_NOFOLLOW
	}
	Check(path, unix.Fchmodat(unix.AT_FDCWD, t.Path(path), uint32(mode), flags))
}

// MakeDir makes a folder, and if asked those above it, which get the usual mode.
func MakeDir(t *value.Thread, path string, mode int, parents, mayExist bool) {
	err := unix.Mkdir(t.Path(path), uint32(mode))
	if above := NewPath(path).Parent(); parents && errors.Is(err, unix.ENOENT) && above != NewPath(path) {
		MakeDir(t, string(above), 0o777, true, true)
		err = unix.Mkdir(t.Path(path), uint32(mode))
	}
	if !mayExist || !Is(t, path, unix.S_IFDIR) {
		Check(path, err)
	}
}

// List gives a folder's entries, sorted by name.
func List(t *value.Thread, path string) []fs.DirEntry {
	entries, err := os.ReadDir(t.Path(path))
	Check(path, err)
	return entries
}

// maxLinks is how many links Resolve follows before it takes them for a loop.
const maxLinks = 255

// Resolve makes a path absolute and free of links. Unless strict, it keeps
// whatever parts are missing.
func Resolve(t *value.Thread, path string, strict bool) string {
	resolved, links := "/", 0
	for rest := t.Path(string(NewPath(path))); rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		target, err := os.Readlink(next)
		if err == nil && links == maxLinks {
			err = unix.ELOOP
		}
		if err != nil {
			if strict && !errors.Is(err, unix.EINVAL) {
				panic(Error(path, err))
			}
			resolved = next
			continue
		}
		links++
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = target + "/" + rest
	}
	return resolved
}
