package extsort

import (
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// less is a < b, except that None is beyond every other value, at the end that comes out last.
func (o Order) less(a, b any, depth value.Nesting) bool {
	if a == nil || b == nil {
		return (a == nil) != (b == nil) && (a == nil) == o.Descending
	}
	if x, y, ok := cellsOfRecords(a, b); ok {
		return o.lessItems(x, y, depth.Deeper())
	}
	_, aIsList := a.(*value.List)
	_, bIsList := b.(*value.List)
	if x, ok := value.AsItems(a); ok && aIsList == bIsList {
		if y, ok := value.AsItems(b); ok {
			return o.lessItems(x, y, depth.Deeper())
		}
	}
	return depth.Order(syntax.Less, a, b)
}

func (o Order) lessItems(x, y []any, depth value.Nesting) bool {
	for i := range min(len(x), len(y)) {
		if !depth.Same(x[i], y[i]) {
			return o.less(x[i], y[i], depth)
		}
	}
	return len(x) < len(y)
}

// cellsOfRecords gives the cells of two o records with the same columns, which sort as the lines of a table do.
func cellsOfRecords(a, b any) (x, y []any, ok bool) {
	first, _ := a.(*value.Dict)
	second, _ := b.(*value.Dict)
	if first == nil || second == nil || !first.Record || !second.Record || first.Len() != second.Len() {
		return nil, nil, false
	}
	x, y = make([]any, 0, first.Len()), make([]any, 0, first.Len())
	for key, cell := range first.All() {
		other, found := second.Get(key)
		if !found {
			return nil, nil, false
		}
		x, y = append(x, cell), append(y, other)
	}
	return x, y, true
}
