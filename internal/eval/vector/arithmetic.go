package vector

import (
	"math"
	"math/bits"

	"marceau/internal/base/libm"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (c *compiler) emit(result *term, operate operation) *term {
	c.pending = append(c.pending, operate)
	return result
}

func (t *term) isConstantNumber() bool {
	switch t.value.(type) {
	case int, float64, bool:
		return true
	}
	return false
}

// number gives a term that has a block of numbers.
func (c *compiler) number(t *term) *term {
	if t.kind <= floats {
		return t
	}
	require(t.isConstantNumber())
	key := keyOf(t)
	if c.filled[key] == nil {
		c.filled[key] = uniform(c.fill(t.value))
	}
	return c.filled[key]
}

func (c *compiler) fill(number any) *term {
	if f, ok := number.(float64); ok {
		filled := c.newTerm(floats)
		for i := range filled.floats {
			filled.floats[i] = f
		}
		return filled
	}
	filled, n := c.newTerm(ints), value.ToInt(number)
	if _, isBool := number.(bool); isBool {
		filled.kind = bools
	}
	for i := range filled.ints {
		filled.ints[i] = n
	}
	return filled
}

// asFloats converts exactly, or fails: Python compares and divides ints without rounding them.
func (c *compiler) asFloats(t *term) *term {
	if n, ok := t.value.(int); ok && value.IsExactFloat(n) {
		t = constantOf(float64(n))
	}
	t = c.number(t)
	if t.kind == floats {
		return t
	}
	key := computation{op: toFloat, x: keyOf(t)}
	if c.computed[key] != nil {
		return c.computed[key]
	}
	in, out := t.ints, c.newTerm(floats)
	c.computed[key] = out
	return c.emit(out, func(n int) bool {
		sizes := 0
		for i, a := range in[:n] {
			out.floats[i] = float64(a)
			sizes |= a ^ a>>63
		}
		return sizes < value.ExactFloatLimit
	})
}

func (t *term) isBool() bool {
	_, constantBool := t.value.(bool)
	return t.kind == bools || constantBool
}

func (t *term) isFloat() bool {
	_, constantFloat := t.value.(float64)
	return t.kind == floats || constantFloat
}

func (c *compiler) unary(op syntax.UnaryOp, x *term) *term {
	if x.isConstantNumber() {
		return constantOf(value.Unary(op, x.value))
	}
	require(x.kind <= floats)
	switch {
	case op == syntax.Invert:
		return c.binary(syntax.BitXor, x, constantOf(-1))
	case op == syntax.Neg && x.kind == floats: // Multiplying by -1 would leave a NaN's sign alone.
		result := c.newTerm(floats)
		in, out := x.floats, result.floats
		return c.emit(result, func(n int) bool {
			for i, a := range in[:n] {
				out[i] = -a
			}
			return true
		})
	case op == syntax.Neg:
		return c.binary(syntax.Mul, x, constantOf(-1))
	case op == syntax.Pos:
		return c.binary(syntax.Mul, x, constantOf(1))
	case x.kind == floats:
		result := c.newTerm(floats)
		in, out := x.floats, result.floats
		return c.emit(result, func(n int) bool {
			for i, a := range in[:n] {
				out[i] = math.Abs(a)
			}
			return true
		})
	}
	in, out := x.ints, c.newTerm(ints)
	result := out.ints
	return c.emit(out, func(n int) bool {
		signs := 0
		for i, a := range in[:n] {
			result[i] = max(a, -a)
			signs |= result[i]
		}
		return signs >= 0
	})
}

// smallExponent keeps a constant power quick to compute.
const smallExponent = 64

func (c *compiler) binary(op syntax.BinaryOp, x, y *term) *term {
	key := computation{op, keyOf(x), keyOf(y)}
	if c.computed[key] == nil {
		c.computed[key] = c.newBinary(op, x, y)
	}
	return c.computed[key]
}

func (c *compiler) newBinary(op syntax.BinaryOp, x, y *term) *term {
	exponent, constantInt := y.value.(int)
	if x.isConstantNumber() && y.isConstantNumber() {
		require(op != syntax.Pow && op != syntax.ShiftLeft || exponent <= smallExponent)
		return constantOf(value.Binary(op, x.value, y.value))
	}
	if op == syntax.Add && x.value == 0 && y.kind == ints {
		return y
	}
	if op == syntax.Pow && !x.isFloat() && constantInt && exponent >= 1 && exponent <= 4 {
		power := c.unary(syntax.Pos, x)
		for range exponent - 1 {
			power = c.binary(syntax.Mul, power, x)
		}
		return power
	}
	if op == syntax.Pow && x.kind == floats && (y.value == 2 || y.value == 2.0) {
		return c.square(x)
	}
	if x.isFloat() || y.isFloat() || op == syntax.Div {
		return c.floatBinary(op, c.asFloats(x), c.asFloats(y))
	}
	if constantInt && exponent > 0 && (op == syntax.Mod || op == syntax.FloorDiv) {
		return c.byConstant(op, c.number(x).ints, exponent)
	}
	x, y = c.number(x), c.number(y)
	out := c.newTerm(ints)
	if op >= syntax.BitAnd && x.kind == bools && y.kind == bools {
		out.kind = bools
	}
	return c.emit(out, intOperation(op, x.ints, y.ints, out.ints))
}

func intOperation(op syntax.BinaryOp, x, y, out *[BlockRows]int) operation {
	switch op {
	case syntax.Add:
		return func(n int) bool {
			overflows := 0
			for i, a := range x[:n] {
				sum := a + y[i]
				overflows |= (sum ^ a) & (sum ^ y[i])
				out[i] = sum
			}
			return overflows >= 0
		}
	case syntax.Sub:
		return func(n int) bool {
			overflows := 0
			for i, a := range x[:n] {
				difference := a - y[i]
				overflows |= (a ^ y[i]) & (a ^ difference)
				out[i] = difference
			}
			return overflows >= 0
		}
	case syntax.Mul:
		return func(n int) bool {
			var left, right int
			for i, a := range x[:n] {
				left |= a ^ a>>63
				right |= y[i] ^ y[i]>>63
				out[i] = a * y[i]
			}
			return bits.Len(uint(left))+bits.Len(uint(right)) < 63 || eachInt(x, y, out, value.MulInts)(n)
		}
	case syntax.BitAnd, syntax.BitOr, syntax.BitXor, syntax.ShiftLeft, syntax.ShiftRight:
		return bitOperation(op, x, y, out)
	default:
		apply, ok := otherIntOperations[op]
		require(ok)
		return eachInt(x, y, out, apply)
	}
}

//go:noinline
func bitOperation(op syntax.BinaryOp, x, y, out *[BlockRows]int) operation {
	return func(n int) bool {
		// Any bit that is set in faults is a shift out of range, or a lost bit.
		faults := 0
		switch op {
		case syntax.BitAnd:
			for i, a := range x[:n] {
				out[i] = a & y[i]
			}
		case syntax.BitOr:
			for i, a := range x[:n] {
				out[i] = a | y[i]
			}
		case syntax.BitXor:
			for i, a := range x[:n] {
				out[i] = a ^ y[i]
			}
		case syntax.ShiftRight:
			for i, a := range x[:n] {
				faults, out[i] = faults|y[i]&^63, a>>(y[i]&63)
			}
		default:
			for i, a := range x[:n] {
				by := y[i] & 63
				faults, out[i] = faults|(y[i]^by)|(a<<by>>by^a), a<<by
			}
		}
		return faults == 0
	}
}

var otherIntOperations = map[syntax.BinaryOp]func(a, b int) (int, bool){
	syntax.Mod:      func(a, b int) (int, bool) { return value.ModInts(a, max(b, 1)), b > 0 },
	syntax.FloorDiv: func(a, b int) (int, bool) { return value.FloorDivInts(a, max(b, 1)), b > 0 },
	syntax.Pow:      value.PowInts,
}

//go:noinline
func eachInt(x, y, out *[BlockRows]int, apply func(a, b int) (int, bool)) operation {
	return func(n int) (ok bool) {
		for i, a := range x[:n] {
			out[i], ok = apply(a, y[i])
			if !ok {
				return false
			}
		}
		return true
	}
}

func (c *compiler) byConstant(op syntax.BinaryOp, x *[BlockRows]int, by int) *term {
	result, divisor := c.newTerm(ints), libm.NewDivisor(by)
	out := result.ints
	if op == syntax.Mod && by&(by-1) == 0 {
		return c.emit(result, func(n int) bool {
			for i, a := range x[:n] {
				out[i] = a & (by - 1)
			}
			return true
		})
	} else if op == syntax.Mod {
		return c.emit(result, func(n int) bool {
			for i, a := range x[:n] {
				out[i] = a - divisor.Quotient(a)*by
			}
			return true
		})
	}
	return c.emit(result, func(n int) bool {
		for i, a := range x[:n] {
			out[i] = divisor.Quotient(a)
		}
		return true
	})
}

func (c *compiler) floatBinary(op syntax.BinaryOp, left, right *term) *term {
	switch op {
	case syntax.Pow:
		return c.eachFloat(left, right, value.PowFloats)
	case syntax.Mod:
		return c.eachFloat(left, right, func(a, b float64) float64 {
			_, remainder := value.DivModFloats(a, b)
			return remainder
		})
	default:
		require(op <= syntax.Div)
	}
	result := c.newTerm(floats)
	x, y, out := left.floats, right.floats, result.floats
	return c.emit(result, func(n int) bool {
		ok := true
		switch op {
		case syntax.Add:
			for i, a := range x[:n] {
				out[i] = a + y[i]
			}
		case syntax.Sub:
			for i, a := range x[:n] {
				out[i] = a - y[i]
			}
		case syntax.Mul:
			for i, a := range x[:n] {
				out[i] = a * y[i]
			}
		default:
			for i, a := range x[:n] {
				out[i], ok = a/y[i], ok && y[i] != 0
			}
		}
		return ok
	})
}

// square is x ** 2, which unlike x * x raises if it overflows.
func (c *compiler) square(x *term) *term {
	result := c.newTerm(floats)
	in, out := x.floats, result.floats
	return c.emit(result, func(n int) bool {
		ok := true
		for i, a := range in[:n] {
			out[i], ok = a*a, ok && a*a <= math.MaxFloat64
		}
		return ok
	})
}

// eachFloat applies a function that may raise, or overflow without raising.
//
//go:noinline
func (c *compiler) eachFloat(x, y *term, apply func(a, b float64) float64) *term {
	out := c.newTerm(floats)
	return c.emit(out, func(n int) bool {
		ok := true
		return value.Try(func() {
			for i, a := range x.floats[:n] {
				out.floats[i] = apply(a, y.floats[i])
				ok = ok && libm.IsFinite(out.floats[i])
			}
		}) == nil && ok
	})
}

// distinct counts the different ints.
func (c *compiler) distinct(items []*term) *term {
	require(len(items) > 0)
	columns, row := make([]*[BlockRows]int, len(items)), make([]int, len(items))
	for j, item := range items {
		require(!item.isFloat())
		columns[j] = c.number(item).ints
	}
	result := c.newTerm(ints)
	first, out := columns[0], result.ints
	return c.emit(result, func(n int) bool {
		// Ints that are all near the first have a bit each in one word.
		clear(out[:n])
		spread := 0
		for _, column := range columns {
			for i, a := range column[:n] {
				spread |= a - first[i] + 32
				out[i] |= 1 << (a & 63)
			}
		}
		for i, seen := range out[:n] {
			out[i] = bits.OnesCount(uint(seen))
		}
		for i := 0; i < n && uint(spread) >= 64; i++ {
			for j, column := range columns {
				row[j] = column[i]
			}
			out[i] = primitive.DistinctInts(nil, row)
		}
		return true
	})
}
