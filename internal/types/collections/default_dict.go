package collections

import (
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// DefaultDict is a dict that makes the value of a missing key.
type DefaultDict struct {
	*value.Dict
	// Factory is a function without parameters, or None.
	Factory any
}

// DefaultDictType is collections.defaultdict.
var DefaultDictType = value.NewType("collections.defaultdict", value.DictType)

func init() { DefaultDictType.Define(defineDefaultDict) }

func defineDefaultDict(m *value.Members) {
	m.Constructor(value.Pure("defaultdict(default_factory=None, source=(), /, **items)",
		"A dict that calls a function to fill in a missing key.",
		func(t *value.Thread, args []any) any {
			if _, ok := args[0].(value.Callable); !ok && args[0] != nil {
				panic(value.TypeError.New("first argument must be callable or None"))
			}
			return &DefaultDict{value.NewDict(t, args[1], args[2].(*value.Dict)), args[0]}
		}))
	m.Property("default_factory", func(_ *value.Thread, self any) any { return self.(*DefaultDict).Factory })
	m.Functions(fromKeys(func(d *value.Dict) any { return &DefaultDict{Dict: d} }))
	m.Methods(value.Pure("copy(self, /)", "A new defaultdict of the same items.",
		func(_ *value.Thread, args []any) any {
			d := args[0].(*DefaultDict)
			return &DefaultDict{d.Copy(), d.Factory}
		}))
}

// fromKeys is dict.fromkeys for another kind of mapping.
func fromKeys(wrap func(*value.Dict) any) *value.Builtin {
	return value.Pure("fromkeys(iterable, value=None)", "A mapping that gives each key the same value.",
		func(t *value.Thread, args []any) any {
			return wrap(value.Call(t, value.Attr(t, value.DictType, "fromkeys"), args...).(*value.Dict))
		})
}

// Type implements value.Object.
func (d *DefaultDict) Type() *value.Type { return DefaultDictType }

// Item implements value.Indexable.
func (d *DefaultDict) Item(t *value.Thread, key any) any {
	if v, ok := d.Get(key); ok {
		return v
	}
	if d.Factory == nil {
		panic(value.NewKeyError(key))
	}
	v := value.Call(t, d.Factory)
	t.Affect(value.ValueEffect)
	d.Set(key, v)
	return v
}

// Binary implements value.Operand.
func (d *DefaultDict) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	union, ok := d.Dict.Binary(op, other, reflected)
	merged, _ := union.(*value.Dict)
	return &DefaultDict{merged, d.Factory}, ok
}

// Repr implements value.Representable.
func (d *DefaultDict) Repr(p *value.Printer) { p.Items("defaultdict(", []any{d.Factory, d.Dict}, ")") }
