package process

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrNotOnPath is Find's error for a name without a slash.
var ErrNotOnPath = errors.New("there is no executable of that name on PATH")

// defaultPath is searched when PATH is empty or unset.
const defaultPath = "/usr/local/bin:/usr/bin:/bin"

// Find gives the absolute path of a program. Unlike exec.LookPath, it is told the
// search path and the current folder.
func Find(name, searchPath, dir string) (string, error) {
	if strings.Contains(name, "/") {
		path := within(dir, name)
		return path, checkExecutable(path)
	}
	if searchPath == "" {
		searchPath = defaultPath
	}
	for _, folder := range filepath.SplitList(searchPath) {
		if path := within(dir, filepath.Join(folder, name)); checkExecutable(path) == nil {
			return path, nil
		}
	}
	return "", ErrNotOnPath
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return strings.TrimSuffix(dir, "/") + "/" + path
}

func checkExecutable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return errors.Unwrap(err)
	case info.IsDir():
		return syscall.EISDIR
	}
	return unix.Access(path, unix.X_OK)
}
