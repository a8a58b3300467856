package collections

import (
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// OrderedDict is a dict whose order can be changed, and counts for equality.
type OrderedDict struct{ *value.Dict }

// OrderedDictType is collections.OrderedDict.
var OrderedDictType = value.NewType("collections.OrderedDict", value.DictType)

func init() { OrderedDictType.Define(defineOrderedDict) }

func defineOrderedDict(m *value.Members) {
	m.Constructor(value.Pure("OrderedDict(source=(), /, **items)", "A dict whose order can be changed.",
		func(t *value.Thread, args []any) any {
			return &OrderedDict{value.NewDict(t, args[0], args[1].(*value.Dict))}
		}))
	m.Functions(fromKeys(func(d *value.Dict) any { return &OrderedDict{d} }))
	m.Methods(
		value.Pure("copy(self, /)", "A new OrderedDict of the same items.", func(_ *value.Thread, args []any) any {
			return &OrderedDict{args[0].(*OrderedDict).Copy()}
		}),
		value.Mutating("popitem(self, /, last=True)", "Remove and give the last or the first pair.",
			func(_ *value.Thread, args []any) any {
				return args[0].(*OrderedDict).PopItem(value.Truth(args[1]))
			}),
		value.Mutating("move_to_end(self, /, key, last=True)", "Make a key the last, or the first.",
			func(_ *value.Thread, args []any) any {
				args[0].(*OrderedDict).moveToEnd(args[1], value.Truth(args[2]))
				return nil
			}),
	)
}

func (d *OrderedDict) moveToEnd(key any, last bool) {
	v, ok := d.Delete(key)
	if !ok {
		panic(value.NewKeyError(key))
	}
	var after value.Dict
	if !last {
		after.Table, d.Table = d.Table, after.Table
	}
	d.Set(key, v)
	d.Merge(&after)
}

func (d *OrderedDict) pairs() []any {
	pairs := make([]any, 0, d.Len())
	for key, v := range d.All() {
		pairs = append(pairs, value.Tuple{key, v})
	}
	return pairs
}

// Type implements value.Object.
func (d *OrderedDict) Type() *value.Type { return OrderedDictType }

// Equal implements value.Comparable.
func (d *OrderedDict) Equal(other any, depth value.Nesting) bool {
	if that, ok := other.(*OrderedDict); ok {
		return depth.EqualItems(d.pairs(), that.pairs())
	}
	return d.Dict.Equal(other, depth)
}

// Binary implements value.Operand.
func (d *OrderedDict) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	union, ok := d.Dict.Binary(op, other, reflected)
	merged, _ := union.(*value.Dict)
	return &OrderedDict{merged}, ok
}

// Repr implements value.Representable.
func (d *OrderedDict) Repr(p *value.Printer) {
	if d.Len() == 0 {
		p.Text("OrderedDict()")
		return
	}
	p.Inside(d, "...", func() { p.Items("OrderedDict([", d.pairs(), "])") })
}
