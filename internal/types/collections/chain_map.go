package collections

import (
	"slices"

	"marceau/internal/value"
)

// ChainMap seeks a key in several dicts, and changes only the first.
type ChainMap struct{ Maps value.Tuple }

// ChainMapType is collections.ChainMap.
var ChainMapType = value.NewType("collections.ChainMap", nil)

func init() { ChainMapType.Define(defineChainMap) }

func newChainMap(maps ...any) *ChainMap {
	for _, m := range maps {
		if _, ok := value.AsDict(m); !ok {
			panic(value.TypeError.New("ChainMap takes dicts, not %s", value.TypeName(m)))
		}
	}
	if len(maps) == 0 {
		maps = []any{&value.Dict{}}
	}
	return &ChainMap{maps}
}

func defineChainMap(m *value.Members) {
	m.Constructor(value.Pure("ChainMap(*maps)", "Several dicts seen as one, in which the first wins.",
		func(_ *value.Thread, args []any) any {
			return newChainMap(args[0].(value.Tuple)...)
		}))
	m.Property("maps", func(_ *value.Thread, self any) any { return value.ListOf(self.(*ChainMap).Maps) })
	m.Property("parents", func(_ *value.Thread, self any) any { return newChainMap(self.(*ChainMap).Maps[1:]...) })
	m.Functions(fromKeys(func(d *value.Dict) any { return newChainMap(d) }))
	m.ContainerMethods()
	m.Methods(
		value.Pure("get(self, key, default=None)", "A key's value, or a default.",
			func(t *value.Thread, args []any) any {
				if c := args[0].(*ChainMap); c.Contains(args[1]) {
					return c.Item(t, args[1])
				}
				return args[2]
			}),
		value.Pure("new_child(self, m=None)", "A ChainMap with one more dict in front.",
			func(_ *value.Thread, args []any) any {
				first := args[1]
				if first == nil {
					first = &value.Dict{}
				}
				return newChainMap(append([]any{first}, args[0].(*ChainMap).Maps...)...)
			}),
		value.Pure("copy(self)", "A ChainMap with a copy of the first dict.", func(t *value.Thread, args []any) any {
			maps := slices.Clone(args[0].(*ChainMap).Maps)
			maps[0] = value.Call(t, value.Attr(t, maps[0], "copy"))
			return &ChainMap{maps}
		}),
		value.Mutating("setdefault(self, key, default=None)", "A key's value, set to a default if it had none.",
			func(t *value.Thread, args []any) any {
				c := args[0].(*ChainMap)
				if first, _ := value.AsDict(c.Maps[0]); !c.Contains(args[1]) {
					first.Set(args[1], args[2])
				}
				return c.Item(t, args[1])
			}),
	)
	for _, name := range []string{"keys", "values", "items"} {
		m.Property(name, func(t *value.Thread, self any) any { return value.Attr(t, self.(*ChainMap).merged(), name) })
	}
	for _, name := range []string{"update", "pop", "popitem", "clear", "__setitem__", "__delitem__"} {
		m.Property(name, func(t *value.Thread, self any) any { return value.Attr(t, self.(*ChainMap).Maps[0], name) })
	}
}

func (c *ChainMap) merged() *value.Dict {
	all := &value.Dict{}
	for _, m := range slices.Backward(c.Maps) {
		d, _ := value.AsDict(m)
		all.Merge(d)
	}
	return all
}

// Type implements value.Object.
func (c *ChainMap) Type() *value.Type { return ChainMapType }

// Len implements value.Sized.
func (c *ChainMap) Len() int { return c.merged().Len() }

// Iter implements value.Iterable.
func (c *ChainMap) Iter(t *value.Thread) *value.Iterator { return c.merged().Iter(t) }

// Contains implements value.Container.
func (c *ChainMap) Contains(key any) bool {
	return slices.ContainsFunc(c.Maps, func(m any) bool { return m.(value.Container).Contains(key) })
}

// Item implements value.Indexable.
func (c *ChainMap) Item(t *value.Thread, key any) (item any) {
	for _, m := range c.Maps {
		if t.Catch(value.KeyError, func() { item = value.Item(t, m, key) }) == nil {
			return item
		}
	}
	panic(value.NewKeyError(key))
}

// Equal implements value.Comparable.
func (c *ChainMap) Equal(other any, depth value.Nesting) bool {
	if that, ok := other.(*ChainMap); ok {
		other = that.merged()
	}
	return c.merged().Equal(other, depth)
}

// Repr implements value.Representable.
func (c *ChainMap) Repr(p *value.Printer) { p.Items("ChainMap(", c.Maps, ")") }
