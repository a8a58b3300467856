package primitive

import (
	"math"
	"math/bits"

	"marceau/internal/base/libm"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (p *Primitive) operator(op syntax.BinaryOp) *Primitive {
	p.Meaning, p.Binary = Arithmetic, op
	return p
}

// IntBinary gives an operator on two ints, or nil. Positive says that the second is a constant above zero.
func IntBinary(op syntax.BinaryOp, positive bool) *Primitive {
	var p *Primitive
	switch op {
	case syntax.Add, syntax.Sub, syntax.Mul:
		p = Custom(func(c *Call) func() int { return ringOperation(c, op) }, Int, Int).checked()
	case syntax.FloorDiv, syntax.Mod:
		p = Custom(func(c *Call) func() int { return division(c, op) }, Int, Int).checked()
		if positive {
			p = Custom(func(c *Call) func() int { return divisionByConstant(c, op) }, Int, Int).safe()
		}
	case syntax.Div:
		p = Custom(trueDivision, Int, Int).checked()
	case syntax.Pow:
		p = Checked2(power)
	case syntax.ShiftLeft:
		p = Checked2(func(_ *Machine, a, b int) (int, bool) { return value.ShiftInt(a, b) })
	case syntax.ShiftRight, syntax.BitAnd, syntax.BitOr, syntax.BitXor:
		p = Custom(func(c *Call) func() int { return bitOperation(c, op) }, Int, Int)
		p.Checked = op == syntax.ShiftRight && !positive
	default:
		return nil
	}
	return p.operator(op)
}

func power(_ *Machine, a, b int) (int, bool) {
	if b == 2 {
		return value.MulInts(a, a)
	}
	return value.PowInts(a, b)
}

func ringOperation(c *Call, op syntax.BinaryOp) func() int {
	x, y := Arg[int](c, 0), Arg[int](c, 1)
	switch op {
	case syntax.Add:
		return func() int {
			a, b := x.Get(), y.Get()
			if sum, ok := value.AddInts(a, b); ok {
				return sum
			}
			return c.fallInts(a, b)
		}
	case syntax.Sub:
		return func() int {
			a, b := x.Get(), y.Get()
			if difference, ok := value.SubInts(a, b); ok {
				return difference
			}
			return c.fallInts(a, b)
		}
	default:
		return func() int {
			a, b := x.Get(), y.Get()
			if product, ok := value.MulInts(a, b); ok {
				return product
			}
			return c.fallInts(a, b)
		}
	}
}

//go:noinline
func (c *Call) fallInts(a, b int) int { return fall[int](c, a, b) }

func division(c *Call, op syntax.BinaryOp) func() int {
	x, y := Arg[int](c, 0), Arg[int](c, 1)
	if op == syntax.Mod {
		return func() int {
			a, b := x.Get(), y.Get()
			if b == 0 {
				return c.fallInts(a, b)
			}
			return value.ModInts(a, b)
		}
	}
	return func() int {
		a, b := x.Get(), y.Get()
		if b == 0 || a == math.MinInt {
			return c.fallInts(a, b)
		}
		return value.FloorDivInts(a, b)
	}
}

func divisionByConstant(c *Call, op syntax.BinaryOp) func() int {
	x, by := Arg[int](c, 0), c.Constants[1].(int)
	divisor, shift := libm.NewDivisor(by), bits.TrailingZeros(uint(by))&63
	switch powerOfTwo := by&(by-1) == 0; {
	case powerOfTwo && op == syntax.Mod:
		return func() int { return x.Get() & (by - 1) }
	case powerOfTwo:
		return func() int { return x.Get() >> shift }
	case op == syntax.Mod:
		return func() int {
			a := x.Get()
			return a - divisor.Quotient(a)*by
		}
	}
	return func() int { return divisor.Quotient(x.Get()) }
}

func trueDivision(c *Call) func() float64 {
	x, y := Arg[int](c, 0), Arg[int](c, 1)
	return func() float64 {
		a, b := x.Get(), y.Get()
		if b == 0 || !value.IsExactFloat(a) || !value.IsExactFloat(b) {
			return fall[float64](c, a, b)
		}
		return float64(a) / float64(b)
	}
}

func bitOperation(c *Call, op syntax.BinaryOp) func() int {
	x, y := Arg[int](c, 0), Arg[int](c, 1)
	switch op {
	case syntax.ShiftRight:
		return func() int {
			a, b := x.Get(), y.Get()
			if b < 0 {
				return c.fallInts(a, b)
			}
			return a >> b
		}
	case syntax.BitAnd:
		return func() int { return x.Get() & y.Get() }
	case syntax.BitOr:
		return func() int { return x.Get() | y.Get() }
	default:
		return func() int { return x.Get() ^ y.Get() }
	}
}

// FloatBinary gives an operator on two floats, or nil.
func FloatBinary(op syntax.BinaryOp) *Primitive {
	var p *Primitive
	switch op {
	case syntax.Add, syntax.Sub, syntax.Mul, syntax.Div:
		p = Custom(func(c *Call) func() float64 { return floatOperation(c, op) }, Float, Float)
		p.Checked, p.Safe = op == syntax.Div, op != syntax.Div
	case syntax.FloorDiv, syntax.Mod:
		p = Checked2(func(_ *Machine, a, b float64) (float64, bool) {
			if b == 0 {
				return 0, false
			}
			quotient, remainder := value.DivModFloats(a, b)
			if op == syntax.Mod {
				return remainder, true
			}
			return quotient, true
		})
	case syntax.Pow:
		p = Of2(func(_ *Machine, a, b float64) float64 {
			if b == 2 && a*a <= math.MaxFloat64 {
				return a * a
			}
			return value.PowFloats(a, b)
		})
	default:
		return nil
	}
	return p.operator(op)
}

func floatOperation(c *Call, op syntax.BinaryOp) func() float64 {
	x, y := Arg[float64](c, 0), Arg[float64](c, 1)
	switch op {
	case syntax.Add:
		return func() float64 { return x.Get() + y.Get() }
	case syntax.Sub:
		return func() float64 { return x.Get() - y.Get() }
	case syntax.Mul:
		return func() float64 { return x.Get() * y.Get() }
	default:
		return func() float64 {
			a, b := x.Get(), y.Get()
			if b == 0 {
				return fall[float64](c, a, b)
			}
			return a / b
		}
	}
}

// NumberUnary gives a unary operator on an int or a float, or nil.
func NumberUnary(op syntax.UnaryOp, typ Type) *Primitive {
	var p *Primitive
	switch {
	case typ == Float && op == syntax.Neg:
		p = Plain(func(f float64) float64 { return -f }).safe()
	case typ == Float && op == syntax.Abs:
		p = Plain(math.Abs).safe()
	case typ == Float:
		return nil
	case op == syntax.Invert:
		p = Plain(func(n int) int { return ^n }).safe()
	default:
		p = Custom(func(c *Call) func() int { return negation(c, op == syntax.Abs) }, Int).checked()
	}
	p.Meaning, p.Unary = Sign, op
	return p
}

func negation(c *Call, absolute bool) func() int {
	x := Arg[int](c, 0)
	return func() int {
		a := x.Get()
		if a == math.MinInt {
			return fall[int](c, a)
		} else if absolute {
			return max(a, -a)
		}
		return -a
	}
}

// Modular gives +, - or * on residues, which are unsigned. The third argument is the modulus,
// where 0 stands for 2**64.
func Modular(op syntax.BinaryOp) *Primitive {
	p := Custom(func(c *Call) func() int {
		x := Arg[int](c, 0)
		y := Arg[int](c, 1)
		modulus := uint64(c.Constants[2].(int))
		return func() int { return ModularOperation(op, x.Get(), y.Get(), modulus) }
	}, Int, Int, Int).safe()
	p.Meaning, p.Binary = Residue, op
	return p
}

// ModularOperation is what Modular computes.
func ModularOperation(op syntax.BinaryOp, a, b int, modulus uint64) int {
	var high, low uint64
	switch op {
	case syntax.Add:
		low = uint64(a) + uint64(b)
	case syntax.Sub:
		low = uint64(a) + modulus - uint64(b)
	default:
		high, low = bits.Mul64(uint64(a), uint64(b))
	}
	if modulus != 0 {
		_, low = bits.Div64(high, low, modulus)
	}
	return int(low)
}
