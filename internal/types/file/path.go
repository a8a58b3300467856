// Package file holds the values that stand for files: Path, which is Python's
// PosixPath, File, which adds a display path and metadata, and the Stream that
// open() gives. It also does the work on the disk that their methods share with
// the os, glob and shutil modules.
package file

import (
	"cmp"
	"slices"
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// The types of paths. A Path is a PosixPath.
var (
	PurePathType  = value.NewType("pathlib.PurePath", nil)
	PathType      = value.NewType("pathlib.Path", PurePathType)
	PosixPathType = value.NewType("pathlib.PosixPath", PathType)
)

// Path is a path without empty parts, "." parts or a trailing slash. The empty
// path is ".".
type Path string

// NewPath tidies text into a Path. It leaves ".." alone, which after a link
// does not undo the part before it.
func NewPath(text string) Path {
	parts := slices.DeleteFunc(strings.Split(text, "/"), func(part string) bool { return part == "" || part == "." })
	return fromParts(Path(text).root(), parts)
}

func fromParts(root string, parts []string) Path {
	return Path(cmp.Or(root+strings.Join(parts, "/"), "."))
}

// ToPath gives an argument as a Path, or raises.
func ToPath(v any) Path {
	if path, ok := asPath(v); ok {
		return path
	}
	return NewPath(value.ToPath(v))
}

func asPath(v any) (Path, bool) {
	switch v := v.(type) {
	case Path:
		return v, true
	case *File:
		return v.Path, true
	}
	return "", false
}

// root is "/", or "//", which POSIX keeps apart from it, or else empty.
func (p Path) root() string {
	slashes := len(p) - len(strings.TrimLeft(string(p), "/"))
	if slashes > 2 {
		slashes = 1
	}
	return string(p[:slashes])
}

// names lists the parts after the root.
func (p Path) names() []string {
	if p.Name() == "" {
		return nil
	}
	return strings.Split(string(p[len(p.root()):]), "/")
}

// parts lists the root, if any, and the names.
func (p Path) parts() []string {
	if p.IsAbsolute() {
		return append([]string{p.root()}, p.names()...)
	}
	return p.names()
}

// IsAbsolute says whether the path has a root.
func (p Path) IsAbsolute() bool { return p[0] == '/' }

// Name is the last part, or empty for a root and for ".".
func (p Path) Name() string {
	if p == "." {
		return ""
	}
	return string(p[strings.LastIndexByte(string(p), '/')+1:])
}

// Suffix is the name's last extension, with its dot.
func (p Path) Suffix() string {
	name := p.Name()
	if dot := strings.LastIndexByte(name, '.'); 0 < dot && dot < len(name)-1 {
		return name[dot:]
	}
	return ""
}

func (p Path) stem() string { return strings.TrimSuffix(p.Name(), p.Suffix()) }

// Parent is the path without its name.
func (p Path) Parent() Path {
	end := max(len(p)-len(p.Name())-1, len(p.root()))
	if end == 0 {
		return "."
	}
	return p[:end]
}

// Join appends a path, which replaces p if it is absolute.
func (p Path) Join(other Path) Path {
	value.CheckSize(len(p)+len(other), 1)
	switch {
	case other.IsAbsolute() || p == ".":
		return other
	case other == ".":
		return p
	case p[len(p)-1] == '/':
		return p + other
	}
	return p + "/" + other
}

func (p Path) joinAll(others value.Tuple) Path {
	for _, other := range others {
		p = p.Join(ToPath(other))
	}
	return p
}

// RelativeTo gives what is left of p after base, if it starts with it.
func (p Path) RelativeTo(base Path) (rest Path, ok bool) {
	names, start := p.names(), base.names()
	if p.root() != base.root() || len(start) > len(names) || !slices.Equal(names[:len(start)], start) {
		return "", false
	}
	return fromParts("", names[len(start):]), true
}

// Common gives the deepest path that holds, or is, two paths of the same root.
func Common(a, b Path) Path {
	for a.Name() != "" {
		if _, holds := b.RelativeTo(a); holds {
			break
		}
		a = a.Parent()
	}
	return a
}

// Order compares paths part by part, so that a folder's contents follow it at once.
func Order(a, b Path) int {
	if a.root() != b.root() || a == "." || b == "." {
		return slices.Compare(a.parts(), b.parts())
	}
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}

// Type implements value.Object.
func (p Path) Type() *value.Type { return PosixPathType }

// FSPath implements value.PathLike.
func (p Path) FSPath() string { return string(p) }

// Str implements value.Printable.
func (p Path) Str() string { return string(p) }

// Repr implements value.Representable.
func (p Path) Repr(printer *value.Printer) { printer.Items("PosixPath(", []any{string(p)}, ")") }

// Format implements value.Formattable.
func (p Path) Format(spec string) string { return value.Format(string(p), spec) }

// Equal implements value.Comparable.
func (p Path) Equal(other any, _ value.Nesting) bool {
	path, _ := asPath(other)
	return p == path
}

// Hash implements value.Hashable.
func (p Path) Hash(value.Nesting) int { return value.HashString(string(p)) }

// Compare implements value.Ordered.
func (p Path) Compare(op syntax.CompareOp, other any, _ value.Nesting) (result, ok bool) {
	path, ok := asPath(other)
	return ok && op.Holds(Order(p, path)), ok
}

// Binary implements value.Operand.
func (p Path) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	_, isText := other.(string)
	if _, isPath := other.(value.PathLike); op != syntax.Div || !isText && !isPath {
		return nil, false
	}
	if reflected {
		return ToPath(other).Join(p), true
	}
	return p.Join(ToPath(other)), true
}
