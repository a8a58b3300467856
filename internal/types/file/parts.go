package file

import (
	"fmt"
	"slices"
	"strings"

	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

func init() {
	for _, typ := range []*value.Type{PurePathType, PathType, PosixPathType} {
		typ.Define(func(m *value.Members) {
			m.Constructor(value.Pure(typ.Name+"(*segments)", "A path made of segments.",
				func(_ *value.Thread, args []any) any { return Path(".").joinAll(args[0].(value.Tuple)) }))
		})
	}
	PurePathType.Define(defineParts)
	PathType.Define(defineDisk)
}

// defineParts adds the members of Paths and Files that never look at the disk.
func defineParts(m *value.Members) {
	for name, part := range map[string]func(Path) any{
		"name":     func(p Path) any { return p.Name() },
		"stem":     func(p Path) any { return p.stem() },
		"suffix":   func(p Path) any { return p.Suffix() },
		"suffixes": func(p Path) any { return value.ListOf(p.suffixes()) },
		"parent":   func(p Path) any { return p.Parent() },
		"parents":  func(p Path) any { return p.parents() },
		"parts":    func(p Path) any { return value.Tuple(value.ListOf(p.parts()).Items) },
		"anchor":   func(p Path) any { return p.root() },
		"root":     func(p Path) any { return p.root() },
		"drive":    func(Path) any { return "" },
	} {
		m.Property(name, func(_ *value.Thread, self any) any { return part(ToPath(self)) })
	}
	method := func(header, help string, body func(p Path, arg any) any) {
		m.Methods(value.Pure(header, help, func(_ *value.Thread, args []any) any {
			return body(ToPath(args[0]), args[len(args)-1])
		}))
	}
	method("as_posix(self)", "The path as a string.", func(p Path, _ any) any { return string(p) })
	method("as_uri(self)", "An absolute path as a file: URI.", func(p Path, _ any) any { return p.uri() })
	method("is_absolute(self)", "Whether the path starts at the root.", func(p Path, _ any) any {
		return p.IsAbsolute()
	})
	method("is_reserved(self)", "False: only Windows reserves names.", func(Path, any) any { return false })
	method("joinpath(self, *other)", "The path with more parts.", func(p Path, others any) any {
		return p.joinAll(others.(value.Tuple))
	})
	method("relative_to(self, *other)", "What is left of the path after another.", relativeTo)
	method("is_relative_to(self, *other)", "Whether the path starts with another.", func(p Path, others any) any {
		_, ok := p.RelativeTo(Path(".").joinAll(others.(value.Tuple)))
		return ok
	})
	method("match(self, path_pattern)", "Whether the end of the path fits a pattern.", match)
	method("with_name(self, name)", "The path with another name.", func(p Path, name any) any {
		return p.withName(value.ToStr(name, "the name"))
	})
	method("with_stem(self, stem)", "The path with another stem.", func(p Path, stem any) any {
		return p.withName(value.ToStr(stem, "the stem") + p.Suffix())
	})
	method("with_suffix(self, suffix)", "The path with another suffix.", withSuffix)
}

func (p Path) suffixes() []string {
	if strings.HasSuffix(p.Name(), ".") {
		return nil
	}
	suffixes := strings.Split(strings.TrimLeft(p.Name(), "."), ".")[1:]
	for i, suffix := range suffixes {
		suffixes[i] = "." + suffix
	}
	return suffixes
}

func (p Path) parents() value.Tuple {
	parents := value.Tuple{}
	for p.Name() != "" {
		p = p.Parent()
		parents = append(parents, p)
	}
	return parents
}

func (p Path) uri() string {
	if !p.IsAbsolute() {
		panic(value.ValueError.New("relative path can't be expressed as a file URI"))
	}
	uri := []byte("file://")
	for _, c := range []byte(p) {
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '-' <= c && c <= '9' || c == '_' || c == '~' {
			uri = append(uri, c)
		} else {
			uri = fmt.Appendf(uri, "%%%02X", c)
		}
	}
	return string(uri)
}

func relativeTo(p Path, others any) any {
	base := Path(".").joinAll(others.(value.Tuple))
	rest, ok := p.RelativeTo(base)
	if !ok {
		panic(value.ValueError.New("%s is not in the subpath of %s", value.Repr(string(p)), value.Repr(string(base))))
	}
	return rest
}

func match(p Path, arg any) any {
	pattern := ToPath(arg)
	wanted, parts := pattern.parts(), p.parts()
	if len(wanted) == 0 {
		panic(value.ValueError.New("empty pattern"))
	}
	if !pattern.IsAbsolute() {
		parts = parts[max(len(parts)-len(wanted), 0):]
	}
	return slices.EqualFunc(wanted, parts, wildcard.Match)
}

func (p Path) withName(name string) Path {
	if p.Name() == "" {
		panic(value.ValueError.New("%s has an empty name", value.Repr(p)))
	}
	if name == "" || name == "." || strings.Contains(name, "/") {
		panic(value.ValueError.New("Invalid name %s", value.Repr(name)))
	}
	return p.Parent().Join(Path(name))
}

func withSuffix(p Path, arg any) any {
	suffix := value.ToStr(arg, "the suffix")
	if suffix != "" && suffix[0] != '.' || suffix == "." || strings.Contains(suffix, "/") {
		panic(value.ValueError.New("Invalid suffix %s", value.Repr(suffix)))
	}
	return p.withName(p.stem() + suffix)
}
