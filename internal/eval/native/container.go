package native

import (
	"unsafe"

	"marceau/internal/base/x86"
	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// place gives where the item at a position is. It uses AX and DX.
func (c *compiler) place(sequence operand, position x86.Reg) x86.Mem {
	c.Move(x86.AX, sequence.at)
	switch sequence.typ {
	case primitive.Str:
		return x86.Indexed(x86.AX, position, 1)
	case primitive.Ints, primitive.Floats:
		return x86.Indexed(x86.AX, position, word)
	default:
		c.LoadAddress(x86.DX, x86.Indexed(position, position, 1))
		return x86.Indexed(x86.AX, x86.DX, word)
	}
}

// element gives the item at a position. For a str that is one byte, which AX then points to.
func (c *compiler) element(sequence operand, position x86.Reg) operand {
	at := c.place(sequence, position)
	switch sequence.typ {
	case primitive.Str:
		c.LoadAddress(x86.AX, at)
		return operand{typ: primitive.Str, at: x86.AX, length: x86.Imm(1)}
	case primitive.Strs:
		return sliceAt(primitive.Str, at)
	default:
		return operand{typ: sequence.typ.Item(), at: at}
	}
}

// inRange gives an index in CX, counted from the start.
func (c *compiler) inRange(sequence operand, index x86.Operand) x86.Reg {
	done := c.NewLabel()
	c.Move(x86.CX, index)
	c.Apply(x86.Compare, x86.CX, sequence.length)
	c.JumpIf(x86.AboveEqual, c.aside(func() {
		// Only a negative index that is in range carries.
		c.Apply(x86.Add, x86.CX, sequence.length)
		c.require(x86.Below)
		c.Jump(done)
	}))
	c.Place(done)
	return x86.CX
}

// requirePlain holds a str to being the one that an instruction's closure last found to have a byte for each character.
func (c *compiler) requirePlain(in *ir.Instr, text operand) {
	latest, plain := c.host.CallOf(in).Cursor().Layout()
	known := sliceAt(primitive.Str, c.memory(unsafe.Pointer(latest)))
	c.compare(known.at, text.at)
	c.require(x86.Equal)
	c.compare(known.length, text.length)
	c.require(x86.Equal)
	c.TestByte(c.memory(unsafe.Pointer(plain)), 1)
	c.require(x86.NotEqual)
}

func subscript(c *compiler, in *ir.Instr) operand {
	x := c.evaluate(in.Args[0])
	index := c.integer(in.Args[1])
	item := func(sequence operand) operand {
		if sequence.typ == primitive.Str {
			c.requirePlain(in, sequence)
		}
		return c.element(sequence, c.inRange(sequence, index))
	}
	if x.typ == primitive.Str || x.typ.IsSequence() {
		return item(x)
	}
	c.firstOf(func(mismatch x86.Label) {
		c.LoadAddress(x86.AX, item(c.items(x, mismatch)).at.(x86.Mem))
	}, func(mismatch x86.Label) {
		c.LoadAddress(x86.AX, c.asAny(item(c.text(x, mismatch))).at.(x86.Mem))
	})
	return boxedOperand(x86.At(x86.AX))
}

func length(c *compiler, in *ir.Instr) operand {
	x := c.evaluate(in.Args[0])
	if x.typ.IsSequence() {
		return intOperand(x.length)
	}
	ofItems := func(mismatch x86.Label) { c.Move(x86.AX, c.items(x, mismatch).length) }
	ofText := func(mismatch x86.Label) {
		text := c.text(x, mismatch)
		c.requirePlain(in, text)
		c.Move(x86.AX, text.length)
	}
	if x.typ == primitive.Str {
		c.firstOf(ofText)
	} else {
		c.firstOf(ofItems, ofText)
	}
	return intOperand(x86.AX)
}

func unpacking(c *compiler, in *ir.Instr) operand {
	x := c.evaluate(in.Args[0])
	count := c.integer(in.Args[1])
	header := c.register()
	c.open(header, x, c.unusual, tupleType)
	items := sliceAt(primitive.Items, x86.At(header))
	c.compare(items.length, count)
	c.require(x86.Equal)
	return items
}

// opening starts a loop over a list or a tuple, which needs nothing.
func opening(c *compiler, in *ir.Instr) operand {
	x := c.evaluate(in.Args[0])
	c.open(x86.AX, x, c.unusual, listType, tupleType, strType)
	return x
}

func cellValue(c *compiler, in *ir.Instr) operand {
	held, bound := engine.CellLayout()
	c.Move(x86.AX, c.evaluate(in.Args[0]).at.(x86.Mem).Plus(dataWord))
	c.TestByte(x86.At(x86.AX).Plus(int(bound)), 1)
	c.require(x86.NotEqual)
	return boxedOperand(x86.At(x86.AX).Plus(int(held)))
}

// typesWith gives the Go types all of whose values have a method. A set's is also a frozenset's.
func typesWith(method string) (types []x86.Imm) {
	if value.ListType.Method(method) != nil {
		types = append(types, listType)
	}
	if value.DictType.Method(method) != nil {
		types = append(types, dictType)
	}
	return types
}

func methodTest(c *compiler, in *ir.Instr) operand {
	c.open(x86.AX, c.evaluate(in.Args[0]), c.unusual, typesWith(in.Primitive.Method)...)
	return truthOperand(true)
}

// list gives the items of a list, and announces that they are about to change.
func (c *compiler) list(x operand) (header x86.Mem) {
	pointer := c.register()
	c.open(pointer, x, c.unusual, listType)
	c.announceChange()
	return x86.At(pointer)
}

var none any

func (c *compiler) none() operand { return boxedOperand(c.memory(unsafe.Pointer(&none))) }

// storing is list.__setitem__.
func storing(c *compiler, in *ir.Instr) operand {
	self := c.evaluate(in.Args[0])
	index := c.integer(in.Args[1])
	item := c.evaluate(in.Args[2])
	items := sliceAt(primitive.Items, c.list(self))
	c.storeItem(items, c.inRange(items, index), item)
	return c.none()
}

func appending(c *compiler, in *ir.Instr) operand {
	self := c.evaluate(in.Args[0])
	item := c.evaluate(in.Args[1])
	c.push(primitive.Items, c.list(self), item)
	return c.none()
}

func gatherPush(c *compiler, in *ir.Instr) operand {
	typ := in.Args[0].Type
	c.push(typ.Sequence(), c.memory(c.machine.Pending(typ)), c.evaluate(in.Args[0]))
	return truthOperand(true)
}

// push appends to a slice that has room.
func (c *compiler) push(typ primitive.Type, header x86.Mem, item operand) {
	items := sliceAt(typ, header)
	c.Move(x86.CX, items.length)
	c.Apply(x86.Compare, x86.CX, header.Plus(2*word))
	c.require(x86.Below)
	c.storeItem(items, x86.CX, item)
	c.Apply(x86.Add, items.length, x86.Imm(1))
}

func (c *compiler) storeItem(sequence operand, position x86.Reg, item operand) {
	to := c.register()
	c.LoadAddress(to, c.place(sequence, position))
	if sequence.typ == primitive.Items {
		c.storeAny(x86.At(to), item)
	} else {
		c.storeUnboxed(x86.At(to), item)
	}
}
