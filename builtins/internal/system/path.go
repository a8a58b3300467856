package system

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"marceau/internal/sys/account"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

// NewPath makes the module os.path.
func NewPath() *value.Module {
	m := value.NewModule("os.path")
	addSeparators(m)
	addTextual(m)
	addResolving(m)
	addQuestions(m)
	return m
}

// addTextual adds the functions that only look at a path's text.
func addTextual(m *value.Module) {
	one := func(name, help string, f func(string) string) *value.Builtin {
		return value.Pure(name+"(p)", help, func(_ *value.Thread, args []any) any {
			return like(args[0], f(value.ToPath(args[0])))
		})
	}
	two := func(name, help string, f func(string) (string, string)) *value.Builtin {
		return value.Pure(name+"(p)", help, func(_ *value.Thread, args []any) any {
			head, tail := f(value.ToPath(args[0]))
			return value.Tuple{like(args[0], head), like(args[0], tail)}
		})
	}
	m.Functions(
		one("basename", "What follows the last slash.", basename),
		one("dirname", "What precedes the last slash.", dirname),
		one("normpath", "The path without needless slashes, . and .. parts.", normalise),
		one("normcase", "The path as it is, since case counts.", func(path string) string { return path }),
		two("split", "The pair of dirname and basename.", func(path string) (string, string) {
			return dirname(path), basename(path)
		}),
		two("splitext", "The path without its extension, and the extension.", splitExtension),
		two("splitdrive", "An empty drive, and the path.", func(path string) (string, string) { return "", path }),
		value.Pure("isabs(s)", "Whether a path starts at the root.", func(_ *value.Thread, args []any) any {
			return filepath.IsAbs(value.ToPath(args[0]))
		}),
		value.Pure("join(a, *p)", "Paths joined by slashes; an absolute one starts afresh.",
			func(t *value.Thread, args []any) any {
				path := value.ToPath(args[0])
				for next := range value.Each(t, args[1]) {
					path = join(path, value.ToPath(next))
					value.CheckSize(len(path), 1)
				}
				return like(args[0], path)
			}),
		value.Pure("commonprefix(m)", "The longest text that all the paths start with.", commonPrefix),
		value.Pure("commonpath(paths)", "The deepest path that holds all the paths.", commonPath),
	)
}

