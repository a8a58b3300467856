package value

import "marceau/internal/syntax"

// The types of a dict's views.
var (
	KeysView   = NewType("dict_keys", nil)
	ValuesView = NewType("dict_values", nil)
	ItemsView  = NewType("dict_items", nil)

	dictIteratorType = NewType("dict_iterator", nil)
)

// DictView is a live view of a dict's keys, values or items.
type DictView struct {
	Dict *Dict
	kind *Type
}

// View gives the KeysView, the ValuesView or the ItemsView.
func (d *Dict) View(kind *Type) *DictView { return &DictView{d, kind} }

func (v *DictView) item(key, held any) any {
	switch v.kind {
	case KeysView:
		return key
	case ValuesView:
		return held
	}
	return Pair(key, held)
}

func (v *DictView) items() []any {
	items := make([]any, 0, v.Len())
	for key, held := range v.Dict.All() {
		items = append(items, v.item(key, held))
	}
	return items
}

// Type implements Object.
func (v *DictView) Type() *Type { return v.kind }

// Len implements Sized.
func (v *DictView) Len() int { return v.Dict.Len() }

// Iter implements Iterable.
func (v *DictView) Iter(t *Thread) *Iterator {
	return v.Dict.iterator(t, dictIteratorType, false, v.item)
}

// Reversed implements Reversible.
func (v *DictView) Reversed(t *Thread) *Iterator {
	return v.Dict.iterator(t, dictIteratorType, true, v.item)
}

// Contains implements Container.
func (v *DictView) Contains(item any) bool {
	switch v.kind {
	case KeysView:
		return v.Dict.Contains(item)
	case ValuesView:
		return Tuple(v.items()).Contains(item)
	}
	pair, ok := AsTuple(item)
	if !ok || len(pair) != 2 {
		return false
	}
	held, ok := v.Dict.Get(pair[0])
	return ok && Same(held, pair[1])
}

// Repr implements Representable.
func (v *DictView) Repr(p *Printer) {
	p.Inside(v, "...", func() { p.Items(v.kind.Name+"([", v.items(), "])") })
}

// setLike is what keys, items and sets have in common.
type setLike interface {
	Sized
	Container
	items() []any
}

func asSetLike(v any) (setLike, bool) {
	if view, ok := v.(*DictView); ok {
		return view, view.kind != ValuesView
	}
	set, ok := v.(*Set)
	return set, ok
}

// Equal implements Comparable.
func (v *DictView) Equal(other any, _ Nesting) bool {
	result, ok := v.Compare(syntax.Equal, other, Nesting{})
	return ok && result || any(v) == other
}

// Compare implements Ordered.
func (v *DictView) Compare(op syntax.CompareOp, other any, _ Nesting) (result, ok bool) {
	that, ok := asSetLike(other)
	if !ok || v.kind == ValuesView {
		return false, false
	}
	var small, large setLike = v, that
	if op == syntax.Greater || op == syntax.GreaterEqual {
		small, large = large, small
	}
	for _, item := range small.items() {
		if !large.Contains(item) {
			return false, true
		}
	}
	return op.Holds(v.Len() - that.Len()), true
}

// Binary implements Operand.
func (v *DictView) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	items, ok := AsItems(other)
	if that, isSet := asSetLike(other); isSet {
		items, ok = that.items(), true
	}
	if !ok || v.kind == ValuesView {
		return nil, false
	}
	left, right := SetOf(v.items()...), SetOf(items...)
	if reflected {
		left, right = right, left
	}
	return left.Binary(op, right, false)
}
