// Package x86 encodes the few instructions of x86-64 that compiled code is made of.
// Operands are in Intel's order, the destination first, and are 64 bits wide unless a name says otherwise.
package x86

import "math"

// Operand is a Reg, an XMM, an Imm or a Mem.
type Operand interface{ isOperand() }

func (Reg) isOperand() {}
func (XMM) isOperand() {}
func (Imm) isOperand() {}
func (Mem) isOperand() {}

// Reg is a general register.
type Reg uint8

// The general registers, in the order of their encodings.
const (
	AX Reg = iota
	CX
	DX
	BX
	SP
	BP
	SI
	DI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// The registers that the assembler keeps, so that any Imm and any address will do in any instruction.
const (
	// AnchorReg must hold Assembler.Anchor.
	AnchorReg  = BX
	immReg     = R10
	addressReg = R11
)

// XMM is a register for a float.
type XMM uint8

// Imm is a constant.
type Imm int

func fits32(n int) bool { return math.MinInt32 <= n && n <= math.MaxInt32 }
func fits8(n int) bool  { return math.MinInt8 <= n && n <= math.MaxInt8 }

// Mem is a place in memory.
type Mem struct {
	base, index Reg
	// scale is zero if there is no index.
	scale  int
	offset int
	// absolute makes offset the whole address.
	absolute bool
}

// At is what a register points to.
func At(base Reg) Mem { return Mem{base: base} }

// Indexed is at base + index * scale, for a scale of 1, 2, 4 or 8.
func Indexed(base, index Reg, scale int) Mem { return Mem{base: base, index: index, scale: scale} }

// Absolute is at a fixed address.
func Absolute(address uintptr) Mem { return Mem{offset: int(address), absolute: true} }

// Plus is some bytes further on.
func (m Mem) Plus(bytes int) Mem {
	m.offset += bytes
	return m
}

// IsAbsolute says whether the address depends on no register of the caller's.
func (m Mem) IsAbsolute() bool { return m.absolute }

// Cond is a condition on the flags.
type Cond uint8

// The conditions, in the order of their encodings. Below and Above are for unsigned numbers and floats.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Negative
	NotNegative
	Unordered
	Ordered
	Less
	GreaterEqual
	LessEqual
	Greater
)

// Not is the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }
