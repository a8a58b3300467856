package native

import (
	"math"
	"math/bits"

	"marceau/internal/base/libm"
	"marceau/internal/base/x86"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
)

var (
	intOperations = map[syntax.BinaryOp]x86.Arithmetic{
		syntax.Add: x86.Add, syntax.Sub: x86.Sub, syntax.BitAnd: x86.And, syntax.BitOr: x86.Or, syntax.BitXor: x86.Xor,
	}
	floatOperations = map[syntax.BinaryOp]x86.Float{
		syntax.Add: x86.AddFloat, syntax.Sub: x86.SubFloat, syntax.Mul: x86.MultiplyFloat, syntax.Div: x86.DivideFloat,
	}
)

func isSquare(in *ir.Instr) bool {
	exponent := in.Args[1]
	return in.Primitive.Binary == syntax.Pow && exponent.Op == ir.Const &&
		(exponent.Value == any(2) || exponent.Value == any(2.0) && exponent.Type == primitive.Float)
}

// isIntOperator says whether there is code for an Arithmetic of two ints that gives an int.
func isIntOperator(in *ir.Instr) bool {
	op := in.Primitive.Binary
	return in.Args[0].Type != primitive.Float && op != syntax.Div && op != syntax.MatMul &&
		(op != syntax.Pow || isSquare(in))
}

// isFloatOperator says whether there is code for an Arithmetic that gives a float.
func isFloatOperator(in *ir.Instr) bool {
	op := in.Primitive.Binary
	_, plain := floatOperations[op]
	return (plain || isSquare(in)) && (in.Args[0].Type != primitive.Int || op == syntax.Div)
}

func arithmeticForm(in *ir.Instr) form {
	switch ints, floats := isIntOperator(in), isFloatOperator(in); {
	case !mayBeNumber(in.Args[0]) || !mayBeNumber(in.Args[1]):
		return nil
	case ints && floats:
		return numberArithmetic
	case ints:
		return intArithmetic
	case floats:
		return floatArithmetic
	}
	return nil
}

func intArithmetic(c *compiler, in *ir.Instr) operand {
	x := c.integer(in.Args[0])
	y := c.integer(in.Args[1])
	c.Move(x86.AX, x)
	c.operateOnInts(in.Primitive.Binary, y)
	return intOperand(x86.AX)
}

func floatArithmetic(c *compiler, in *ir.Instr) operand {
	x := c.evaluate(in.Args[0])
	y := c.evaluate(in.Args[1])
	c.operateOnFloats(in.Primitive.Binary, x, y, c.unusual)
	return floatResult
}

// numberArithmetic is for operands that may be ints or floats. The result is a Value in the frame.
func numberArithmetic(c *compiler, in *ir.Instr) operand {
	op, result := in.Primitive.Binary, inFrame(c.used%len(pool)*valueSize+primitive.ObjectOffset)
	x := c.evaluate(in.Args[0])
	y := c.evaluate(in.Args[1])
	if x.typ == primitive.Float || y.typ == primitive.Float {
		c.operateOnFloats(op, x, y, c.unusual)
		return floatResult
	}
	ints := func(mismatch x86.Label) {
		c.unboxInt(x86.AX, x, mismatch)
		c.unboxInt(x86.CX, y, mismatch)
		c.operateOnInts(op, x86.CX)
	}
	if x.typ == primitive.Int && y.typ == primitive.Int {
		ints(c.unusual)
		return intOperand(x86.AX)
	}
	c.firstOf(func(mismatch x86.Label) {
		ints(mismatch)
		c.storeInFrame(result, intOperand(x86.AX))
	}, func(mismatch x86.Label) {
		c.operateOnFloats(op, x, y, mismatch)
		c.storeInFrame(result, floatResult)
	})
	return operand{typ: primitive.Boxed, at: result, marked: true}
}

// operateOnInts applies an operator to AX. The only power is a square.
func (c *compiler) operateOnInts(op syntax.BinaryOp, y x86.Operand) {
	switch op {
	case syntax.Add, syntax.Sub:
		c.Apply(intOperations[op], x86.AX, y)
		c.require(x86.NoOverflow)
	case syntax.Mul:
		c.Multiply(x86.AX, y)
		c.require(x86.NoOverflow)
	case syntax.Pow:
		c.operateOnInts(syntax.Mul, x86.AX)
	case syntax.FloorDiv, syntax.Mod:
		c.divide(y, op == syntax.Mod)
	case syntax.ShiftLeft, syntax.ShiftRight:
		c.shift(y, op == syntax.ShiftLeft)
	default:
		c.Apply(intOperations[op], x86.AX, y)
	}
}

// divide gives the floored quotient or the remainder of AX, for a divisor above zero.
func (c *compiler) divide(y x86.Operand, remainder bool) {
	if by, fixed := y.(x86.Imm); fixed && by > 0 {
		c.divideByConstant(int(by), remainder)
		return
	}
	c.Move(x86.CX, y)
	c.Apply(x86.Compare, x86.CX, x86.Imm(0))
	c.require(x86.Greater)
	c.ExtendSign()
	c.ApplyUnary(x86.SignedDivide, x86.CX)
	// The processor rounds towards zero, which is one too high if the remainder is negative.
	if remainder {
		c.Move(x86.AX, x86.DX)
	}
	c.ApplyShift(x86.ShiftSigned, x86.DX, x86.Imm(63))
	if remainder {
		c.Apply(x86.And, x86.DX, x86.CX)
	}
	c.Apply(x86.Add, x86.AX, x86.DX)
}

