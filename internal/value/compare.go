package value

import (
	"cmp"
	"math"
	"math/big"
	"strings"

	"marceau/internal/syntax"
)

// Equal is x == y.
func Equal(x, y any) bool { return Nesting{}.Equal(x, y) }

// Less is x < y.
func Less(x, y any) bool {
	if a, ok := UnboxInt(x); ok {
		if b, ok := UnboxInt(y); ok {
			return a < b
		}
	}
	a, aTuple := x.(Tuple)
	b, bTuple := y.(Tuple)
	if aTuple && bTuple {
		// Ints are what heaps and sorts are mostly ordered by.
		for len(a) > 0 && len(b) > 0 {
			m, mInt := UnboxInt(a[0])
			n, nInt := UnboxInt(b[0])
			if !mInt || !nInt {
				break
			} else if m != n {
				return m < n
			}
			a, b = a[1:], b[1:]
		}
		return Nesting{depth: 1}.OrderItems(syntax.Less, a, b)
	}
	if order, ok := compareAlike(x, y); ok {
		return order < 0
	}
	return Nesting{}.Order(syntax.Less, x, y)
}

// compareAlike orders two ints, two strs, or two floats that are not NaN.
func compareAlike(x, y any) (order int, ok bool) {
	if a, ok := UnboxInt(x); ok {
		b, ok := UnboxInt(y)
		return BoolToInt(a > b) - BoolToInt(a < b), ok
	}
	switch a := x.(type) {
	case float64:
		b, ok := y.(float64)
		return BoolToInt(a > b) - BoolToInt(a < b), ok && !math.IsNaN(a) && !math.IsNaN(b)
	case string:
		b, ok := y.(string)
		return strings.Compare(a, b), ok
	}
	return 0, false
}

// Same is the equality that containers use: x is y or x == y.
func Same(x, y any) bool { return Nesting{}.Same(x, y) }

// Compare is x op y, for any comparison.
func Compare(t *Thread, op syntax.CompareOp, x, y any) bool {
	if op <= syntax.NotEqual {
		if order, ok := compareAlike(x, y); ok {
			return op.Holds(order)
		}
	}
	if a, ok := x.(*ComparisonKey); ok && op <= syntax.NotEqual {
		if b, ok := y.(*ComparisonKey); ok {
			// The items may be keys too.
			t.Enter()
			x, y = Call(t, a.Function, a.Item, b.Item), 0
			t.Leave()
		}
	}
	switch op {
	case syntax.Equal, syntax.NotEqual:
		return t.Walk().Equal(x, y) == (op == syntax.Equal)
	case syntax.In, syntax.NotIn:
		return Contains(t, y, x) == (op == syntax.In)
	case syntax.Is, syntax.IsNot:
		return Identical(x, y) == (op == syntax.Is)
	default:
		return t.Walk().Order(op, x, y)
	}
}

// Identical is "x is y". Numbers and strings have no identity, so equal ones
// of the same type are identical, and so are all NaNs.
func Identical(x, y any) bool {
	switch x := x.(type) {
	case float64:
		y, ok := y.(float64)
		return ok && (math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y))
	case *big.Int:
		y, ok := y.(*big.Int)
		return ok && x.Cmp(y) == 0
	case Tuple:
		y, ok := y.(Tuple)
		return ok && len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
	}
	return x == y
}

// Same is Same, inside a walk.
func (n Nesting) Same(x, y any) bool {
	switch x := x.(type) {
	case int:
		if y, ok := y.(int); ok {
			return x == y
		}
	case string:
		if y, ok := y.(string); ok {
			return x == y
		}
	case Tuple:
		if y, ok := y.(Tuple); ok {
			return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0] || n.Deeper().EqualItems(x, y))
		}
	}
	return Identical(x, y) || n.Equal(x, y)
}

// Equal is Equal, inside a walk.
func (n Nesting) Equal(x, y any) bool {
	switch a := x.(type) {
	case string:
		if b, ok := y.(string); ok {
			return a == b
		}
	case int, float64, bool, *big.Int:
		if order, ok := compareNumbers(x, y); ok {
			return order == 0
		}
	case Comparable:
		return a.Equal(y, n.Deeper())
	}
	if b, ok := y.(Comparable); ok {
		return b.Equal(x, n.Deeper())
	}
	return x == y
}

