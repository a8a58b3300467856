package native

import (
	"marceau/internal/base/x86"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
)

var conditions = [...]x86.Cond{
	syntax.Less: x86.Less, syntax.LessEqual: x86.LessEqual, syntax.Greater: x86.Greater,
	syntax.GreaterEqual: x86.GreaterEqual, syntax.Equal: x86.Equal, syntax.NotEqual: x86.NotEqual,
}

func comparisonForm(in *ir.Instr) form {
	op, x, y := in.Primitive.Compare, in.Args[0], in.Args[1]
	equality := op == syntax.Equal || op == syntax.NotEqual
	switch {
	case op == syntax.Is && y.Op == ir.Const && y.Value == nil:
		return hasType(noneType)
	case op == syntax.In && mayBeText(x) && isShortText(y):
		return containsCharacter
	case op > syntax.NotEqual:
		return nil
	case mayBeNumber(x) && mayBeNumber(y), equality && mayBeText(x) && mayBeText(y):
		return order
	}
	return nil
}

// hasType is for a Go type that no unboxed value has.
func hasType(typ x86.Imm) form {
	return func(c *compiler, in *ir.Instr) operand {
		x := c.evaluate(in.Args[0])
		if x.typ != primitive.Boxed {
			return truthOperand(false)
		}
		c.Apply(x86.Compare, x.at, typ)
		return flagsOperand(x86.Equal)
	}
}

// order is one of the comparisons from < to !=. Each way leaves the flags as for signed ints.
func order(c *compiler, in *ir.Instr) operand {
	op := in.Primitive.Compare
	x := c.evaluate(in.Args[0])
	y := c.evaluate(in.Args[1])
	if x.typ == primitive.Int && y.typ == primitive.Int {
		c.compare(x.at, y.at)
		return flagsOperand(conditions[op])
	}
	either := func(typ primitive.Type) bool { return x.typ == typ || y.typ == typ }
	ints := func(mismatch x86.Label) {
		c.unboxInt(x86.AX, x, mismatch)
		c.unboxInt(x86.CX, y, mismatch)
		c.Apply(x86.Compare, x86.AX, x86.CX)
	}
	floats := func(mismatch x86.Label) {
		c.asFloat(firstFloat, x, mismatch)
		c.asFloat(secondFloat, y, mismatch)
		c.CompareFloats(firstFloat, secondFloat)
		c.require(x86.Ordered)
		c.Set(x86.Above, x86.AX)
		c.Set(x86.Below, x86.CX)
		c.Apply(x86.Compare, x86.AX, x86.CX)
	}
	texts := func(mismatch x86.Label) { c.equalTexts(c.text(x, mismatch), c.text(y, mismatch)) }
	switch equality := op == syntax.Equal || op == syntax.NotEqual; {
	case either(primitive.Float):
		c.firstOf(floats)
	case !equality || either(primitive.Int):
		c.firstOf(ints, floats)
	case either(primitive.Str):
		c.firstOf(texts)
	default:
		c.firstOf(ints, texts, floats)
	}
	return flagsOperand(conditions[op])
}

// shortText is how many bytes are quicker to go through one at a time than by a call of Go's.
const shortText = 16

// equalTexts leaves the flags Equal if two strs are.
func (c *compiler) equalTexts(x, y operand) {
	next, done := c.NewLabel(), c.NewLabel()
	c.Move(x86.CX, x.length)
	c.Apply(x86.Compare, x86.CX, y.length)
	c.JumpIf(x86.NotEqual, done)
	c.Apply(x86.Compare, x86.CX, x86.Imm(shortText))
	c.require(x86.BelowEqual)
	c.Place(next)
	c.Apply(x86.Compare, x86.CX, x86.Imm(0))
	c.JumpIf(x86.Equal, done)
	c.Apply(x86.Sub, x86.CX, x86.Imm(1))
	c.loadByte(x86.AX, x, x86.CX)
	c.loadByte(x86.DX, y, x86.CX)
	c.Apply(x86.Compare, x86.AX, x86.DX)
	c.JumpIf(x86.Equal, next)
	c.Place(done)
}

func (c *compiler) loadByte(to x86.Reg, text operand, position x86.Reg) {
	c.Move(to, text.at)
	c.LoadByte(to, x86.Indexed(to, position, 1))
}

func isShortText(in *ir.Instr) bool {
	text, isText := in.Value.(string)
	return in.Op == ir.Const && isText && len(text) <= 2*shortText
}

// containsCharacter is "x in 'constant'", for an x of one byte.
func containsCharacter(c *compiler, in *ir.Instr) operand {
	c.onlyByte(c.text(c.evaluate(in.Args[0]), c.unusual))
	// Without branches, which would be hard to predict.
	c.Move(x86.DX, x86.Imm(0))
	for _, member := range []byte(in.Args[1].Value.(string)) {
		c.Apply(x86.Compare, x86.AX, x86.Imm(member))
		c.Set(x86.Equal, x86.CX)
		c.Apply(x86.Or, x86.DX, x86.CX)
	}
	return operand{typ: primitive.Bool, at: x86.DX}
}

func negation(c *compiler, in *ir.Instr) operand {
	return flagsOperand(c.condition(c.produce(in.Args[0])).Not())
}

func assertion(c *compiler, in *ir.Instr) operand {
	c.require(c.condition(c.produce(in.Args[0])))
	return truthOperand(true)
}

func truthiness(c *compiler, in *ir.Instr) operand {
	x := c.evaluate(in.Args[0])
	// Each way leaves in AX something that is zero for false.
	c.firstOf(func(mismatch x86.Label) {
		c.open(x86.AX, x, mismatch, noneType)
		c.Move(x86.AX, x86.Imm(0))
	}, func(mismatch x86.Label) {
		if x.typ == primitive.Bool {
			c.Move(x86.AX, x.at)
			return
		}
		c.open(x86.AX, x, mismatch, boolType)
		c.LoadByte(x86.AX, x86.At(x86.AX))
	}, func(mismatch x86.Label) {
		c.unboxInt(x86.AX, x, mismatch)
	}, func(mismatch x86.Label) {
		c.open(x86.AX, x, mismatch, listType, tupleType, strType)
		c.Move(x86.AX, sliceAt(primitive.Items, x86.At(x86.AX)).length)
	})
	c.compare(x86.AX, x86.Imm(0))
	return flagsOperand(x86.NotEqual)
}
