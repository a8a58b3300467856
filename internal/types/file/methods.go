package file

import (
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// defineDisk adds the members of Paths and Files that look at the disk or change it.
func defineDisk(m *value.Members) {
	defineDerived(m)
	defineTests(m)
	defineReading(m)
	defineChanging(m)
}

// OnPath declares a function or a method whose body gets the path, and the arguments after it.
func OnPath(header, help string, body func(t *value.Thread, path string, args []any) any) *value.Builtin {
	return value.IO(header, help, func(t *value.Thread, args []any) any {
		return body(t, value.ToPath(args[0]), args[1:])
	})
}

// Action declares a function that works on the disk and gives None.
func Action(header, help string, act func(t *value.Thread, path string, args []any)) *value.Builtin {
	return OnPath(header, help, func(t *value.Thread, path string, args []any) any {
		act(t, path, args)
		return nil
	})
}

func defineDerived(m *value.Members) {
	m.Functions(
		value.IO("cwd()", "The current folder.", func(t *value.Thread, _ []any) any { return NewPath(t.Host.Dir()) }),
		value.IO("home()", "The home folder.", func(t *value.Thread, _ []any) any { return expandUser(t, "~", nil) }),
	)
	m.Methods(
		OnPath("absolute(self)", "The path from the root.", func(t *value.Thread, path string, _ []any) any {
			return NewPath(t.Path(path))
		}),
		OnPath("resolve(self, strict=False)", "The absolute path, without links.",
			func(t *value.Thread, path string, args []any) any {
				return Path(Resolve(t, path, value.Truth(args[0])))
			}),
		OnPath("expanduser(self)", "The path with a home folder for its leading ~.", expandUser),
		OnPath("readlink(self)", "What a link points to.", func(t *value.Thread, path string, _ []any) any {
			return NewPath(ReadLink(t, path))
		}),
	)
}

func expandUser(t *value.Thread, path string, _ []any) any {
	expanded := account.ExpandTilde(t.Host.Environ(), path)
	if strings.HasPrefix(expanded, "~") {
		panic(value.RuntimeError.New("Could not determine home directory."))
	}
	return NewPath(expanded)
}

func defineTests(m *value.Members) {
	is := func(name, what string, kind int) *value.Builtin {
		return OnPath(name+"(self)", "Whether it is "+what+".", func(t *value.Thread, path string, _ []any) any {
			return Is(t, path, kind)
		})
	}
	m.Methods(
		is("is_file", "a regular file", unix.S_IFREG),
		is("is_dir", "a folder", unix.S_IFDIR),
		is("is_symlink", "a symbolic link", unix.S_IFLNK),
		is("is_fifo", "a named pipe", unix.S_IFIFO),
		is("is_socket", "a socket", unix.S_IFSOCK),
		is("is_block_device", "a block device", unix.S_IFBLK),
		is("is_char_device", "a character device", unix.S_IFCHR),
		OnPath("exists(self)", "Whether the path leads to anything.", func(t *value.Thread, path string, _ []any) any {
			return Exists(t, path, true)
		}),
		OnPath("is_mount(self)", "Whether a file system starts here.", func(t *value.Thread, path string, _ []any) any {
			return IsMount(t, path)
		}),
		OnPath("samefile(self, other_path)", "Whether both paths lead to one file.",
			func(t *value.Thread, path string, args []any) any { return Same(t, path, value.ToPath(args[0])) }),
	)
}

func defineReading(m *value.Members) {
	m.Methods(
		OnPath("stat(self, *, follow_symlinks=True)", "The metadata, read afresh.",
			func(t *value.Thread, path string, args []any) any {
				return StatResult(Stat(t, path, value.Truth(args[0])))
			}),
		OnPath("lstat(self)", "The metadata, of a link itself.", func(t *value.Thread, path string, _ []any) any {
			return StatResult(Stat(t, path, false))
		}),
		OnPath("owner(self)", "The name of the owner.", func(t *value.Thread, path string, _ []any) any {
			return account.UserName(int(Stat(t, path, true).Uid))
		}),
		OnPath("group(self)", "The name of the group.", func(t *value.Thread, path string, _ []any) any {
			return account.GroupName(int(Stat(t, path, true).Gid))
		}),
		OpenFunction("self"),
		OnPath("read_text(self, encoding=None, errors=None)", "The contents, as text.",
			func(t *value.Thread, path string, args []any) any {
				return readAll(t, path, Options{Mode: "r", Encoding: args[0], Errors: args[1]})
			}),
		OnPath("read_bytes(self)", "The contents, as bytes.", func(t *value.Thread, path string, _ []any) any {
			return readAll(t, path, Options{Mode: "rb"})
		}),
		OnPath("iterdir(self)", "The paths of a folder's entries, sorted.",
			func(t *value.Thread, path string, _ []any) any {
				paths := &value.List{}
				for _, entry := range List(t, path) {
					paths.Items = append(paths.Items, Path(path).Join(Path(entry.Name())))
				}
				return paths.Iter(t)
			}),
		OnPath("glob(self, pattern)", "The paths under a folder that fit a pattern.",
			func(t *value.Thread, path string, args []any) any { return globUnder(t, path, "", args[0]) }),
		OnPath("rglob(self, pattern)", "The paths at any depth that fit a pattern.",
			func(t *value.Thread, path string, args []any) any { return globUnder(t, path, "**/", args[0]) }),
	)
}

func globUnder(t *value.Thread, folder, prefix string, arg any) any {
	pattern := value.ToPath(arg)
	if strings.HasPrefix(pattern, "/") {
		panic(value.NotImplementedError.New("Non-relative patterns are unsupported"))
	} else if prefix+pattern == "" {
		panic(value.ValueError.New("Unacceptable pattern: ''"))
	}
	var paths []Path
	for _, found := range (Glob{Thread: t, Root: t.Path(folder), Deep: true, Hidden: true}).Find(prefix + pattern) {
		paths = append(paths, Path(folder).Join(NewPath(found)))
	}
	slices.SortFunc(paths, Order)
	return value.ListOf(slices.Compact(paths)).Iter(t)
}

func defineChanging(m *value.Members) {
	rename := func(t *value.Thread, path string, args []any) any {
		Rename(t, path, value.ToPath(args[0]))
		return ToPath(args[0])
	}
	m.Methods(
		OnPath("write_text(self, data, encoding=None, errors=None, newline=None)", "Replace the contents with text.",
			func(t *value.Thread, path string, args []any) any {
				return writeAll(t, path, args[0],
					Options{Mode: "w", Encoding: args[1], Errors: args[2], Newline: args[3]})
			}),
		OnPath("write_bytes(self, data)", "Replace the contents with bytes.",
			func(t *value.Thread, path string, args []any) any {
				return writeAll(t, path, args[0], Options{Mode: "wb"})
			}),
		Action("touch(self, mode=0o666, exist_ok=True)", "Make the file, or set its times to now.", touch),
		Action("mkdir(self, mode=0o777, parents=False, exist_ok=False)", "Make a folder.",
			func(t *value.Thread, path string, args []any) {
				MakeDir(t, path, value.ToInt(args[0]), value.Truth(args[1]), value.Truth(args[2]))
			}),
		Action("rmdir(self)", "Remove an empty folder.", func(t *value.Thread, path string, _ []any) {
			Check(path, unix.Rmdir(t.Path(path)))
		}),
		value.IO("unlink(self, missing_ok=False)", "Remove the file.", unlink),
		OnPath("rename(self, target)", "Move the file, and give its new path.", rename),
		OnPath("replace(self, target)", "The same as rename: a file at the target is replaced.", rename),
		Action("chmod(self, mode, *, follow_symlinks=True)", "Set the permissions.",
			func(t *value.Thread, path string, args []any) {
				Chmod(t, path, value.ToInt(args[0]), value.Truth(args[1]))
			}),
		Action("lchmod(self, mode)", "Set the permissions, of a link itself.",
			func(t *value.Thread, path string, args []any) { Chmod(t, path, value.ToInt(args[0]), false) }),
		Action("symlink_to(self, target, target_is_directory=False)", "Make this path a symbolic link to target.",
			func(t *value.Thread, path string, args []any) { Symlink(t, value.ToPath(args[0]), path) }),
		Action("hardlink_to(self, target)", "Make this path a hard link to target.",
			func(t *value.Thread, path string, args []any) { Link(t, value.ToPath(args[0]), path) }),
		Action("link_to(self, target)", "Make target a hard link to this path.",
			func(t *value.Thread, path string, args []any) { Link(t, path, value.ToPath(args[0])) }),
	)
}

func touch(t *value.Thread, path string, args []any) {
	if value.Truth(args[1]) && unix.Utimes(t.Path(path), nil) == nil {
		return
	}
	flags := os.O_WRONLY | os.O_CREATE
	if !value.Truth(args[1]) {
		flags |= os.O_EXCL
	}
	made, err := os.OpenFile(t.Path(path), flags, os.FileMode(value.ToInt(args[0])).Perm())
	Check(path, err)
	Check(path, made.Close())
}

func unlink(t *value.Thread, args []any) any {
	path := value.ToPath(args[0])
	if err := unix.Unlink(t.Path(path)); !value.Truth(args[1]) || !errors.Is(err, unix.ENOENT) {
		Check(path, err)
	}
	return nil
}
