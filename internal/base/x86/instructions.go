package x86

import (
	"encoding/binary"
	"math"
)

// Move copies 64 bits, and leaves the flags alone. At most one operand may be a Mem, and an XMM takes no Imm.
func (a *Assembler) Move(to, from Operand) {
	if to == from {
		return
	}
	switch to := to.(type) {
	case Reg:
		a.load(to, from)
	case Mem:
		a.store(to, from)
	case XMM:
		switch from.(type) {
		case XMM:
			a.encode(opcode{narrow: true, escaped: true, code: 0x28}, byte(to), from)
		default:
			a.encode(opcode{prefix: 0x66, escaped: true, code: 0x6e}, byte(to), from)
		}
	}
}

var moveFromXMM = opcode{prefix: 0x66, escaped: true, code: 0x7e}

func (a *Assembler) load(to Reg, from Operand) {
	switch from := from.(type) {
	case Imm:
		a.loadConstant(to, int(from))
	case XMM:
		a.encode(moveFromXMM, byte(from), to)
	default:
		a.encode(opcode{code: 0x8b}, byte(to), from)
	}
}

func (a *Assembler) loadConstant(to Reg, n int) {
	if uint(n) <= math.MaxUint32 {
		a.bytes(rex|high(to, rexBase), 0xb8|byte(to)&7)
		a.int32(n)
		return
	}
	a.bytes(rex|rexWide|high(to, rexBase), 0xb8|byte(to)&7)
	a.code = binary.LittleEndian.AppendUint64(a.code, uint64(n))
}

func (a *Assembler) store(to Mem, from Operand) {
	if n, ok := from.(Imm); ok && fits32(int(n)) {
		a.encode(opcode{code: 0xc7}, 0, to)
		a.int32(int(n))
	} else if float, ok := from.(XMM); ok {
		a.encode(moveFromXMM, byte(float), to)
	} else {
		a.encode(opcode{code: 0x89}, byte(a.inRegister(from)), to)
	}
}

// inRegister takes a Reg or an Imm.
func (a *Assembler) inRegister(x Operand) Reg {
	if n, ok := x.(Imm); ok {
		a.loadConstant(immReg, int(n))
		return immReg
	}
	return x.(Reg)
}

// LoadByte reads a byte as an unsigned number.
func (a *Assembler) LoadByte(to Reg, from Operand) {
	a.encode(opcode{escaped: true, code: 0xb6}, byte(to), from)
}

// StoreByte writes the lowest byte of a Reg or an Imm.
func (a *Assembler) StoreByte(to Mem, from Operand) {
	a.encode(opcode{narrow: true, code: 0x88}, byte(a.inRegister(from)), to)
}

// LoadAddress gives where a place is, and leaves the flags alone.
func (a *Assembler) LoadAddress(to Reg, of Mem) { a.encode(opcode{code: 0x8d}, byte(to), of) }

// LoadLabel gives where a label is.
func (a *Assembler) LoadLabel(to Reg, l Label) {
	const afterInstruction = 5
	a.bytes(rex|rexWide|high(to, rexReg), 0x8d, byte(to)&7<<3|afterInstruction)
	a.refer(l)
}

// Arithmetic is an operation on two ints that sets the flags.
type Arithmetic byte

// The operations. Compare is Sub without the result.
const (
	Add     Arithmetic = 0
	Or      Arithmetic = 1
	And     Arithmetic = 4
	Sub     Arithmetic = 5
	Xor     Arithmetic = 6
	Compare Arithmetic = 7
)

// Apply does an operation to a Reg or a Mem. At most one operand may be a Mem.
func (a *Assembler) Apply(op Arithmetic, to, with Operand) {
	n, isConstant := with.(Imm)
	register, inRegister := to.(Reg)
	switch {
	case isConstant && fits8(int(n)):
		a.encode(opcode{code: 0x83}, byte(op), to)
		a.bytes(byte(n))
	case isConstant && fits32(int(n)):
		a.encode(opcode{code: 0x81}, byte(op), to)
		a.int32(int(n))
	case inRegister:
		a.encode(opcode{code: byte(op)<<3 | 3}, byte(register), with)
	default:
		a.encode(opcode{code: byte(op)<<3 | 1}, byte(a.inRegister(with)), to)
	}
}