func basename(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

func dirname(path string) string {
	head := strings.TrimSuffix(path, basename(path))
	return cmp.Or(strings.TrimRight(head, "/"), head)
}

func join(path, next string) string {
	switch {
	case filepath.IsAbs(next):
		return next
	case path == "" || strings.HasSuffix(path, "/"):
		return path + next
	}
	return path + "/" + next
}

func normalise(path string) string {
	// POSIX lets exactly two leading slashes mean something else than one.
	if strings.HasPrefix(path, "//") && !strings.HasPrefix(path, "///") {
		return "/" + filepath.Clean(path)
	}
	return filepath.Clean(path)
}

func splitExtension(path string) (stem, extension string) {
	extension = filepath.Ext(strings.TrimLeft(basename(path), "."))
	return strings.TrimSuffix(path, extension), extension
}

func commonPrefix(t *value.Thread, args []any) any {
	var paths []string
	for path := range value.Each(t, args[0]) {
		paths = append(paths, value.ToPath(path))
	}
	if paths == nil {
		return ""
	}
	first, last := slices.Min(paths), slices.Max(paths)
	for !strings.HasPrefix(last, first) {
		_, size := utf8.DecodeLastRuneInString(first)
		first = first[:len(first)-size]
	}
	return first
}

func commonPath(t *value.Thread, args []any) any {
	var common file.Path
	for v := range value.Each(t, args[0]) {
		path := file.ToPath(v)
		if strings.HasPrefix(string(path), "//") {
			path = path[1:]
		}
		common = cmp.Or(common, path)
		if common.IsAbsolute() != path.IsAbsolute() {
			panic(value.ValueError.New("Can't mix absolute and relative paths"))
		}
		common = file.Common(common, path)
	}
	switch common {
	case "":
		panic(value.ValueError.New("commonpath() arg is an empty sequence"))
	case ".":
		return ""
	}
	return string(common)
}

// addResolving adds the functions that make a path from the current folder or the environment.
func addResolving(m *value.Module) {
	m.Functions(
		file.OnPath("abspath(path)", "The path from the root, normalised.",
			func(t *value.Thread, path string, _ []any) any {
				return absolute(t, path)
			}),
		file.OnPath("realpath(filename, *, strict=False)", "The path from the root, without links.",
			func(t *value.Thread, path string, args []any) any { return file.Resolve(t, path, value.Truth(args[0])) }),
		file.OnPath("relpath(path, start=None)", "The way to a path from a folder, by default the current one.",
			relative),
		file.OnPath("expanduser(path)", "The path with a home folder for its leading ~.",
			func(t *value.Thread, path string, _ []any) any { return account.ExpandTilde(t.Host.Environ(), path) }),
		file.OnPath("expandvars(path)", "The path with values for $NAME and ${NAME}, where they are set.",
			expandVariables),
	)
}

func absolute(t *value.Thread, path string) string { return normalise(join(t.Host.Dir(), path)) }

func relative(t *value.Thread, path string, args []any) any {
	if path == "" {
		panic(value.ValueError.New("no path specified"))
	}
	start := "."
	if args[0] != nil {
		start = value.ToPath(args[0])
	}
	way, err := filepath.Rel(absolute(t, start), absolute(t, path))
	file.Check(path, err)
	return way
}

var variablePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\w+|\{[^}]*\})`) })

func expandVariables(t *value.Thread, path string, _ []any) any {
	return variablePattern().ReplaceAllStringFunc(path, func(written string) string {
		if text, ok := t.Host.Environ().Lookup(strings.Trim(written[1:], "{}")); ok {
			return text
		}
		return written
	})
}

// addQuestions adds the functions that look at a file.
func addQuestions(m *value.Module) {
	ask := func(name, help string, answer func(t *value.Thread, path string) any) {
		m.Functions(file.OnPath(name+"(path)", help, func(t *value.Thread, path string, _ []any) any {
			return answer(t, path)
		}))
	}
	ask("exists", "Whether a path leads to anything.", func(t *value.Thread, path string) any {
		return file.Exists(t, path, true)
	})
	ask("lexists", "Whether a path exists, even as a dangling link.", func(t *value.Thread, path string) any {
		return file.Exists(t, path, false)
	})
	ask("isfile", "Whether it is a regular file.", func(t *value.Thread, path string) any {
		return file.Is(t, path, unix.S_IFREG)
	})
	ask("isdir", "Whether it is a folder.", func(t *value.Thread, path string) any {
		return file.Is(t, path, unix.S_IFDIR)
	})
	ask("islink", "Whether it is a symbolic link.", func(t *value.Thread, path string) any {
		return file.Is(t, path, unix.S_IFLNK)
	})
	ask("ismount", "Whether a file system starts here.", func(t *value.Thread, path string) any {
		return file.IsMount(t, path)
	})
	ask("getsize", "The size in bytes.", func(t *value.Thread, path string) any {
		return int(file.Stat(t, path, true).Size)
	})
	ask("getatime", "When it was last read.", func(t *value.Thread, path string) any {
		return file.Seconds(file.Stat(t, path, true).Atim)
	})
	ask("getmtime", "When it was last written.", func(t *value.Thread, path string) any {
		return file.Seconds(file.Stat(t, path, true).Mtim)
	})
	ask("getctime", "When its metadata last changed.", func(t *value.Thread, path string) any {
		return file.Seconds(file.Stat(t, path, true).Ctim)
	})
	m.Functions(file.OnPath("samefile(f1, f2)", "Whether two paths lead to one file.",
		func(t *value.Thread, path string, args []any) any { return file.Same(t, path, value.ToPath(args[0])) }))
}
