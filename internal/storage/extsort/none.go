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
