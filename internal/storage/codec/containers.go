package codec

import (
	"math"

	"marceau/internal/types/collections"
	"marceau/internal/value"
)

func init() {
	registerBuiltinContainers()
	registerCollections()
}

func registerBuiltinContainers() {
	Register(Kind[*value.Set]{Name: "set",
		Split: func(s *value.Set) []any {
			parts := append(make([]any, 0, 1+s.Len()), s.Frozen)
			for item := range s.All() {
				parts = append(parts, item)
			}
			return parts
		},
		Join: func(p *Parts) *value.Set {
			frozen, s := Part[bool](p), value.SetOf(p.Rest()...)
			s.Frozen = frozen
			return s
		}})
	Register(Kind[value.Range]{Name: "range",
		Split: func(r value.Range) []any { return []any{r.Start, r.Stop, r.Step} },
		Join: func(p *Parts) value.Range {
			r := value.Range{Start: Part[int](p), Stop: Part[int](p), Step: Part[int](p)}
			if r.Step == 0 {
				panic(malformed("a range has no step"))
			}
			return r
		}})
	Register(Kind[*value.Slice]{Name: "slice",
		Split: func(s *value.Slice) []any { return []any{s.Start, s.Stop, s.Step} },
		Join:  func(p *Parts) *value.Slice { return &value.Slice{Start: p.Next(), Stop: p.Next(), Step: p.Next()} }})
	Register(Kind[*value.ByteArray]{Name: "bytearray",
		Split: func(a *value.ByteArray) []any { return []any{value.Bytes(a.Data)} },
		Join:  func(p *Parts) *value.ByteArray { return &value.ByteArray{Data: []byte(Part[value.Bytes](p))} }})
	Register(Kind[*value.DictView]{Name: "view",
		Split: func(v *value.DictView) []any { return []any{v.Dict, v.Type().Name} },
		Join: func(p *Parts) *value.DictView {
			return Part[*value.Dict](p).View(oneOf(Part[string](p), value.KeysView, value.ValuesView, value.ItemsView))
		}})
}

func oneOf(name string, types ...*value.Type) *value.Type {
	for _, typ := range types {
		if typ.Name == name {
			return typ
		}
	}
	panic(malformed("a part names the wrong type"))
}

func registerCollections() {
	Register(Kind[*collections.Counter]{Name: "Counter",
		Split: func(c *collections.Counter) []any { return pairs(c.Dict) },
		Join:  func(p *Parts) *collections.Counter { return &collections.Counter{Dict: dictOf(p.Rest(), false)} }})
	Register(Kind[*collections.OrderedDict]{Name: "OrderedDict",
		Split: func(d *collections.OrderedDict) []any { return pairs(d.Dict) },
		Join: func(p *Parts) *collections.OrderedDict {
			return &collections.OrderedDict{Dict: dictOf(p.Rest(), false)}
		}})
	Register(Kind[*collections.DefaultDict]{Name: "defaultdict",
		Split: func(d *collections.DefaultDict) []any { return append([]any{d.Factory}, pairs(d.Dict)...) },
		Join: func(p *Parts) *collections.DefaultDict {
			return &collections.DefaultDict{Factory: PartOrNone[value.Callable](p), Dict: dictOf(p.Rest(), false)}
		}})
	Register(Kind[*collections.Deque]{Name: "deque",
		Split: func(d *collections.Deque) []any { return append([]any{d.Limit}, d.Items()...) },
		Join: func(p *Parts) *collections.Deque {
			limit := p.Next()
			if limit != nil {
				limit = (&Parts{items: []any{limit}}).Int(0, math.MaxInt)
			}
			return collections.NewDeque(p.Rest(), limit)
		}})
	Register(Kind[*collections.ChainMap]{Name: "ChainMap",
		Split: func(c *collections.ChainMap) []any { return c.Maps },
		Join: func(p *Parts) *collections.ChainMap {
			return Construct(collections.ChainMapType, p.Rest(), nil).(*collections.ChainMap)
		}})
}
