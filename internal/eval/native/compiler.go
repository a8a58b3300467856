package native

import (
	"unsafe"

	"marceau/internal/base/x86"
	"marceau/internal/eval/primitive"
)

// pool has the registers that hold operands. AX, CX and DX serve one operation at a time, and Go keeps BP and R14.
var pool = [...]x86.Reg{x86.SI, x86.DI, x86.R8, x86.R9, x86.R12, x86.R13, x86.R15}

// The registers for the floats of one operation. Those from 0 go with the pool's, and Go keeps 15 at zero.
const (
	firstFloat  x86.XMM = 13
	secondFloat x86.XMM = 14
	zeroFloat   x86.XMM = 15
)

// The frame has a Value for each register of the pool, and then the state of the loops under way. Each run
// has its own. The collector does not look at it, so it holds no pointer while Go runs.
const (
	frameSize = 512
	word      = 8
	valueSize = int(unsafe.Sizeof(primitive.Value{}))
	loopsFrom = len(pool) * valueSize
	loopSize  = 3 * word
	mostLoops = (frameSize - loopsFrom) / loopSize
)

// inFrame gives a place in the frame, which is above the return address.
func inFrame(offset int) x86.Mem { return x86.At(x86.SP).Plus(word + offset) }

// compiler emits the code of one block.
type compiler struct {
	x86.Assembler
	host    Host
	machine *primitive.Machine
	held    []unsafe.Pointer

	position
	// asides is code that is seldom run, and goes after the rest.
	asides []func()
}

// position is what the next instructions are part of.
type position struct {
	// unusual is where to go when the statement is not the usual case.
	unusual x86.Label
	// used counts the registers of the pool that hold something, and loops the loops around.
	used, loops int
}

func newCompiler(host Host, m *primitive.Machine) *compiler {
	c := &compiler{host: host, machine: m}
	c.Anchor = c.address(unsafe.Pointer(m))
	return c
}

// exit ends the run.
func (c *compiler) exit() {
	c.Move(x86.DX, x86.Imm(0))
	c.Return()
}

func (c *compiler) finish() []byte {
	for len(c.asides) > 0 { // One may add others.
		emit := c.asides[0]
		c.asides = c.asides[1:]
		emit()
	}
	return c.Finish()
}

// address gives that of something in Go's heap, where nothing moves, or among its globals.
func (c *compiler) address(at unsafe.Pointer) uintptr {
	c.held = append(c.held, at)
	return uintptr(at)
}

func (c *compiler) memory(at unsafe.Pointer) x86.Mem { return x86.Absolute(c.address(at)) }

// aside gives the label of some code that is out of the way. It must end with a jump.
func (c *compiler) aside(emit func()) x86.Label {
	label, at := c.NewLabel(), c.position
	c.asides = append(c.asides, func() {
		c.position = at
		c.Place(label)
		emit()
	})
	return label
}

// call has a closure run. Only the frame outlasts that, and the result is then the lowest byte of AX.
func (c *compiler) call(closure func() bool) {
	back := c.NewLabel()
	c.Move(x86.DX, x86.Imm(c.address(*(*unsafe.Pointer)(unsafe.Pointer(&closure)))))
	c.LoadLabel(x86.CX, back)
	c.Return()
	c.Place(back)
}

// reserve gives the position in the pool of a register that is free until used is set back.
func (c *compiler) reserve() int {
	if c.used == len(pool) {
		c.Jump(c.unusual) // So the rest of the statement never runs.
		return 0
	}
	c.used++
	return c.used - 1
}

func (c *compiler) register() x86.Reg { return pool[c.reserve()] }

// require leaves the statement to its closure unless a condition holds.
func (c *compiler) require(holds x86.Cond) { c.JumpIf(holds.Not(), c.unusual) }

// compare sets the flags for any two ints. It uses AX if the first is an Imm, or if both are in memory.
func (c *compiler) compare(x, y x86.Operand) {
	_, xFixed := x.(x86.Imm)
	_, xInMemory := x.(x86.Mem)
	_, yInMemory := y.(x86.Mem)
	if xFixed || xInMemory && yInMemory {
		c.Move(x86.AX, x)
		x = x86.AX
	}
	c.Apply(x86.Compare, x, y)
}

// copy moves a word from anywhere to memory.
func (c *compiler) copy(to x86.Mem, from x86.Operand) {
	if _, inMemory := from.(x86.Mem); inMemory {
		c.Move(x86.AX, from)
		from = x86.AX
	}
	c.Move(to, from)
}

// way is code for some types of operand. It goes to mismatch for any others, before it has changed them.
type way func(mismatch x86.Label)

// firstOf tries ways that all leave their results in the same place. The first is the likeliest.
func (c *compiler) firstOf(ways ...way) {
	done, used := c.NewLabel(), c.used
	mismatch := c.unusual
	for i := len(ways) - 1; i > 0; i-- {
		next := mismatch
		mismatch = c.aside(func() {
			ways[i](next)
			c.Jump(done)
		})
	}
	ways[0](mismatch)
	c.Place(done)
	c.used = used
}
