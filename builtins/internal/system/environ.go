package system

import (
	"strings"

	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// environ is os.environ: a mapping that reads and changes the session's variables.
type environ struct{ variables *process.Environ }

var environType = value.NewType("os._Environ", nil)

func (e *environ) snapshot() *value.Dict {
	d := &value.Dict{}
	for _, entry := range e.variables.Entries() {
		name, text, _ := strings.Cut(entry, "=")
		d.Set(name, text)
	}
	return d
}

func (e *environ) get(name, byDefault any) any {
	if text, ok := e.variables.Lookup(value.ToStr(name, "an environment variable's name")); ok {
		return text
	} else if !value.Given(byDefault) {
		panic(value.NewKeyError(name))
	}
	return byDefault
}

func (e *environ) set(key, v any) {
	name, text := value.ToStr(key, "an environment variable's name"), value.ToStr(v, "an environment variable")
	if name == "" || strings.Contains(name, "=") {
		panic(value.ValueError.New("illegal environment variable name"))
	} else if strings.Contains(name+text, "\x00") {
		panic(value.ValueError.New("embedded null byte"))
	}
	e.variables.Set(name, text)
}

func (e *environ) pop(name, byDefault any) any {
	v := e.get(name, byDefault)
	e.variables.Unset(name.(string))
	return v
}

// Type implements value.Object.
func (e *environ) Type() *value.Type { return environType }

// Repr implements value.Representable.
func (e *environ) Repr(p *value.Printer) { p.Items("environ(", []any{e.snapshot()}, ")") }

// Len implements value.Sized.
func (e *environ) Len() int { return len(e.variables.Entries()) }

// Contains implements value.Container.
func (e *environ) Contains(name any) bool { return e.get(name, nil) != nil }

// Item implements value.Indexable.
func (e *environ) Item(t *value.Thread, name any) any {
	t.Affect(value.IOEffect)
	return e.get(name, value.Absent)
}

// Iter implements value.Iterable.
func (e *environ) Iter(t *value.Thread) *value.Iterator {
	t.Affect(value.IOEffect)
	return e.snapshot().Iter(t)
}

// Equal implements value.Comparable.
func (e *environ) Equal(other any, depth value.Nesting) bool {
	return depth.Equal(e.snapshot(), other) || other == any(e)
}

func init() { environType.Define(defineEnviron) }

func defineEnviron(m *value.Members) {
	on := func(body func(e *environ, args []any) any) value.Body {
		return func(_ *value.Thread, args []any) any { return body(args[0].(*environ), args[1:]) }
	}
	view := func(kind *value.Type) value.Body {
		return on(func(e *environ, _ []any) any { return e.snapshot().View(kind) })
	}
	m.Methods(
		value.IO("get(self, key, default=None)", "A variable, or a default.",
			on(func(e *environ, args []any) any { return e.get(args[0], args[1]) })),
		value.IO("keys(self)", "The names, sorted.", view(value.KeysView)),
		value.IO("values(self)", "The values.", view(value.ValuesView)),
		value.IO("items(self)", "The (name, value) pairs.", view(value.ItemsView)),
		value.IO("copy(self)", "The variables, as a new dict.",
			on(func(e *environ, _ []any) any { return e.snapshot() })),
		value.Mutating("pop(self, key, default=?)", "Remove a variable, and give its value.",
			on(func(e *environ, args []any) any { return e.pop(args[0], args[1]) })),
		value.Mutating("setdefault(self, key, value)", "A variable, which is first set if it is not.",
			on(func(e *environ, args []any) any {
				if !e.Contains(args[0]) {
					e.set(args[0], args[1])
				}
				return e.get(args[0], nil)
			})),
		value.Mutating("__setitem__(self, key, value)", "Set a variable.", on(func(e *environ, args []any) any {
			e.set(args[0], args[1])
			return nil
		})),
		value.Mutating("__delitem__(self, key)", "Remove a variable.", on(func(e *environ, args []any) any {
			e.pop(args[0], value.Absent)
			return nil
		})),
		value.Mutating("update(self, /, *other, **variables)", "Set variables, given as to dict().",
			func(t *value.Thread, args []any) any {
				given := value.DictType.Call(t, args[1].(value.Tuple), value.Keywords(args[2].(*value.Dict)))
				for name, text := range given.(*value.Dict).All() {
					args[0].(*environ).set(name, text)
				}
				return nil
			}),
	)
}

func addEnviron(m *value.Module) {
	of := func(t *value.Thread) *environ { return &environ{t.Host.Environ()} }
	m.Functions(
		value.IO("getenv(key, default=None)", "An environment variable, or a default.",
			func(t *value.Thread, args []any) any { return of(t).get(args[0], args[1]) }),
		value.Mutating("putenv(name, value, /)", "Set an environment variable.", func(t *value.Thread, args []any) any {
			of(t).set(args[0], args[1])
			return nil
		}),
		value.Mutating("unsetenv(name, /)", "Remove an environment variable.", func(t *value.Thread, args []any) any {
			of(t).pop(args[0], nil)
			return nil
		}),
	)
}
