package value

import (
	"math"
	"math/big"

	"marceau/internal/syntax"
)

// Item is x[key].
func Item(t *Thread, x, key any) any {
	switch x := x.(type) {
	case string:
		if slice, ok := key.(*Slice); ok {
			return SliceStr(x, slice.Over(StrLen(x)))
		}
		return BoxChar(StrAt(x, toIndex(key, "string")))
	case Indexable:
		return x.Item(t, key)
	}
	panic(TypeError.New("'%s' object is not subscriptable", TypeName(x)))
}

func toIndex(key any, kind string) int {
	if i, ok := AsInt(key); ok {
		return i
	}
	if _, huge := key.(*big.Int); huge {
		panic(IndexError.New("cannot fit 'int' into an index-sized integer"))
	}
	panic(TypeError.New("%s indices must be integers or slices, not %s", kind, TypeName(key)))
}

// Position turns an index, which may count from the end, into a position in a
// sequence of this length and kind.
func Position(key any, length int, kind string) int {
	i := toIndex(key, kind)
	if i < 0 {
		i += length
	}
	if i < 0 || i >= length {
		panic(IndexError.New("%s index out of range", kind))
	}
	return i
}

// Slice is a slice object.
type Slice struct{ Start, Stop, Step any }

// Over gives the positions that the slice picks from a sequence.
func (s *Slice) Over(length int) Range {
	step := 1
	if s.Step != nil {
		step = SliceBound(s.Step)
	}
	start, stop := 0, math.MaxInt
	if step < 0 {
		start, stop = math.MaxInt, math.MinInt
	}
	if s.Start != nil {
		start = SliceBound(s.Start)
	}
	if s.Stop != nil {
		stop = SliceBound(s.Stop)
	}
	return Positions(start, stop, step, length)
}

// Positions gives what [start:stop:step] picks from a sequence.
func Positions(start, stop, step, length int) Range {
	low, high := 0, length
	if step == 0 {
		panic(ValueError.New("slice step cannot be zero"))
	} else if step < 0 {
		low, high = -1, length-1
	}
	if start < 0 {
		start += length
	}
	if stop < 0 {
		stop += length
	}
	return Range{min(max(start, low), high), min(max(stop, low), high), step}
}

// SliceBound reads a bound of a slice, clamping a huge one.
func SliceBound(v any) int {
	if n, ok := AsInt(v); ok {
		return n
	}
	if huge, ok := v.(*big.Int); ok {
		return huge.Sign() * math.MaxInt
	}
	panic(TypeError.New("slice indices must be integers or None, not %s", TypeName(v)))
}

// SliceItems copies the items at some positions.
func SliceItems[T any](items []T, positions Range) []T {
	picked := make([]T, positions.Len())
	pickItems(picked, items, positions)
	return picked
}

func pickItems[T any](picked, items []T, positions Range) {
	if positions.Step == 1 {
		copy(picked, items[positions.Start:])
		return
	}
	for i := range picked {
		picked[i] = items[positions.At(i)]
	}
}

func (s *Slice) parts() []any { return []any{s.Start, s.Stop, s.Step} }

// Type implements Object.
func (s *Slice) Type() *Type { return SliceType }

// Repr implements Representable.
func (s *Slice) Repr(p *Printer) { p.Items("slice(", s.parts(), ")") }

// Equal implements Comparable.
func (s *Slice) Equal(other any, depth Nesting) bool {
	that, ok := other.(*Slice)
	return ok && depth.EqualItems(s.parts(), that.parts())
}

// Compare implements Ordered.
func (s *Slice) Compare(op syntax.CompareOp, other any, depth Nesting) (result, ok bool) {
	that, ok := other.(*Slice)
	return ok && depth.OrderItems(op, s.parts(), that.parts()), ok
}
