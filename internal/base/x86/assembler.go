package x86

import (
	"encoding/binary"
	"math/bits"
)

// Assembler gathers machine code, which can run at any address.
type Assembler struct {
	// Anchor is an address near which most Absolute ones lie. They are then shorter.
	Anchor uintptr

	code []byte
	// labels has the position of each Label.
	labels     []int
	references []reference
}

// Label is a position in the code, which may be used before it is placed.
type Label int

// reference is four bytes that end at a position, and are to hold the distance from there to a label.
type reference struct {
	end int
	to  Label
}

// NewLabel makes a label, which must be placed once.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, -1)
	return Label(len(a.labels) - 1)
}

// Place puts a label before the next instruction.
func (a *Assembler) Place(l Label) { a.labels[l] = len(a.code) }

// Offset is how far a label that has been placed is from the start.
func (a *Assembler) Offset(l Label) int { return a.labels[l] }

// Finish gives the code.
func (a *Assembler) Finish() []byte {
	for _, r := range a.references {
		if a.labels[r.to] < 0 {
			panic("x86: a label was never placed")
		}
		binary.LittleEndian.PutUint32(a.code[r.end-4:], uint32(a.labels[r.to]-r.end))
	}
	return a.code
}

func (a *Assembler) bytes(code ...byte) { a.code = append(a.code, code...) }
func (a *Assembler) int32(n int)        { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

func (a *Assembler) refer(to Label) {
	a.int32(0)
	a.references = append(a.references, reference{len(a.code), to})
}

// opcode is all of an instruction but its operands.
type opcode struct {
	prefix byte
	// narrow leaves out the bit that makes operands 64 bits wide, and escaped puts 0F before the code.
	narrow, escaped bool
	code            byte
}

// The bits of the REX prefix.
const (
	rex      = 0x40
	rexWide  = 8
	rexReg   = 4
	rexIndex = 2
	rexBase  = 1
)

func high[R Reg | XMM](r R, bit byte) byte { return byte(r) >> 3 * bit }

// encode emits an instruction with a ModRM byte. Field is a register, or more of the opcode.
func (a *Assembler) encode(op opcode, field byte, operand Operand) {
	prefix := rex | high(Reg(field), rexReg)
	if !op.narrow {
		prefix |= rexWide
	}
	var direct Reg
	memory, inMemory := operand.(Mem)
	switch operand := operand.(type) {
	case Mem:
		memory = a.reach(operand)
		prefix |= high(memory.base, rexBase) | high(memory.index, rexIndex)
	case XMM:
		direct = Reg(operand)
	case Reg:
		direct = operand
	case Imm:
		a.Move(immReg, operand)
		direct = immReg
	}
	if op.prefix != 0 {
		a.bytes(op.prefix)
	}
	a.bytes(prefix | high(direct, rexBase))
	if op.escaped {
		a.bytes(0x0f)
	}
	a.bytes(op.code)
	if inMemory {
		a.address(field&7<<3, memory)
	} else {
		a.bytes(0xc0 | field&7<<3 | byte(direct)&7)
	}
}

// reach gives a place in a form whose offset fits an instruction.
func (a *Assembler) reach(m Mem) Mem {
	if !m.absolute || fits32(m.offset) {
		return m
	}
	if near := m.offset - int(a.Anchor); fits32(near) {
		return At(AnchorReg).Plus(near)
	}
	a.Move(addressReg, Imm(m.offset))
	return At(addressReg)
}

// address emits the ModRM byte of a place, and what follows it.
func (a *Assembler) address(field byte, m Mem) {
	const (
		shortOffset, longOffset = 0x40, 0x80
		hasSIB, noIndex, noBase = 4, 4 << 3, 5
	)
	if m.absolute {
		a.bytes(field|hasSIB, noIndex|noBase)
		a.int32(m.offset)
		return
	}
	mode, base := byte(longOffset), byte(m.base)&7
	if fits8(m.offset) {
		mode = shortOffset
	}
	switch {
	case m.scale != 0:
		a.bytes(mode|field|hasSIB, byte(bits.TrailingZeros(uint(m.scale)))<<6|byte(m.index)&7<<3|base)
	case base == hasSIB:
		a.bytes(mode|field|hasSIB, noIndex|base)
	default:
		a.bytes(mode | field | base)
	}
	if mode == shortOffset {
		a.bytes(byte(m.offset))
	} else {
		a.int32(m.offset)
	}
}
