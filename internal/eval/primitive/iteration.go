package primitive

import "marceau/internal/value"

// Open starts a loop over a Value. It gives one that loops go through by position as it is, a *value.TableWalk
// for a dict or a set, and otherwise an iterator. Unpacked says that the loop only takes each item apart.
func Open(unpacked bool) *Primitive {
	return Of1(func(m *Machine, v Value) Value {
		switch v.ref.(type) {
		case *value.List, value.Tuple, value.Range, string:
			return v
		}
		if walk := value.WalkTable(v.ref, unpacked); walk != nil {
			return ValueOf(walk)
		}
		return iterate(m, v)
	}).Means(Opening)
}

// Iterate is iter(v).
func Iterate() *Primitive { return Of1(iterate) }

func iterate(m *Machine, v Value) Value { return ValueOf(value.Iter(m.Thread(), m.Box(v))) }

// Next gives the next item of what Iterate gave, or else Unbound.
func Next() *Primitive {
	return Of1(func(m *Machine, iterator Value) Value {
		if item, ok := iterator.ref.(*value.Iterator).Next(m.Thread()); ok {
			return ValueOf(item)
		}
		return Unbound
	})
}
