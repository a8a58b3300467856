package system

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"marceau/internal/sys/process"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

var (
	shutilError   = value.NewType("shutil.Error", value.OSError)
	sameFileError = value.NewType("shutil.SameFileError", shutilError)
	usageClass    = value.NewTupleClass("usage", []string{"total", "used", "free"})
)

// NewShutil makes the module shutil.
func NewShutil() *value.Module {
	// transfer declares a function that gives the path that it wrote.
	transfer := func(name, help string, intoFolder bool, act func(t *value.Thread, from, to string)) *value.Builtin {
		return file.OnPath(name+"(src, dst)", help, func(t *value.Thread, from string, args []any) any {
			written := args[0]
			if to := value.ToPath(written); intoFolder && file.Is(t, to, unix.S_IFDIR) {
				written = join(to, basename(strings.TrimRight(from, "/")))
			}
			act(t, from, value.ToPath(written))
			return written
		})
	}
	m := value.NewModule("shutil",
		transfer("copyfile", "Copy a file's contents.", false, copyContents),
		transfer("copy", "Copy a file with its permissions, to a path or into a folder.", true,
			func(t *value.Thread, from, to string) {
				copyContents(t, from, to)
				copyMode(t, from, to)
			}),
		transfer("copy2", "The same as copy, but it keeps the times too.", true, copyFile),
		transfer("copytree", "Copy a folder to a new path, following links.", false,
			func(t *value.Thread, from, to string) {
				copyTree(t, from, to, false)
			}),
		file.OnPath("move(src, dst)", "Move a file or a folder, to a path or into a folder.", move),
		file.Action("rmtree(path, ignore_errors=False)", "Remove a folder and all that is in it.",
			func(t *value.Thread, path string, args []any) {
				if err := t.Catch(value.OSError, func() { removeTree(t, path) }); err != nil && !value.Truth(args[0]) {
					panic(err)
				}
			}),
		file.OnPath("which(cmd, *, path=None)", "The path of an executable, or None.", which),
		file.OnPath("disk_usage(path)", "The total, used and free bytes of a file system.", diskUsage),
	)
	m.Types(shutilError, sameFileError)
	return m
}

// copyStep is how many bytes are copied between looks for an interrupt.
const copyStep = 8 << 20

func copyContents(t *value.Thread, from, to string) {
	switch {
	case file.Exists(t, to, true) && file.Same(t, from, to):
		panic(sameFileError.New("%s and %s are the same file", value.Repr(from), value.Repr(to)))
	case file.Is(t, from, unix.S_IFIFO) || file.Is(t, to, unix.S_IFIFO):
		panic(shutilError.New("%s or %s is a named pipe", value.Repr(from), value.Repr(to)))
	case file.Is(t, from, unix.S_IFDIR):
		panic(file.Error(from, unix.EISDIR))
	}
	source, err := os.Open(t.Path(from))
	file.Check(from, err)
	defer source.Close()
	target, err := os.Create(t.Path(to))
	file.Check(to, err)
	defer target.Close()
	for err == nil {
		t.Poll()
		_, err = io.CopyN(target, source, copyStep)
	}
	if errors.Is(err, io.EOF) {
		err = target.Close()
	}
	file.CheckPair(from, to, err)
}

func copyMode(t *value.Thread, from, to string) {
	file.Chmod(t, to, int(file.Stat(t, from, true).Mode&^unix.S_IFMT), true)
}

func copyMetadata(t *value.Thread, from, to string) {
	status := file.Stat(t, from, true)
	file.Check(to, unix.UtimesNano(t.Path(to), []unix.Timespec{status.Atim, status.Mtim}))
	copyMode(t, from, to)
}

func copyFile(t *value.Thread, from, to string) {
	copyContents(t, from, to)
	copyMetadata(t, from, to)
}

func copyTree(t *value.Thread, from, to string, keepLinks bool) {
	if _, inside := file.Path(file.Resolve(t, to, false)).RelativeTo(file.Path(file.Resolve(t, from, false))); inside {
		panic(shutilError.New("cannot copy the folder %s into itself", value.Repr(from)))
	}
	entries := file.List(t, from)
	file.MakeDir(t, to, 0o777, true, false)
	for _, entry := range entries {
		copyEntry(t, join(from, entry.Name()), join(to, entry.Name()), keepLinks)
	}
	copyMetadata(t, from, to)
}

func copyEntry(t *value.Thread, from, to string, keepLinks bool) {
	switch {
	case keepLinks && file.Is(t, from, unix.S_IFLNK):
		file.Symlink(t, file.ReadLink(t, from), to)
	case file.Is(t, from, unix.S_IFDIR):
		copyTree(t, from, to, keepLinks)
	default:
		copyFile(t, from, to)
	}
}

func move(t *value.Thread, from string, args []any) any {
	written := args[0]
	to := value.ToPath(written)
	if file.Is(t, to, unix.S_IFDIR) {
		to = join(to, basename(strings.TrimRight(from, "/")))
		written = to
		if file.Exists(t, to, false) {
			panic(shutilError.New("Destination path %s already exists", value.Repr(to)))
		}
	}
	err := unix.Rename(t.Path(from), t.Path(to))
	if errors.Is(err, unix.EXDEV) {
		copyEntry(t, from, to, true)
		err = os.RemoveAll(t.Path(from))
	}
	file.CheckPair(from, to, err)
	return written
}

func removeTree(t *value.Thread, path string) {
	if file.Stat(t, cmp.Or(strings.TrimRight(path, "/"), path), false).Mode&unix.S_IFMT != unix.S_IFDIR {
		panic(file.Error(path, unix.ENOTDIR))
	}
	file.Check(path, os.RemoveAll(t.Path(path)))
}

func which(t *value.Thread, name string, args []any) any {
	searchPath := t.Host.Environ().Get("PATH")
	if args[0] != nil {
		searchPath = value.ToPath(args[0])
	}
	if path, err := process.Find(name, searchPath, t.Host.Dir()); err == nil {
		return path
	}
	return nil
}

func diskUsage(t *value.Thread, path string, _ []any) any {
	var s unix.Statfs_t
	file.Check(path, unix.Statfs(t.Path(path), &s))
	block := int(s.Bsize)
	return usageClass.New(int(s.Blocks)*block, int(s.Blocks-s.Bfree)*block, int(s.Bavail)*block)
}
