package value

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/sys/memory"
)

// Tuple is a tuple. Its items never change, so tuples may share them.
type Tuple []any

// List is a list.
type List struct{ Items []any }

var (
	tupleIteratorType = NewType("tuple_iterator", nil)
	listIteratorType  = NewType("list_iterator", nil)
	// ReversedType is the type of what reversed() gives.
	ReversedType = NewType("reversed", nil)
)

// AsTuple gives the items of a tuple, named or plain.
func AsTuple(v any) (Tuple, bool) {
	switch v := v.(type) {
	case Tuple:
		return v, true
	case interface{ tuple() Tuple }:
		return v.tuple(), true
	}
	return nil, false
}

// AsItems gives the items of a tuple or a list, without copying them.
func AsItems(v any) ([]any, bool) {
	if list, ok := v.(*List); ok {
		return list.Items, true
	}
	return AsTuple(v)
}

func (s Tuple) tuple() Tuple { return s }

// Type implements Object.
func (s Tuple) Type() *Type { return TupleType }

// Len implements Sized.
func (s Tuple) Len() int { return len(s) }

// Hash implements Hashable.
func (s Tuple) Hash(depth Nesting) int { return depth.HashItems(s) }

// Contains implements Container.
func (s Tuple) Contains(item any) bool { return Nesting{}.holds(s, item) }

// Equal implements Comparable.
func (s Tuple) Equal(other any, depth Nesting) bool {
	that, ok := AsTuple(other)
	return ok && depth.EqualItems(s, that)
}

// Compare implements Ordered.
func (s Tuple) Compare(op syntax.CompareOp, other any, depth Nesting) (result, ok bool) {
	that, ok := AsTuple(other)
	return ok && depth.OrderItems(op, s, that), ok
}

// Item implements Indexable.
func (s Tuple) Item(_ *Thread, key any) any {
	if slice, ok := key.(*Slice); ok {
		positions := slice.Over(len(s))
		items, boxed := NewTuple(positions.Len())
		pickItems(items, s, positions)
		return boxed
	}
	return s[Position(key, len(s), "tuple")]
}

// Binary implements Operand.
func (s Tuple) Binary(op syntax.BinaryOp, other any, _ bool) (any, bool) {
	tail, joins := AsTuple(other)
	items, ok := sequenceBinary(op, s, other, tail, joins)
	return Tuple(items), ok
}

// Iter implements Iterable.
func (s Tuple) Iter(t *Thread) *Iterator { return (&List{s}).iterator(t, tupleIteratorType) }

// Reversed implements Reversible.
func (s Tuple) Reversed(t *Thread) *Iterator { return (&List{s}).Reversed(t) }

// Repr implements Representable.
func (s Tuple) Repr(p *Printer) {
	if len(s) == 1 {
		p.Items("(", s, ",)")
	} else {
		p.Items("(", s, ")")
	}
}

func sequenceBinary(op syntax.BinaryOp, items []any, other any, tail []any, joins bool) ([]any, bool) {
	if op == syntax.Add && joins {
		CheckSize(len(items)+len(tail), ItemSize)
		return slices.Concat(items, tail), true
	}
	if op != syntax.Mul {
		return nil, false
	}
	n, ok := repeatCount(other)
	if !ok || len(items) == 0 {
		return nil, ok
	}
	CheckSize(n, len(items)*ItemSize)
	repeated := memory.Make[any](n*len(items), n*len(items))
	for filled := copy(repeated, items); filled < len(repeated); filled *= 2 {
		copy(repeated[filled:], repeated[:filled])
	}
	return repeated, true
}

// Type implements Object.
func (l *List) Type() *Type { return ListType }

// Len implements Sized.
func (l *List) Len() int { return len(l.Items) }

// Contains implements Container.
func (l *List) Contains(item any) bool { return Tuple(l.Items).Contains(item) }

// Equal implements Comparable.
func (l *List) Equal(other any, depth Nesting) bool {
	that, ok := other.(*List)
	return ok && depth.EqualItems(l.Items, that.Items)
}

// Compare implements Ordered.
func (l *List) Compare(op syntax.CompareOp, other any, depth Nesting) (result, ok bool) {
	that, ok := other.(*List)
	return ok && depth.OrderItems(op, l.Items, that.Items), ok
}

// Item implements Indexable.
func (l *List) Item(_ *Thread, key any) any {
	if slice, ok := key.(*Slice); ok {
		positions := slice.Over(len(l.Items))
		picked := NewList(positions.Len())
		pickItems(picked.Items, l.Items, positions)
		return picked
	}
	return l.Items[Position(key, len(l.Items), "list")]
}

// Binary implements Operand.
func (l *List) Binary(op syntax.BinaryOp, other any, _ bool) (any, bool) {
	var tail []any
	that, joins := other.(*List)
	if joins {
		tail = that.Items
	}
	items, ok := sequenceBinary(op, l.Items, other, tail, joins)
	return &List{items}, ok
}

// Iter implements Iterable.
func (l *List) Iter(t *Thread) *Iterator { return l.iterator(t, listIteratorType) }

func (l *List) iterator(t *Thread, typ *Type) *Iterator {
	i := 0
	return NewIterator(t, typ, func(*Thread) (any, bool) {
		if i >= len(l.Items) {
			return nil, false
		}
		i++
		return l.Items[i-1], true
	})
}

// Reversed implements Reversible.
func (l *List) Reversed(t *Thread) *Iterator {
	i := len(l.Items)
	return NewIterator(t, ReversedType, func(*Thread) (any, bool) {
		i--
		if i < 0 || i >= len(l.Items) {
			return nil, false
		}
		return l.Items[i], true
	})
}

// Repr implements Representable.
func (l *List) Repr(p *Printer) { p.Inside(l, "[...]", func() { p.Items("[", l.Items, "]") }) }