// TestByte sets the flags by some bits of a byte.
func (a *Assembler) TestByte(x Operand, mask byte) {
	a.encode(opcode{narrow: true, code: 0xf6}, 0, x)
	a.bytes(mask)
}

// Multiply is for signed ints, and sets Overflow.
func (a *Assembler) Multiply(to Reg, by Operand) {
	a.encode(opcode{escaped: true, code: 0xaf}, byte(to), by)
}

// Unary is an operation with one operand of its own.
type Unary byte

// The operations. WideMultiply gives DX:AX, and the divisions take that and give a quotient
// in AX and a remainder in DX. All but SignedDivide are unsigned.
const (
	Invert       Unary = 2
	Negate       Unary = 3
	WideMultiply Unary = 4
	WideDivide   Unary = 6
	SignedDivide Unary = 7
)

// ApplyUnary does such an operation.
func (a *Assembler) ApplyUnary(op Unary, x Operand) { a.encode(opcode{code: 0xf7}, byte(op), x) }

// ExtendSign fills DX with the sign of AX.
func (a *Assembler) ExtendSign() { a.bytes(rex|rexWide, 0x99) }

// Shift is a way to move bits.
type Shift byte

// The shifts.
const (
	ShiftLeft     Shift = 4
	ShiftUnsigned Shift = 5
	ShiftSigned   Shift = 7
)

// ApplyShift shifts by an Imm or by CX, of which only the lowest six bits count.
func (a *Assembler) ApplyShift(op Shift, x Reg, count Operand) {
	if n, ok := count.(Imm); ok {
		a.encode(opcode{code: 0xc1}, byte(op), x)
		a.bytes(byte(n))
	} else {
		a.encode(opcode{code: 0xd3}, byte(op), x)
	}
}

// Set gives 1 if a condition holds and 0 otherwise, and leaves the flags alone.
func (a *Assembler) Set(c Cond, to Reg) {
	a.encode(opcode{narrow: true, escaped: true, code: 0x90 | byte(c)}, 0, to)
	a.LoadByte(to, to)
}

// MoveIf is Move when a condition holds.
func (a *Assembler) MoveIf(c Cond, to Reg, from Operand) {
	a.encode(opcode{escaped: true, code: 0x40 | byte(c)}, byte(to), from)
}

// Jump goes to a label.
func (a *Assembler) Jump(to Label) {
	a.bytes(0xe9)
	a.refer(to)
}

// JumpTo goes to the address that is in a place.
func (a *Assembler) JumpTo(address Mem) { a.encode(opcode{narrow: true, code: 0xff}, 4, address) }

// JumpIf is Jump when a condition holds.
func (a *Assembler) JumpIf(c Cond, to Label) {
	a.bytes(0x0f, 0x80|byte(c))
	a.refer(to)
}

// Return goes back to the caller.
func (a *Assembler) Return() { a.bytes(0xc3) }

// Float is an operation on floats.
type Float byte

// The operations.
const (
	SquareRoot    Float = 0x51
	AddFloat      Float = 0x58
	MultiplyFloat Float = 0x59
	SubFloat      Float = 0x5c
	DivideFloat   Float = 0x5e
)

// ApplyFloat does an operation with an XMM or a Mem.
func (a *Assembler) ApplyFloat(op Float, to XMM, with Operand) {
	a.encode(opcode{prefix: 0xf2, narrow: true, escaped: true, code: byte(op)}, byte(to), with)
}

// CompareFloats sets the flags as for unsigned ints. A NaN gives Unordered, and Below and Equal too.
func (a *Assembler) CompareFloats(x XMM, y Operand) {
	a.encode(opcode{prefix: 0x66, narrow: true, escaped: true, code: 0x2e}, byte(x), y)
}

// IntToFloat rounds to the nearest.
func (a *Assembler) IntToFloat(to XMM, from Operand) {
	// Clearing the register spares a wait for whatever wrote it last.
	a.encode(opcode{narrow: true, escaped: true, code: 0x57}, byte(to), to)
	a.encode(opcode{prefix: 0xf2, escaped: true, code: 0x2a}, byte(to), from)
}
