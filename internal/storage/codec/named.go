package codec

import (
	"strings"

	"marceau/internal/value"
)

// What belongs to the library is its name.
func init() {
	registerNamed[*value.Module]("module")
	registerNamed[*value.Builtin]("builtin")
	registerNamed[*value.Type]("type")
	registerNamed[*value.Sentinel]("constant")
	Register(Kind[*value.BoundMethod]{Name: "method", Code: true,
		Split: func(m *value.BoundMethod) []any { return []any{m.Self, m.Method.Name()} },
		Join: func(p *Parts) *value.BoundMethod {
			self, name := p.Next(), Part[string](p)
			method := value.TypeOf(self).Method(name)
			if method == nil {
				panic(errUnknown(value.TypeName(self) + "." + name))
			}
			return &value.BoundMethod{Self: self, Method: method}
		}})
	Register(Kind[*value.Exception]{Name: "exception", Code: true,
		Split: func(e *value.Exception) []any { return []any{e.Class, e.Args, e.Message} },
		Join: func(p *Parts) *value.Exception {
			e := &value.Exception{Class: Part[*value.Type](p), Args: Part[value.Tuple](p), Message: Part[string](p)}
			if !e.Class.Is(value.BaseException) {
				panic(malformed("an exception is of the wrong class"))
			}
			return e
		}})
	Register(Kind[*value.TypeUnion]{Name: "union", Code: true,
		Split: func(u *value.TypeUnion) []any { return value.ListOf(u.Types).Items },
		Join: func(p *Parts) *value.TypeUnion {
			u := &value.TypeUnion{Types: []*value.Type{Part[*value.Type](p)}}
			for len(p.items) > 0 {
				u.Types = append(u.Types, Part[*value.Type](p))
			}
			return u
		}})
}

func registerNamed[T any](kindName string) {
	Register(Kind[T]{Name: kindName, Code: true,
		Split: func(v T) []any { return []any{nameOf(v)} },
		Join: func(p *Parts) T {
			name := Part[string](p)
			v, ok := find(p.Session, name, kindName == "module").(T)
			if !ok {
				panic(errUnknown(name))
			}
			return v
		}})
}

func errUnknown(name string) *value.Exception {
	return value.ImportError.New("this marceau has nothing named %.80q", name)
}

// nameOf gives the dotted name of a part of the library, or "" for any other value.
func nameOf(v any) string {
	switch v := v.(type) {
	case *value.Module:
		return v.Name
	case interface{ QualifiedName() string }:
		return v.QualifiedName()
	case *value.Sentinel:
		return value.Repr(v)
	}
	return ""
}

// checkName raises if v has a name that will not find it, as a function that
// another one made has.
func checkName(session value.Host, v any) {
	name := nameOf(v)
	if name == "" {
		return
	}
	_, isModule := v.(*value.Module)
	found := find(session, name, isModule)
	// Each session makes its own builtins and modules, and v may be another's.
	same := found == v || isModule && found != nil
	if builtin, ok := v.(*value.Builtin); ok {
		other, ok := found.(*value.Builtin)
		same = ok && other.Header == builtin.Header
	}
	if !same {
		panic(value.TypeError.New("%s has no name that it could be stored or sent by", value.Repr(v)))
	}
}

// unlisted holds what no module offers under its own name.
var unlisted = map[string]any{"NoneType": value.NoneType, "Ellipsis": value.Ellipsis,
	"NotImplemented": value.NotImplemented}

// find follows a dotted name from the longest module that starts it, or gives nil.
func find(session value.Host, name string, isModule bool) any {
	if isModule {
		return orNone(module(session, name))
	}
	if v, ok := unlisted[name]; ok {
		return v
	}
	const longest = 4 // Such as urllib.parse.SplitResult.geturl.
	path := strings.SplitN(name, ".", longest)
	for i := len(path) - 1; i > 0; i-- {
		if m := module(session, strings.Join(path[:i], ".")); m != nil {
			return follow(m, path[i:])
		}
	}
	return follow(session.Import(value.BuiltinsModule), path)
}

// module gives nil if there is no such module.
func module(session value.Host, name string) (m *value.Module) {
	_ = value.Try(func() { m = session.Import(name) })
	return m
}

func follow(v any, path []string) any {
	for _, name := range path {
		fields, ok := v.(value.HasFields)
		if !ok {
			return nil
		}
		v, _ = fields.Field(name)
	}
	return v
}
