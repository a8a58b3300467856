package primitive

import "marceau/internal/value"

// Sorted sorts a sequence by another, which has a key for each item, and in reverse if its third argument says so.
func Sorted(items, keys Type) *Primitive {
	switch items {
	case Ints:
		return sortedItems[int](keys)
	case Floats:
		return sortedItems[float64](keys)
	case Strs:
		return sortedItems[string](keys)
	default:
		return sortedItems[any](keys)
	}
}

func sortedItems[T any](keys Type) *Primitive {
	switch keys {
	case Ints:
		return sortedBy[T](value.OrderOfInts)
	case Strs:
		return sortedBy[T](value.OrderOfStrs)
	case Floats:
		return sortedBy[T](orderOfFloats)
	default:
		return sortedBy[T](value.OrderOf)
	}
}

func orderOfFloats(t *value.Thread, room []value.SortEntry, keys []float64, reverse bool) []value.SortEntry {
	return value.OrderOf(t, room, value.ListOf(keys).Items, reverse)
}

func sortedBy[T, K any](order func(*value.Thread, []value.SortEntry, []K, bool) []value.SortEntry) *Primitive {
	return withArena(func(memory *Arena[T]) *Primitive {
		room := make([]value.SortEntry, value.FewKeys)
		return Of3(func(m *Machine, items []T, keys []K, reverse bool) []T {
			entries := order(m.Thread(), room, keys, reverse)
			result := memory.Take(len(items))
			for i, e := range entries {
				result[i] = items[e.Index]
			}
			m.Spend(len(items))
			return result
		})
	})
}
