package system

import (
	"math"

	"golang.org/x/sys/unix"

	"marceau/internal/types/file"
	"marceau/internal/value"
)

func addReading(m *value.Module) {
	m.Functions(
		value.Pure("fspath(path)", "A path as a string.", func(_ *value.Thread, args []any) any {
			return like(args[0], value.ToPath(args[0]))
		}),
		value.Pure("fsencode(filename)", "A path as bytes.", func(_ *value.Thread, args []any) any {
			return value.Bytes(value.ToPath(args[0]))
		}),
		value.Pure("fsdecode(filename)", "A path as a string.", func(_ *value.Thread, args []any) any {
			return value.ToPath(args[0])
		}),
		file.OnPath("stat(path, *, follow_symlinks=True)", "A file's metadata.",
			func(t *value.Thread, path string, args []any) any {
				return file.StatResult(file.Stat(t, path, value.Truth(args[0])))
			}),
		file.OnPath("lstat(path)", "The metadata of a file, or of a link itself.",
			func(t *value.Thread, path string, _ []any) any {
				return file.StatResult(file.Stat(t, path, false))
			}),
		file.OnPath("readlink(path)", "What a link points to.", func(t *value.Thread, path string, _ []any) any {
			return file.ReadLink(t, path)
		}),
		file.OnPath("access(path, mode)", "Whether you may use a file as R_OK, W_OK and X_OK say.",
			func(t *value.Thread, path string, args []any) any {
				return unix.Access(t.Path(path), uint32(value.ToInt(args[0]))) == nil
			}),
	)
}

// like gives text as bytes if an argument was bytes.
func like(argument any, text string) any {
	if _, isBytes := argument.(value.Bytes); isBytes {
		return value.Bytes(text)
	}
	return text
}

func addChanging(m *value.Module) {
	pair := func(name, help string, act func(t *value.Thread, from, to string)) *value.Builtin {
		return file.Action(name+"(src, dst)", help, func(t *value.Thread, path string, args []any) {
			act(t, path, value.ToPath(args[0]))
		})
	}
	single := func(name, help string, act func(path string) error) *value.Builtin {
		return file.Action(name+"(path)", help, func(t *value.Thread, path string, _ []any) {
			file.Check(path, act(t.Path(path)))
		})
	}
	m.Functions(
		pair("rename", "Move a file, replacing any at dst.", file.Rename),
		pair("replace", "The same as rename.", file.Rename),
		pair("symlink", "Make dst a symbolic link to src.", file.Symlink),
		pair("link", "Make dst a hard link to src.", file.Link),
		single("remove", "Remove a file.", unix.Unlink),
		single("unlink", "The same as remove.", unix.Unlink),
		single("rmdir", "Remove an empty folder.", unix.Rmdir),
		file.Action("mkdir(path, mode=0o777)", "Make a folder.", func(t *value.Thread, path string, args []any) {
			file.MakeDir(t, path, value.ToInt(args[0]), false, false)
		}),
		file.Action("makedirs(name, mode=0o777, exist_ok=False)", "Make a folder and any that are missing above it.",
			func(t *value.Thread, path string, args []any) {
				file.MakeDir(t, path, value.ToInt(args[0]), true, value.Truth(args[1]))
			}),
		file.Action("chmod(path, mode, *, follow_symlinks=True)", "Set a file's permissions.",
			func(t *value.Thread, path string, args []any) {
				file.Chmod(t, path, value.ToInt(args[0]), value.Truth(args[1]))
			}),
		file.Action("chown(path, uid, gid)", "Set a file's owner and group; -1 leaves one alone.",
			func(t *value.Thread, path string, args []any) {
				file.Check(path, unix.Chown(t.Path(path), value.ToInt(args[0]), value.ToInt(args[1])))
			}),
		file.Action("truncate(path, length)", "Cut or extend a file to a size.",
			func(t *value.Thread, path string, args []any) {
				file.Check(path, unix.Truncate(t.Path(path), int64(value.ToInt(args[0]))))
			}),
		file.Action("utime(path, times=None)", "Set a file's (access, modification) times, by default to now.", utime),
	)
}

func utime(t *value.Thread, path string, args []any) {
	var times []unix.Timespec
	if args[0] != nil {
		for _, v := range value.Unpack(t, args[0], 2, -1) {
			moment := value.ToFloat(v)
			whole := math.Floor(moment)
			times = append(times,
				unix.Timespec{Sec: int64(value.ToInt(value.Truncate(whole))), Nsec: int64((moment - whole) * 1e9)})
		}
	}
	file.Check(path, unix.UtimesNanoAt(unix.AT_FDCWD, t.Path(path), times, 0))
}
