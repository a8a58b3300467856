package value

import "marceau/internal/syntax"

// ComparisonKey is an item that a user's function orders, as functools.cmp_to_key
// makes. Calling the function takes a thread, so only Compare can compare two.
type ComparisonKey struct{ Item, Function any }

var comparisonKeyType = NewType("functools.KeyWrapper", nil)

func init() {
	comparisonKeyType.Define(func(m *Members) {
		m.Property("obj", func(_ *Thread, self any) any { return self.(*ComparisonKey).Item })
	})
}

// Type implements Object.
func (k *ComparisonKey) Type() *Type { return comparisonKeyType }

// Compare implements Ordered, for callers without a thread, by refusing.
func (k *ComparisonKey) Compare(_ syntax.CompareOp, other any, _ Nesting) (result, ok bool) {
	if _, ok := other.(*ComparisonKey); ok {
		panic(NotImplementedError.New("comparing keys of cmp_to_key is not supported here").
			WithHint("pass cmp_to_key(f) as the whole key of sorted, min or max"))
	}
	return false, false
}

// Equal implements Comparable.
func (k *ComparisonKey) Equal(other any, depth Nesting) bool {
	equal, _ := k.Compare(syntax.Equal, other, depth)
	return equal
}
