package native

import (
	"unsafe"

	"marceau/internal/base/x86"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// An any is two words: its type, and then the address of its value, or the value if that is a pointer.
// The bits of a marked number are the word before.
const (
	dataWord = word
	bitsWord = -word
	anySize  = 2 * word
)

func wordsOf(v any) [2]x86.Imm { return *(*[2]x86.Imm)(unsafe.Pointer(&v)) }
func typeOf(v any) x86.Imm     { return wordsOf(v)[0] }

var (
	intType, floatType = typeOf(0), typeOf(0.0)
	boolType, strType  = typeOf(false), typeOf("")
	intMark            = typeOf(primitive.IntValue(0).Object())
	floatMark          = typeOf(primitive.FloatValue(0).Object())
	markData           = wordsOf(primitive.IntValue(0).Object())[1]
	noneType           = typeOf(nil)
	listType           = typeOf((*value.List)(nil))
	tupleType          = typeOf(value.Tuple(nil))
	dictType           = typeOf((*value.Dict)(nil))
)

// open gives the second word of an operand, if it is an any of one of some types.
func (c *compiler) open(to x86.Reg, x operand, mismatch x86.Label, types ...x86.Imm) {
	if x.typ != primitive.Boxed {
		c.Jump(mismatch)
		return
	}
	matched := c.NewLabel()
	for _, typ := range types[:len(types)-1] {
		c.Apply(x86.Compare, x.at, typ)
		c.JumpIf(x86.Equal, matched)
	}
	c.Apply(x86.Compare, x.at, types[len(types)-1])
	c.JumpIf(x86.NotEqual, mismatch)
	c.Place(matched)
	c.Move(to, x.at.(x86.Mem).Plus(dataWord))
}

// unboxNumber gives the bits of a number that is marked, or else leaves them to fromBox.
func (c *compiler) unboxNumber(to x86.Operand, x operand, mark x86.Imm, fromBox func()) {
	if !x.marked {
		fromBox()
		return
	}
	done := c.NewLabel()
	c.Apply(x86.Compare, x.at, mark)
	c.JumpIf(x86.NotEqual, c.aside(func() {
		fromBox()
		c.Jump(done)
	}))
	c.Move(to, x.at.(x86.Mem).Plus(bitsWord))
	c.Place(done)
}

func (c *compiler) unboxInt(to x86.Reg, x operand, mismatch x86.Label) {
	if x.typ == primitive.Int {
		c.Move(to, x.at)
		return
	}
	c.unboxNumber(to, x, intMark, func() {
		c.open(to, x, mismatch, intType)
		// A shared box need not be fetched.
		shared, done := value.LayoutOfSharedInts(), c.NewLabel()
		first := x86.Imm(c.address(shared.Boxes))
		c.Apply(x86.Sub, to, first)
		c.Apply(x86.Compare, to, x86.Imm(shared.Most*word))
		c.JumpIf(x86.AboveEqual, c.aside(func() {
			c.Apply(x86.Add, to, first)
			c.Move(to, x86.At(to))
			c.Jump(done)
		}))
		c.ApplyShift(x86.ShiftUnsigned, to, x86.Imm(3))
		c.Apply(x86.Add, to, x86.Imm(shared.Least))
		c.Place(done)
	})
}

func (c *compiler) unboxFloat(to x86.XMM, x operand, mismatch x86.Label) {
	if x.typ == primitive.Float {
		c.Move(to, x.at)
		return
	}
	c.unboxNumber(to, x, floatMark, func() {
		c.open(x86.AX, x, mismatch, floatType)
		c.Move(to, x86.At(x86.AX))
	})
}

// asFloat gives a float, or an int that a float holds exactly.
func (c *compiler) asFloat(to x86.XMM, x operand, mismatch x86.Label) {
	fromInt := func() {
		c.unboxInt(x86.AX, x, mismatch)
		c.IntToFloat(to, x86.AX)
		c.Apply(x86.Add, x86.AX, x86.Imm(value.ExactFloatLimit))
		c.Apply(x86.Compare, x86.AX, x86.Imm(2*value.ExactFloatLimit))
		c.require(x86.BelowEqual)
	}
	if x.typ == primitive.Int {
		fromInt()
		return
	}
	done := c.NewLabel()
	c.unboxFloat(to, x, c.aside(func() {
		fromInt()
		c.Jump(done)
	}))
	c.Place(done)
}

// text gives a str.
func (c *compiler) text(x operand, mismatch x86.Label) operand {
	if x.typ == primitive.Str {
		return x
	}
	header := c.register()
	c.open(header, x, mismatch, strType)
	return sliceAt(primitive.Str, x86.At(header))
}

// onlyByte gives in AX that of a str that has just one.
func (c *compiler) onlyByte(text operand) {
	c.Move(x86.CX, text.length)
	c.Apply(x86.Compare, x86.CX, x86.Imm(1))
	c.require(x86.Equal)
	c.Move(x86.AX, text.at)
	c.LoadByte(x86.AX, x86.At(x86.AX))
}

// items gives those of a list or a plain tuple. Either points to a slice.
func (c *compiler) items(x operand, mismatch x86.Label) operand {
	header := c.register()
	c.open(header, x, mismatch, listType, tupleType)
	return sliceAt(primitive.Items, x86.At(header))
}

func unboxing(c *compiler, in *ir.Instr) operand {
	if in.Type == primitive.Int {
		return intOperand(c.integer(in.Args[0]))
	}
	switch x := c.evaluate(in.Args[0]); in.Type {
	case x.typ:
		return x
	case primitive.Float:
		c.unboxFloat(firstFloat, x, c.unusual)
		return floatResult
	case primitive.Bool:
		c.open(x86.AX, x, c.unusual, boolType)
		c.TestByte(x86.At(x86.AX), 1)
		return flagsOperand(x86.NotEqual)
	case primitive.Str:
		return c.text(x, c.unusual)
	default:
		return c.items(x, c.unusual)
	}
}

func typeTest(c *compiler, in *ir.Instr) operand {
	x, wanted := c.evaluate(in.Args[0]), primitive.Type(in.Args[1].Value.(int))
	if x.typ != primitive.Boxed {
		return truthOperand(x.typ == wanted)
	}
	done := c.NewLabel()
	for _, typ := range map[primitive.Type][]x86.Imm{
		primitive.Int: {intMark, intType}, primitive.Float: {floatMark, floatType},
		primitive.Bool: {boolType}, primitive.Str: {strType},
	}[wanted] {
		c.Apply(x86.Compare, x.at, typ)
		c.JumpIf(x86.Equal, done)
	}
	c.Place(done)
	return flagsOperand(x86.Equal)
}
