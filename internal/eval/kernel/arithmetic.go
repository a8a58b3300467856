package kernel

import (
	"math"

	"marceau/internal/base/libm"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// asInt gives an int node, or a bool node as one.
//
//go:noinline
func asInt(n node) (*of[int], bool) {
	if b, ok := n.(*of[bool]); ok {
		x := b.operand
		return computed(func() int { return value.BoolToInt(x.get()) }), true
	}
	i, ok := n.(*of[int])
	return i, ok
}

// asFloat gives any number node as a float node.
func asFloat(n node) (*of[float64], bool) {
	i, ok := asInt(n)
	switch {
	case ok && i.constant:
		return fixed(float64(*i.at)), true
	case ok:
		x := i.operand
		return computed(func() float64 { return float64(x.get()) }), true
	}
	f, ok := n.(*of[float64])
	return f, ok
}

func is[T any](n node) bool {
	_, ok := n.(*of[T])
	return ok
}

// cheapToFold keeps a huge power in a branch that never runs from being computed.
const cheapToFold = 1024

// fold computes an operation on constant numbers now.
func fold(op syntax.BinaryOp, x, y node) node {
	a, aKnown := known(x)
	b, bKnown := known(y)
	if _, isFloat := asFloat(x); !aKnown || !bKnown || !isFloat {
		return nil
	}
	if n, _ := b.(int); is[any](y) || is[string](y) || n > cheapToFold && (op == syntax.Pow || op == syntax.ShiftLeft) {
		return nil
	}
	var result node
	_ = value.Try(func() { result = constantOf(value.Binary(op, a, b)) })
	return result
}

func (c *compiler) binary(site syntax.Node, op syntax.BinaryOp, x, y node) node {
	if folded := fold(op, x, y); folded != nil {
		return folded
	}
	if special := c.specialBinary(site, op, x, y); special != nil {
		return special
	}
	a, b := x.box(), y.box()
	return computed(func() any { return value.Binary(op, a(), b()) })
}

func (c *compiler) specialBinary(site syntax.Node, op syntax.BinaryOp, x, y node) node {
	if c.lessons.general[site] || op >= syntax.BitAnd && is[bool](x) && is[bool](y) {
		return nil
	}
	a, aInt := asInt(x)
	b, bInt := asInt(y)
	if aInt && bInt {
		return intBinary(op, a, b, c.escape(site))
	}
	f, aFloat := asFloat(x)
	g, bFloat := asFloat(y)
	if aFloat && bFloat {
		return floatBinary(op, f, g)
	}
	if text, ok := x.(*of[string]); ok {
		return c.textBinary(op, text, y)
	}
	if op == syntax.Add {
		return c.concatenate(x, y)
	}
	return nil
}

func intBinary(op syntax.BinaryOp, left, right *of[int], overflow func()) node {
	x, y := left.operand, right.operand
	switch op {
	case syntax.Add:
		return computed(func() int {
			sum, ok := value.AddInts(x.get(), y.get())
			if !ok {
				overflow()
			}
			return sum
		})
	case syntax.Sub:
		return computed(func() int {
			difference, ok := value.SubInts(x.get(), y.get())
			if !ok {
				overflow()
			}
			return difference
		})
	case syntax.Mul:
		return computed(func() int {
			product, ok := value.MulInts(x.get(), y.get())
			if !ok {
				overflow()
			}
			return product
		})
	case syntax.Div, syntax.FloorDiv, syntax.Mod:
		return intDivision(op, x, right, overflow)
	case syntax.Pow:
		if right.constant && *right.at == 2 {
			return checked(x, y, func(a, _ int) (int, bool) { return value.MulInts(a, a) }, overflow)
		}
		return checked(x, y, value.PowInts, overflow)
	case syntax.ShiftLeft:
		return checked(x, y, value.ShiftInt, overflow)
	default:
		return intBits(op, x, y)
	}
}

//go:noinline
func checked(x, y operand[int], apply func(a, b int) (int, bool), overflow func()) node {
	return computed(func() int {
		result, ok := apply(x.get(), y.get())
		if !ok {
			overflow()
		}
		return result
	})
}

func intBits(op syntax.BinaryOp, x, y operand[int]) node {
	switch op {
	case syntax.ShiftRight:
		return computed(func() int {
			a, b := x.get(), y.get()
			if b < 0 {
				giveUp()
			}
			return a >> b
		})
	case syntax.BitAnd:
		return computed(func() int { return x.get() & y.get() })
	case syntax.BitOr:
		return computed(func() int { return x.get() | y.get() })
	case syntax.BitXor:
		return computed(func() int { return x.get() ^ y.get() })
	default:
		return nil
	}
}

func intDivision(op syntax.BinaryOp, x operand[int], divisor *of[int], overflow func()) node {
	y := divisor.operand
	if op != syntax.Div && divisor.constant && *y.at > 0 {
		return divisionByConstant(op, x, *y.at)
	}
	switch op {
	case syntax.Mod:
		return computed(func() int {
			a, b := x.get(), y.get()
			if b == 0 {
				giveUp()
			}
			return value.ModInts(a, b)
		})
	case syntax.FloorDiv:
		return computed(func() int {
			a, b := x.get(), y.get()
			if b == 0 || a == math.MinInt {
				giveUp()
			}
			return value.FloorDivInts(a, b)
		})
	default:
		return computed(func() float64 {
			a, b := x.get(), y.get()
			if b == 0 {
				giveUp()
			} else if !value.IsExactFloat(a) || !value.IsExactFloat(b) {
				overflow()
			}
			return float64(a) / float64(b)
		})
	}
}

func divisionByConstant(op syntax.BinaryOp, x operand[int], by int) node {
	divisor := libm.NewDivisor(by)
	if op == syntax.Mod {
		return computed(func() int { a := x.get(); return a - divisor.Quotient(a)*by })
	}
	return computed(func() int { return divisor.Quotient(x.get()) })
}

func floatBinary(op syntax.BinaryOp, left, right *of[float64]) node {
	x, y := left.operand, right.operand
	switch op {
	case syntax.Add:
		return computed(func() float64 { return x.get() + y.get() })
	case syntax.Sub:
		return computed(func() float64 { return x.get() - y.get() })
	case syntax.Mul:
		return computed(func() float64 { return x.get() * y.get() })
	case syntax.Div:
		return computed(func() float64 {
			a, b := x.get(), y.get()
			if b == 0 {
				giveUp()
			}
			return a / b
		})
	case syntax.FloorDiv:
		return computed(func() float64 { quotient, _ := value.DivModFloats(x.get(), y.get()); return quotient })
	case syntax.Mod:
		return computed(func() float64 { _, remainder := value.DivModFloats(x.get(), y.get()); return remainder })
	case syntax.Pow:
		return computed(func() float64 { return value.PowFloats(x.get(), y.get()) })
	default:
		return nil
	}
}

func (c *compiler) unary(site syntax.Node, op syntax.UnaryOp, n node) node {
	if f, ok := n.(*of[float64]); ok && op != syntax.Invert {
		x := f.operand
		return [...]node{
			syntax.Neg: computed(func() float64 { return -x.get() }),
			syntax.Pos: f,
			syntax.Abs: computed(func() float64 { return math.Abs(x.get()) }),
		}[op]
	}
	i, ok := asInt(n)
	if !ok || c.lessons.general[site] {
		eval := n.box()
		return computed(func() any { return value.Unary(op, eval()) })
	}
	x, overflow := i.operand, c.escape(site)
	switch op {
	case syntax.Neg:
		return intBinary(syntax.Sub, fixed(0), i, overflow)
	case syntax.Invert:
		return computed(func() int { return ^x.get() })
	case syntax.Abs:
		return computed(func() int {
			a := x.get()
			if a = max(a, -a); a < 0 {
				overflow()
			}
			return a
		})
	default:
		return i
	}
}