// Order is x op y, for <, <=, > and >=.
func (n Nesting) Order(op syntax.CompareOp, x, y any) bool {
	switch a := x.(type) {
	case string:
		if b, ok := y.(string); ok {
			return op.Holds(strings.Compare(a, b))
		}
	case int, float64, bool, *big.Int:
		if order, ok := compareNumbers(x, y); ok {
			return order != unordered && op.Holds(order)
		}
	case Ordered:
		if result, ok := a.Compare(op, y, n.Deeper()); ok {
			return result
		}
	}
	if b, ok := y.(Ordered); ok {
		mirrored := [...]syntax.CompareOp{syntax.Greater, syntax.GreaterEqual, syntax.Less, syntax.LessEqual}[op]
		if result, ok := b.Compare(mirrored, x, n.Deeper()); ok {
			return result
		}
	}
	panic(TypeError.New("'%s' not supported between instances of '%s' and '%s'", op, TypeName(x), TypeName(y)))
}

// unordered is the order of a NaN and any number.
const unordered = 2

// compareNumbers compares exactly, without rounding an integer to a float.
func compareNumbers(x, y any) (order int, ok bool) {
	if a, ok := x.(int); ok {
		if b, ok := y.(int); ok {
			return cmp.Compare(a, b), true
		}
	}
	a, aExact := exactFloat(x)
	b, bExact := exactFloat(y)
	_, bBig := y.(*big.Int)
	_, bInt := y.(int)
	switch {
	case !bExact && !bBig && !bInt:
		return 0, false
	case math.IsNaN(a) || math.IsNaN(b):
		return unordered, true
	case aExact && bExact:
		return cmp.Compare(a, b), true
	case aExact:
		return big.NewFloat(a).Cmp(new(big.Float).SetInt(ToBig(y))), true
	case bExact:
		return new(big.Float).SetInt(ToBig(x)).Cmp(big.NewFloat(b)), true
	}
	return ToBig(x).Cmp(ToBig(y)), true
}

func exactFloat(v any) (float64, bool) {
	if f, ok := v.(float64); ok {
		return f, true
	}
	n, ok := AsInt(v)
	return float64(n), ok && IsExactFloat(n)
}

// EqualItems compares two sequences.
func (n Nesting) EqualItems(x, y []any) bool {
	if len(x) != len(y) {
		return false
	}
	if len(x) > 0 && n.memo.inUse() {
		return n.memo.once(x, y, func() int { return BoolToInt(n.equalItems(x, y)) }) != 0
	}
	return n.equalItems(x, y)
}

func (n Nesting) equalItems(x, y []any) bool {
	for i, item := range x {
		if !sameBox(item, y[i]) && !sameInts(item, y[i]) && !n.Same(item, y[i]) {
			return false
		}
	}
	return true
}

func sameInts(x, y any) bool {
	a, aInt := x.(int)
	b, bInt := y.(int)
	return aInt && bInt && a == b
}

// OrderItems orders two sequences by their first difference.
func (n Nesting) OrderItems(op syntax.CompareOp, x, y []any) bool {
	for i := range min(len(x), len(y)) {
		order, alike := compareAlike(x[i], y[i])
		if alike && order != 0 {
			return op.Holds(order)
		}
		if !alike && !n.Same(x[i], y[i]) {
			return n.Order(op, x[i], y[i])
		}
	}
	return op.Holds(len(x) - len(y))
}

func (n Nesting) holds(items []any, item any) bool {
	for _, candidate := range items {
		if n.Same(candidate, item) {
			return true
		}
	}
	return false
}

// Contains is "item in container".
func Contains(t *Thread, container, item any) bool {
	switch container := container.(type) {
	case string:
		part, ok := item.(string)
		if !ok {
			panic(TypeError.New("'in <string>' requires string as left operand, not %s", TypeName(item)))
		}
		return strings.Contains(container, part)
	case Tuple:
		return t.Walk().holds(container, item)
	case *List:
		return t.Walk().holds(container.Items, item)
	case Container:
		return container.Contains(item)
	case Iterable:
		for candidate := range Each(t, container) {
			if t.Walk().Same(candidate, item) {
				return true
			}
		}
		return false
	}
	panic(TypeError.New("argument of type '%s' is not iterable", TypeName(container)))
}
