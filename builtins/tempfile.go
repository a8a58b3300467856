package builtins

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"marceau/internal/types/file"
	"marceau/internal/value"
)

func init() { register("tempfile", newTempfile) }

func newTempfile() *value.Module {
	return value.NewModule("tempfile",
		value.IO("gettempdir()", "The folder for temporary files.",
			func(t *value.Thread, _ []any) any { return tempDir(t) }),
		value.IO("mkdtemp(suffix=None, prefix=None, dir=None)",
			"Make a folder that only this user can enter, and give its path.", makeTempDir),
	)
}

func tempDir(t *value.Thread) string {
	environ := t.Host.Environ()
	for _, dir := range []string{environ.Get("TMPDIR"), environ.Get("TEMP"), environ.Get("TMP"), "/tmp", "/var/tmp"} {
		if dir != "" && unix.Access(t.Path(dir)+"/.", unix.W_OK|unix.X_OK) == nil {
			return filepath.Clean(t.Path(dir))
		}
	}
	return t.Host.Dir()
}

func makeTempDir(t *value.Thread, args []any) any {
	var suffix, dir string
	prefix := "tmp"
	if args[0] != nil {
		suffix = value.ToStr(args[0], "suffix")
	}
	if args[1] != nil {
		prefix = value.ToStr(args[1], "prefix")
	}
	if args[2] != nil {
		dir = value.ToPath(args[2])
	} else {
		dir = tempDir(t)
	}
	for {
		path := t.Path(filepath.Join(dir, prefix+strings.ToLower(rand.Text()[:8])+suffix))
		err := os.Mkdir(path, 0o700)
		if err == nil {
			return path
		}
		if !errors.Is(err, fs.ErrExist) {
			panic(file.Error(path, err))
		}
	}
}