// divideByConstant does as libm.Divisor does.
func (c *compiler) divideByConstant(by int, remainder bool) {
	if by&(by-1) == 0 {
		if remainder {
			c.Apply(x86.And, x86.AX, x86.Imm(by-1))
		} else {
			c.ApplyShift(x86.ShiftSigned, x86.AX, x86.Imm(bits.TrailingZeros(uint(by))))
		}
		return
	}
	divisor, dividend, sign := libm.NewDivisor(by), c.inRegister(x86.AX), x86.CX
	c.Move(sign, x86.AX)
	c.ApplyShift(x86.ShiftSigned, sign, x86.Imm(63))
	c.Apply(x86.Xor, x86.AX, sign)
	c.Apply(x86.Add, x86.AX, x86.AX)
	c.ApplyUnary(x86.WideMultiply, x86.Imm(divisor.Reciprocal))
	c.ApplyShift(x86.ShiftUnsigned, x86.DX, x86.Imm(divisor.Shift))
	c.Apply(x86.Xor, x86.DX, sign)
	if remainder {
		c.Multiply(x86.DX, x86.Imm(by))
		c.Move(x86.AX, dividend)
		c.Apply(x86.Sub, x86.AX, x86.DX)
	} else {
		c.Move(x86.AX, x86.DX)
	}
}

func (c *compiler) shift(count x86.Operand, left bool) {
	c.Move(x86.CX, count)
	c.Apply(x86.Compare, x86.CX, x86.Imm(64))
	c.require(x86.Below)
	if !left {
		c.ApplyShift(x86.ShiftSigned, x86.AX, x86.CX)
		return
	}
	before := c.inRegister(x86.AX)
	c.ApplyShift(x86.ShiftLeft, x86.AX, x86.CX)
	c.Move(x86.DX, x86.AX)
	c.ApplyShift(x86.ShiftSigned, x86.DX, x86.CX)
	c.Apply(x86.Compare, x86.DX, before)
	c.require(x86.Equal)
}

// operateOnFloats leaves its result in firstFloat. The only power is a square.
func (c *compiler) operateOnFloats(op syntax.BinaryOp, x, y operand, mismatch x86.Label) {
	c.asFloat(firstFloat, x, mismatch)
	if op == syntax.Pow {
		c.ApplyFloat(x86.MultiplyFloat, firstFloat, firstFloat)
		c.Move(x86.AX, firstFloat)
		c.Apply(x86.Compare, x86.AX, x86.Imm(math.Float64bits(math.MaxFloat64)))
		c.require(x86.BelowEqual)
		return
	}
	c.asFloat(secondFloat, y, mismatch)
	if op == syntax.Div {
		c.CompareFloats(secondFloat, zeroFloat)
		c.require(x86.NotEqual)
	}
	c.ApplyFloat(floatOperations[op], firstFloat, secondFloat)
}

// residue does as primitive.ModularOperation does.
func residue(c *compiler, in *ir.Instr) operand {
	x := c.integer(in.Args[0])
	y := c.integer(in.Args[1])
	modulus := x86.Imm(in.Args[2].Value.(int))
	c.Move(x86.AX, x)
	c.Move(x86.DX, x86.Imm(0))
	switch in.Primitive.Binary {
	case syntax.Add:
		c.Apply(x86.Add, x86.AX, y)
	case syntax.Sub:
		c.Apply(x86.Add, x86.AX, modulus)
		c.Apply(x86.Sub, x86.AX, y)
	default:
		c.ApplyUnary(x86.WideMultiply, y)
	}
	if modulus == 0 {
		return intOperand(x86.AX)
	}
	c.Apply(x86.Compare, x86.DX, modulus)
	c.require(x86.Below)
	c.ApplyUnary(x86.WideDivide, modulus)
	return intOperand(x86.DX)
}

func sign(c *compiler, in *ir.Instr) operand {
	x, op := c.evaluate(in.Args[0]), in.Primitive.Unary
	if x.typ == primitive.Float && op != syntax.Invert {
		c.Move(x86.AX, x.at)
		if op == syntax.Neg {
			c.Apply(x86.Xor, x86.AX, x86.Imm(math.MinInt))
		} else if op == syntax.Abs {
			c.Apply(x86.And, x86.AX, x86.Imm(math.MaxInt))
		}
		c.Move(firstFloat, x86.AX)
		return floatResult
	}
	c.unboxInt(x86.AX, x, c.unusual)
	switch op {
	case syntax.Invert:
		c.ApplyUnary(x86.Invert, x86.AX)
	case syntax.Neg, syntax.Abs:
		c.Move(x86.CX, x86.AX)
		c.ApplyUnary(x86.Negate, x86.AX)
		c.require(x86.NoOverflow)
		if op == syntax.Abs {
			c.MoveIf(x86.Negative, x86.AX, x86.CX)
		}
	}
	return intOperand(x86.AX)
}

func asNumber(c *compiler, in *ir.Instr) operand {
	x := c.evaluate(in.Args[0])
	if in.Type == primitive.Int {
		return intOperand(x.at)
	}
	c.IntToFloat(firstFloat, x.at)
	return floatResult
}

func squareRoot(c *compiler, in *ir.Instr) operand {
	c.Move(firstFloat, c.produce(in.Args[0]).at)
	c.CompareFloats(firstFloat, zeroFloat)
	c.require(x86.AboveEqual)
	c.ApplyFloat(x86.SquareRoot, firstFloat, firstFloat)
	return floatResult
}
