package builtins

import (
	"slices"
	"strings"

	"marceau/internal/types/file"
	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

func init() { register("glob", newGlob) }

func newGlob() *value.Module {
	const parameters = "(pathname, *, root_dir=None, recursive=False, include_hidden=False)"
	return value.NewModule("glob",
		value.IO("glob"+parameters, "A sorted list of the paths that fit a pattern.", globPaths),
		value.IO("iglob"+parameters, "The same as glob, as an iterator.", func(t *value.Thread, args []any) any {
			return value.Iter(t, globPaths(t, args))
		}),
		value.Pure("escape(pathname)", "The pattern that matches only this path.",
			func(_ *value.Thread, args []any) any {
				return wildcard.Escape(value.ToPath(args[0]))
			}),
	)
}

func globPaths(t *value.Thread, args []any) any {
	pattern := value.ToPath(args[0])
	glob := file.Glob{Thread: t, Root: t.Host.Dir(), Deep: value.Truth(args[2]), Hidden: value.Truth(args[3])}
	if args[1] != nil {
		glob.Root = t.Path(value.ToPath(args[1]))
	}
	paths := glob.Find(pattern)
	if glob.Deep && strings.HasSuffix("/"+pattern, "/**") {
		// Here, unlike in pathlib, a last ** is all that is under the folder, and the folder.
		paths = append(glob.Find(strings.TrimSuffix(pattern, "**")), glob.Find(pattern+"/*")...)
	}
	slices.Sort(paths)
	return value.ListOf(slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" }))
}
