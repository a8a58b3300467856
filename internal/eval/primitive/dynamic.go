package primitive

import (
	"cmp"
	"math"
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Binary gives an operator on Values. Ints and floats stay unboxed.
func Binary(op syntax.BinaryOp) *Primitive {
	return Custom(func(c *Call) func() Value {
		x, y := Arg[Value](c, 0), Arg[Value](c, 1)
		switch op {
		case syntax.Add:
			return func() Value {
				left, right := x.Get(), y.Get()
				a, aInt := left.Int()
				b, bInt := right.Int()
				if sum, ok := value.AddInts(a, b); ok && aInt && bInt {
					return IntValue(sum)
				}
				return c.binary(op, left, right)
			}
		case syntax.Sub:
			return func() Value {
				left, right := x.Get(), y.Get()
				a, aInt := left.Int()
				b, bInt := right.Int()
				if difference, ok := value.SubInts(a, b); ok && aInt && bInt {
					return IntValue(difference)
				}
				return c.binary(op, left, right)
			}
		default:
			return func() Value { return c.binary(op, x.Get(), y.Get()) }
		}
	}, Boxed, Boxed).operator(op)
}

func (c *Call) binary(op syntax.BinaryOp, x, y Value) Value {
	a, aInt := x.Int()
	b, bInt := y.Int()
	if aInt && bInt && op != syntax.Div {
		if n, ok := intOperation(op, a, b); ok {
			return IntValue(n)
		}
	} else if f, g, ok := asFloats(x, y); ok {
		switch {
		case op == syntax.Add:
			return FloatValue(f + g)
		case op == syntax.Sub:
			return FloatValue(f - g)
		case op == syntax.Mul:
			return FloatValue(f * g)
		case op == syntax.Div && g != 0:
			return FloatValue(f / g)
		case op == syntax.Pow && g == 2 && f*f <= math.MaxFloat64:
			return FloatValue(f * f)
		}
	}
	m := c.enter()
	head, xStr := x.ref.(string)
	tail, yStr := y.ref.(string)
	if op == syntax.Add && xStr && yStr && len(head)+len(tail) <= textBlock/8 {
		return ValueOf(m.boxes.Joined(head, tail))
	}
	return ValueOf(value.Binary(op, m.Box(x), m.Box(y)))
}

func intOperation(op syntax.BinaryOp, a, b int) (int, bool) {
	switch op {
	case syntax.Mul:
		return value.MulInts(a, b)
	case syntax.Mod:
		if b > 0 && b&(b-1) == 0 {
			return a & (b - 1), true
		}
		return value.ModInts(a, max(b, 1)), b > 0
	case syntax.FloorDiv:
		if b == 2 {
			return a >> 1, true
		}
		return value.FloorDivInts(a, max(b, 1)), b > 0
	case syntax.BitAnd:
		return a & b, true
	case syntax.BitOr:
		return a | b, true
	case syntax.BitXor:
		return a ^ b, true
	case syntax.ShiftRight:
		return a >> max(b, 0), b >= 0
	case syntax.ShiftLeft:
		return value.ShiftInt(a, b)
	case syntax.Pow:
		return power(nil, a, b)
	default:
		return 0, false
	}
}

// asFloats gives two floats, or ints that floats hold exactly.
func asFloats(x, y Value) (f, g float64, ok bool) {
	f, xOK := x.exactFloat()
	g, yOK := y.exactFloat()
	return f, g, xOK && yOK
}

func (v Value) exactFloat() (float64, bool) {
	if f, ok := v.Float(); ok {
		return f, true
	}
	n, ok := v.Int()
	return float64(n), ok && value.IsExactFloat(n)
}

// Unary gives a unary operator on a Value.
func Unary(op syntax.UnaryOp) *Primitive {
	p := Of1(func(m *Machine, x Value) Value {
		n, isInt := x.Int()
		switch {
		case isInt && n != math.MinInt && op == syntax.Neg:
			return IntValue(-n)
		case isInt && n != math.MinInt && op == syntax.Abs:
			return IntValue(max(n, -n))
		}
		return ValueOf(value.Unary(op, m.Box(x)))
	})
	p.Meaning, p.Unary = Sign, op
	return p
}

func (p *Primitive) comparison(op syntax.CompareOp) *Primitive {
	p.Meaning, p.Compare = Comparison, op
	return p
}

// Order gives one of the comparisons from < to != for two values of one type, or nil.
func Order(op syntax.CompareOp, typ Type) *Primitive {
	var bind func(c *Call, op syntax.CompareOp) func() bool
	switch typ {
	case Int:
		bind = order[int]
	case Float:
		bind = order[float64]
	case Str:
		bind = order[string]
	case Ints:
		bind = orderItems[int]
	case Strs:
		bind = orderItems[string]
	case Boxed:
		bind = orderValues
	default:
		return nil
	}
	p := Custom(func(c *Call) func() bool { return bind(c, op) }, typ, typ).comparison(op)
	p.Safe = typ != Boxed
	return p
}

func order[T cmp.Ordered](c *Call, op syntax.CompareOp) func() bool {
	x, y := Arg[T](c, 0), Arg[T](c, 1)
	switch op {
	case syntax.Less:
		return func() bool { return x.Get() < y.Get() }
	case syntax.LessEqual:
		return func() bool { return x.Get() <= y.Get() }
	case syntax.Greater:
		return func() bool { return x.Get() > y.Get() }
	case syntax.GreaterEqual:
		return func() bool { return x.Get() >= y.Get() }
	case syntax.Equal:
		return func() bool { return x.Get() == y.Get() }
	default:
		return func() bool { return x.Get() != y.Get() }
	}
}

func orderItems[T cmp.Ordered](c *Call, op syntax.CompareOp) func() bool {
	x, y := Arg[[]T](c, 0), Arg[[]T](c, 1)
	if op == syntax.Equal || op == syntax.NotEqual {
		return func() bool { return slices.Equal(x.Get(), y.Get()) == (op == syntax.Equal) }
	}
	return func() bool { return op.Holds(slices.Compare(x.Get(), y.Get())) }
}

func orderValues(c *Call, op syntax.CompareOp) func() bool {
	x, y := Arg[Value](c, 0), Arg[Value](c, 1)
	less := op.Holds(-1)
	equal := op.Holds(0)
	greater := op.Holds(1)
	return func() bool {
		left, right := x.Get(), y.Get()
		a, aInt := left.Int()
		b, bInt := right.Int()
		switch {
		case !aInt || !bInt:
			return c.order(op, left, right)
		case a < b:
			return less
		case a > b:
			return greater
		}
		return equal
	}
}

func (c *Call) order(op syntax.CompareOp, x, y Value) bool {
	if f, g, ok := asFloats(x, y); ok && !math.IsNaN(f+g) {
		return op.Holds(cmp.Compare(f, g))
	}
	s, xStr := x.ref.(string)
	t, yStr := y.ref.(string)
	if xStr && yStr {
		return op.Holds(cmp.Compare(s, t))
	}
	m := c.enter()
	return value.Compare(m.Thread(), op, m.Box(x), m.Box(y))
}

// Identical is "x is y".
func Identical() *Primitive {
	return Of2(func(m *Machine, x, y Value) bool {
		if x.ref == nil || y.ref == nil {
			return x.ref == nil && y.ref == nil
		}
		return value.Identical(m.Box(x), m.Box(y))
	}).comparison(syntax.Is).safe()
}
