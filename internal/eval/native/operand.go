package native

import (
	"math"

	"marceau/internal/base/x86"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// operand is where a value is, in the middle of a statement.
type operand struct {
	// typ may be narrower than its instruction's, as nothing is boxed until it is stored.
	typ primitive.Type
	// at is a number, the address of the items of a str or a sequence, or a Mem that is an any.
	// It is nil for a bool that is in the flags.
	at     x86.Operand
	length x86.Operand
	holds  x86.Cond
	// marked is set for an any that is part of a Value, and so may be a mark.
	marked bool
}

// floatResult is where every operation leaves a float.
var floatResult = operand{typ: primitive.Float, at: firstFloat}

func intOperand(at x86.Operand) operand   { return operand{typ: primitive.Int, at: at} }
func boxedOperand(at x86.Mem) operand     { return operand{typ: primitive.Boxed, at: at} }
func flagsOperand(holds x86.Cond) operand { return operand{typ: primitive.Bool, holds: holds} }

func truthOperand(truth bool) operand {
	return operand{typ: primitive.Bool, at: x86.Imm(value.BoolToInt(truth))}
}

// sliceAt is the str or the slice whose header is at a place.
func sliceAt(typ primitive.Type, header x86.Mem) operand {
	return operand{typ: typ, at: header, length: header.Plus(word)}
}

// evaluate gives an argument, in a place that later ones leave alone.
func (c *compiler) evaluate(in *ir.Instr) operand {
	used := c.used
	return c.keep(c.produce(in), used)
}

// produce is evaluate for an argument that is used at once.
func (c *compiler) produce(in *ir.Instr) operand {
	switch {
	case in.Op == ir.Const:
		return c.constant(in)
	case !c.host.IsNested(in):
		return c.variable(c.host.Place(in), in.Type)
	}
	return c.compute(in)
}

// compute is produce for an instruction whose turn it is.
func (c *compiler) compute(in *ir.Instr) operand {
	if in.Op == ir.Load {
		return c.variable(c.host.Variable(in.Var), in.Type)
	}
	return formOf(in)(c, in)
}

func (c *compiler) constant(in *ir.Instr) operand {
	switch v := in.Value.(type) {
	case int:
		return intOperand(x86.Imm(v))
	case bool:
		return truthOperand(v)
	case float64:
		c.Move(x86.AX, x86.Imm(math.Float64bits(v)))
		c.Move(firstFloat, x86.AX)
		return floatResult
	}
	x := c.variable(c.host.Place(in), in.Type)
	x.marked = false
	return x
}

func (c *compiler) variable(variable primitive.Code, typ primitive.Type) operand {
	return c.stored(c.memory(variable.Address()), typ)
}

// stored gives what is in a place that is like a variable of a type.
func (c *compiler) stored(at x86.Mem, typ primitive.Type) operand {
	switch typ {
	case primitive.Int, primitive.Float:
		return operand{typ: typ, at: at}
	case primitive.Bool:
		c.TestByte(at, 1)
		return flagsOperand(x86.NotEqual)
	case primitive.Boxed:
		return operand{typ: typ, at: at.Plus(primitive.ObjectOffset), marked: true}
	default:
		return sliceAt(typ, at)
	}
}

// keep frees the pool's registers from a position on, and moves the result of an operation into them.
func (c *compiler) keep(x operand, used int) operand {
	c.used = used
	memory, inMemory := x.at.(x86.Mem)
	_, fixed := x.at.(x86.Imm)
	switch {
	case fixed || inMemory && memory.IsAbsolute():
	case x.typ == primitive.Float:
		kept := x86.XMM(c.reserve())
		c.Move(kept, x.at)
		x.at = kept
	case x.typ == primitive.Boxed:
		kept := c.register()
		c.LoadAddress(kept, memory)
		x.at = x86.At(kept)
	case x.at == nil:
		kept := c.register()
		c.Set(x.holds, kept)
		x.at = kept
	case x.length == nil:
		x.at = c.inRegister(x.at)
	default:
		c.Move(x86.CX, x.length) // It may be reached through the register that the items' address is to have.
		x.at = c.inRegister(x.at)
		x.length = c.inRegister(x86.CX)
	}
	return x
}

func (c *compiler) inRegister(x x86.Operand) x86.Reg {
	kept := c.register()
	c.Move(kept, x)
	return kept
}

// condition gives the one under which a bool is true.
func (c *compiler) condition(x operand) x86.Cond {
	if x.at == nil {
		return x.holds
	}
	c.compare(x.at, x86.Imm(0))
	return x86.NotEqual
}

// integer evaluates an argument that is usually an int.
func (c *compiler) integer(in *ir.Instr) x86.Operand {
	used := c.used
	if c.host.IsNested(in) && means(in, primitive.Arithmetic) && isIntOperator(in) {
		return c.keep(intArithmetic(c, in), used).at
	}
	x := c.evaluate(in)
	if x.typ == primitive.Int {
		return x.at
	}
	c.unboxInt(x86.AX, x, c.unusual)
	return c.keep(intOperand(x86.AX), used).at
}
