package native

import (
	"unicode/utf8"
	"unsafe"

	"marceau/internal/base/x86"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// writeBarrier is the runtime's own, which it keeps open to such use. It is enabled while the collector marks.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// storePointer must be the first write that anything could notice, as it may go to the closure.
func (c *compiler) storePointer(to x86.Mem, pointer x86.Reg) {
	done := c.NewLabel()
	c.TestByte(c.memory(unsafe.Pointer(&writeBarrier.enabled)), 1)
	c.JumpIf(x86.NotEqual, c.aside(func() {
		c.Apply(x86.Compare, to, pointer)
		c.require(x86.Equal)
		c.Jump(done)
	}))
	c.Move(to, pointer)
	c.Place(done)
}

// assign gives a variable an operand that has been kept.
func (c *compiler) assign(variable primitive.Code, x operand) {
	typ := x.typ
	if _, isValue := variable.(primitive.Operand[primitive.Value]); isValue {
		typ = primitive.Boxed
	}
	c.store(c.memory(variable.Address()), typ, x)
}

// store is assign for a place that is like a variable of a type.
func (c *compiler) store(to x86.Mem, typ primitive.Type, x operand) {
	if typ == primitive.Boxed {
		c.storeValue(to.Plus(primitive.ObjectOffset), x)
	} else {
		c.storeUnboxed(to, x)
	}
}

func (c *compiler) storeUnboxed(to x86.Mem, x operand) {
	switch x.typ {
	case primitive.Bool:
		c.StoreByte(to, x.at)
	case primitive.Int, primitive.Float:
		c.copy(to, x.at)
	default:
		c.Move(x86.AX, x.at)
		c.storePointer(to, x86.AX)
		c.copy(to.Plus(word), x.length)
		if x.typ.IsSequence() {
			c.copy(to.Plus(2*word), x.length)
		}
	}
}

// storeValue takes the place of a Value's any.
func (c *compiler) storeValue(to x86.Mem, x operand) {
	if x.typ == primitive.Int || x.typ == primitive.Float {
		c.storeNumber(to, x)
		return
	}
	x = c.asAny(x)
	from := x.at.(x86.Mem)
	c.Move(x86.AX, from.Plus(dataWord))
	c.storePointer(to.Plus(dataWord), x86.AX)
	c.copy(to, from)
	if x.marked {
		c.copy(to.Plus(bitsWord), from.Plus(bitsWord))
	}
}

// storeNumber seldom needs to write a pointer, since a variable mostly has the same mark as last time.
func (c *compiler) storeNumber(to x86.Mem, x operand) {
	marked := c.NewLabel()
	c.Apply(x86.Compare, to, markOf(x.typ))
	c.JumpIf(x86.NotEqual, c.aside(func() {
		c.Move(x86.AX, markData)
		c.storePointer(to.Plus(dataWord), x86.AX)
		c.Move(to, markOf(x.typ))
		c.Jump(marked)
	}))
	c.Place(marked)
	c.copy(to.Plus(bitsWord), x.at)
}

// storeInFrame is storeNumber for a Value in the frame, which may hold anything beforehand.
func (c *compiler) storeInFrame(to x86.Mem, x operand) {
	c.Move(to.Plus(bitsWord), x.at)
	c.Move(to, markOf(x.typ))
	c.Move(to.Plus(dataWord), markData)
}

func markOf(number primitive.Type) x86.Imm {
	if number == primitive.Int {
		return intMark
	}
	return floatMark
}

var boxedBools = [2]any{false, true}

// asAny gives a bool or a character as the any that Go has ready. Any other str is unusual.
func (c *compiler) asAny(x operand) operand {
	var table unsafe.Pointer
	switch x.typ {
	case primitive.Bool:
		c.Move(x86.AX, x.at)
		table = unsafe.Pointer(&boxedBools)
	case primitive.Str:
		c.onlyByte(x)
		c.TestByte(x86.AX, utf8.RuneSelf)
		c.require(x86.Equal)
		table = unsafe.Pointer(value.BoxedASCII())
	default:
		return x
	}
	c.ApplyShift(x86.ShiftLeft, x86.AX, x86.Imm(4))
	c.Apply(x86.Add, x86.AX, x86.Imm(c.address(table)))
	return boxedOperand(x86.At(c.inRegister(x86.AX)))
}

// storeAny boxes an operand, and puts it in a place whose address is in a register of the pool.
func (c *compiler) storeAny(to x86.Mem, x operand) {
	x = c.asAny(x)
	from, _ := x.at.(x86.Mem)
	// Each way leaves the type in CX and the second word in DX.
	marked := func(number primitive.Type) way {
		return func(mismatch x86.Label) {
			c.Apply(x86.Compare, from, markOf(number))
			c.JumpIf(x86.NotEqual, mismatch)
			c.boxNumber(number, from.Plus(bitsWord))
		}
	}
	ordinary := func(x86.Label) {
		c.Move(x86.CX, from)
		c.Move(x86.DX, from.Plus(dataWord))
	}
	switch {
	case x.typ != primitive.Boxed:
		c.boxNumber(x.typ, x.at)
	case x.marked:
		c.firstOf(marked(primitive.Int), marked(primitive.Float), ordinary)
	default:
		c.firstOf(ordinary)
	}
	c.storePointer(to.Plus(dataWord), x86.DX)
	c.Move(to, x86.CX)
}

// boxNumber does as value.Boxes does, and leaves the type in CX and the box in DX.
func (c *compiler) boxNumber(typ primitive.Type, bits x86.Operand) {
	ints, floats := c.machine.Layout().Boxes.Layout()
	c.Move(x86.AX, bits)
	if typ == primitive.Float {
		c.takeBox(floats)
		c.Move(x86.CX, floatType)
		return
	}
	shared, done := value.LayoutOfSharedInts(), c.NewLabel()
	c.LoadAddress(x86.DX, x86.At(x86.AX).Plus(-shared.Least))
	c.Apply(x86.Compare, x86.DX, c.memory(shared.Count))
	c.JumpIf(x86.AboveEqual, c.aside(func() {
		c.takeBox(ints)
		c.Jump(done)
	}))
	c.ApplyShift(x86.ShiftLeft, x86.DX, x86.Imm(3))
	c.Apply(x86.Add, x86.DX, x86.Imm(c.address(shared.Boxes)))
	c.Place(done)
	c.Move(x86.CX, intType)
}

// takeBox puts AX in a free box of a block, and leaves the box in DX.
func (c *compiler) takeBox(block value.BlockLayout) {
	c.Move(x86.CX, c.memory(block.Left))
	c.Apply(x86.Sub, x86.CX, x86.Imm(1))
	c.require(x86.AboveEqual)
	c.Move(c.memory(block.Left), x86.CX)
	c.Move(x86.DX, c.memory(block.Boxes))
	c.LoadAddress(x86.DX, x86.Indexed(x86.DX, x86.CX, word))
	c.Move(x86.At(x86.DX), x86.AX)
}

// announceChange does as value.Thread.Affect does when nobody needs to be told.
func (c *compiler) announceChange() {
	layout := value.LayoutOfEffects()
	thread := func(offset uintptr) x86.Mem { return x86.At(x86.AX).Plus(int(offset)) }
	lock := func(offset uintptr) x86.Mem { return x86.At(x86.CX).Plus(int(offset)) }
	c.Move(x86.AX, c.memory(c.machine.Layout().Thread))
	c.Apply(x86.Compare, thread(layout.Speculation), x86.Imm(0))
	c.require(x86.Equal)
	c.Move(x86.CX, thread(layout.Lock))
	c.Apply(x86.Compare, sliceAt(primitive.Items, lock(layout.Readers)).length, x86.Imm(0))
	c.require(x86.Equal)
	c.TestByte(lock(layout.Epoch), layout.EpochSeen)
	c.require(x86.Equal)
	c.Apply(x86.Add, lock(layout.Mutations), x86.Imm(1))
	c.Apply(x86.Add, thread(layout.Effects), x86.Imm(1))
}
