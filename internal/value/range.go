package value

import (
	"math"

	"marceau/internal/syntax"
)

// Range is a range. Its step is never zero.
type Range struct{ Start, Stop, Step int }

var rangeIteratorType = NewType("range_iterator", nil)

// Count is the length, which may be more than an int can hold.
func (r Range) Count() uint {
	switch {
	case r.Step == 1 && r.Start < r.Stop:
		return uint(r.Stop - r.Start)
	case r.Step > 0 && r.Start < r.Stop:
		return uint(r.Stop-r.Start-1)/uint(r.Step) + 1
	case r.Step < 0 && r.Start > r.Stop:
		return uint(r.Start-r.Stop-1)/uint(-r.Step) + 1
	}
	return 0
}

// At is the item at a position.
func (r Range) At(i int) int { return r.Start + i*r.Step }

// Type implements Object.
func (r Range) Type() *Type { return RangeType }

// Truth implements Testable.
func (r Range) Truth() bool { return r.Count() > 0 }

// Len implements Sized.
func (r Range) Len() int {
	count := r.Count()
	if count > math.MaxInt {
		panic(OverflowError.New("the range is too long to have a len()"))
	}
	return int(count)
}

// ContainsInt is "n in r".
func (r Range) ContainsInt(n int) bool {
	if r.Step > 0 {
		return r.Start <= n && n < r.Stop && uint(n-r.Start)%uint(r.Step) == 0
	}
	return r.Stop < n && n <= r.Start && uint(r.Start-n)%uint(-r.Step) == 0
}

// Contains implements Container.
func (r Range) Contains(item any) bool {
	if f, ok := item.(float64); ok && f == math.Trunc(f) && !math.IsInf(f, 0) {
		item = Truncate(f)
	}
	n, ok := AsInt(item)
	return ok && r.ContainsInt(n)
}

// Item implements Indexable.
func (r Range) Item(_ *Thread, key any) any {
	slice, ok := key.(*Slice)
	if !ok {
		return r.At(Position(key, r.Len(), "range object"))
	}
	positions := slice.Over(r.Len())
	if slice.Step != nil {
		positions.Step = rangeBound(slice.Step) // It shows in the result, so it may not be clamped.
	}
	scaled := func(offset, n int) int {
		return ToInt(Binary(syntax.Add, offset, Binary(syntax.Mul, n, r.Step)))
	}
	return Range{scaled(r.Start, positions.Start), scaled(r.Start, positions.Stop), scaled(0, positions.Step)}
}

// Iter implements Iterable.
func (r Range) Iter(t *Thread) *Iterator { return countingIterator(t, r.Start, r.Step, r.Count()) }

// Reversed implements Reversible.
func (r Range) Reversed(t *Thread) *Iterator {
	return countingIterator(t, r.At(int(r.Count()-1)), -r.Step, r.Count())
}

func countingIterator(t *Thread, next, step int, left uint) *Iterator {
	return NewIterator(t, rangeIteratorType, func(t *Thread) (any, bool) {
		if left == 0 {
			return nil, false
		}
		left--
		next += step
		return t.Boxes.Int(next - step), true
	})
}

// canonical is the same for all ranges that have the same items.
func (r Range) canonical() Range {
	switch r.Count() {
	case 0:
		return Range{}
	case 1:
		return Range{Start: r.Start, Stop: 1}
	}
	return Range{r.Start, int(r.Count()), r.Step}
}

// Equal implements Comparable.
func (r Range) Equal(other any, _ Nesting) bool {
	that, ok := other.(Range)
	return ok && r.canonical() == that.canonical()
}

// Hash implements Hashable.
func (r Range) Hash(Nesting) int {
	c := r.canonical()
	return MixHash(MixHash(c.Start, c.Stop), c.Step)
}

// Repr implements Representable.
func (r Range) Repr(p *Printer) {
	parts := []any{r.Start, r.Stop, r.Step}
	if r.Step == 1 {
		parts = parts[:2]
	}
	p.Items("range(", parts, ")")
}
