// Package native lowers the programs of package ir to machine code for x86-64.
//
// It only makes closures quicker, and never decides what an operation means. Machine code runs the
// loops and the branches, and does the usual case of a statement: ints that do not overflow, an index
// that is in range. In any other case it has changed nothing, and has the statement's closure run
// instead. So it never raises, allocates or gives up, and the two share their variables.
//
// The collector cannot start or stop while machine code runs, because it must first stop every
// goroutine, and cannot stop one here. While it is marking, Go has to be told of each pointer that is
// written, so then a statement that writes one goes to its closure.
package native

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
)

// Host is one instance of a program, as closures.
type Host interface {
	// IsNested says whether an instruction is evaluated by the one that uses it. See Nests.
	IsNested(in *ir.Instr) bool
	// IsStatement says whether an instruction is evaluated in its own turn.
	IsStatement(in *ir.Instr) bool
	// Place gives the variable that holds a constant, or an instruction that is not nested.
	Place(in *ir.Instr) primitive.Code
	Variable(v *ir.Var) primitive.Code
	// Evaluation gives the closure of an instruction, with all that is nested in it.
	Evaluation(in *ir.Instr) primitive.Code
	Assignment(typ primitive.Type, variable, from primitive.Code) func() bool
	// CallOf gives the state of an Apply, in the latest Evaluation that included it.
	CallOf(in *ir.Instr) *primitive.Call
	// Advance gives the function that sets a ForEach's parameter to the item at a position. That gives
	// the next position, or -1 if there was no item.
	Advance(loop *ir.Instr) func(position int) int
	Linkage(call *ir.Instr) Linkage
}

// Code is a block as machine code, once it has been compiled.
type Code struct {
	// Go comes in at entry, and a call of a procedure jumps to body.
	entry, body, anchor uintptr
	// held keeps alive what only the machine code points to.
	held []unsafe.Pointer
}

// Compile lowers a block that leaves its result in a variable. It fails if the system lets no new code run.
func (code *Code) Compile(b *ir.Block, result primitive.Code, host Host, m *primitive.Machine) error {
	c := newCompiler(host, m)
	c.block(b, target{variable: result})
	c.exit()
	return code.install(c)
}

// CompileProcedure is Compile for a procedure's body, which other machine code may call too.
func (code *Code) CompileProcedure(b *ir.Block, result primitive.Code, host Host, m *primitive.Machine) error {
	c := newCompiler(host, m)
	body := c.NewLabel()
	c.pushWords(nil, c.aside(func() {
		c.popWords(nil)
		c.exit()
	}))
	c.Place(body)
	c.block(b, target{variable: result})
	c.leave()
	err := code.install(c)
	code.body = code.entry + uintptr(c.Offset(body))
	return err
}

func (code *Code) install(c *compiler) error {
	memory, err := executable(c.finish())
	if err != nil {
		return err
	}
	code.entry, code.anchor, code.held = uintptr(unsafe.Pointer(&memory[0])), c.Anchor, c.held
	runtime.AddCleanup(code, func(memory []byte) { _ = unix.Munmap(memory) }, memory)
	return nil
}

// executable copies code to memory that is never both writable and runnable.
func executable(code []byte) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(memory, code)
	if err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		_ = unix.Munmap(memory)
		return nil, err
	}
	return memory, nil
}

// Run runs the block. A closure may run it again before it returns.
func (code *Code) Run() {
	enter(code.entry, code.anchor)
	runtime.KeepAlive(code)
}
