package engine

import (
	"reflect"
	"slices"
	"sync"

	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// assembler writes a program for expr's VM. expr's own arithmetic is Go's, so
// the VM supplies the stack, the variables and the jumps, and calls primitives
// for everything that has Python's semantics.
type assembler struct {
	opcodes   []vm.Opcode
	arguments []int
	constants []any
	locations []file.Location
	slots     int
	at        syntax.Span // What the next instructions are blamed on.
}

// The VM calls functions of these types without reflection or allocation.
type (
	unaryPrimitive  = func(x any) any
	binaryPrimitive = func(x, y any) any
	testPrimitive   = func(x any) bool
)

var typedCalls = sync.OnceValue(func() map[reflect.Type]int {
	indexes := map[reflect.Type]int{}
	for _, typ := range []reflect.Type{
		reflect.TypeFor[unaryPrimitive](), reflect.TypeFor[binaryPrimitive](), reflect.TypeFor[testPrimitive](),
	} {
		indexes[typ], _ = checker.TypedFuncIndex(typ, false)
	}
	return indexes
})

func (a *assembler) emit(opcode vm.Opcode, argument int) {
	a.opcodes = append(a.opcodes, opcode)
	a.arguments = append(a.arguments, argument)
	a.locations = append(a.locations, file.Location{From: a.at.Start, To: a.at.End})
}

func (a *assembler) push(constant any) {
	a.emit(vm.OpPush, len(a.constants))
	a.constants = append(a.constants, constant)
}

func (a *assembler) pop()           { a.emit(vm.OpPop, 0) }
func (a *assembler) load(slot int)  { a.emit(vm.OpLoadVar, slot) }
func (a *assembler) store(slot int) { a.emit(vm.OpStore, slot) }

func (a *assembler) newSlot() int {
	a.slots++
	return a.slots - 1
}

// keep copies the top of the stack to a new variable.
func (a *assembler) keep() int {
	slot := a.newSlot()
	a.store(slot)
	a.load(slot)
	return slot
}

func emitCall[P unaryPrimitive | binaryPrimitive | testPrimitive](a *assembler, primitive P) {
	a.push(primitive)
	a.emit(vm.OpCallTyped, typedCalls()[reflect.TypeFor[P]()])
}

// apply replaces the top n values of the stack with what a primitive makes of them.
func (a *assembler) apply(n int, primitive func(m *machine, operands []any) any) {
	a.emit(vm.OpLoadEnv, 0)
	emitCall(a, func(env any) any {
		m := env.(*machine)
		return primitive(m, m.operands(n))
	})
}

// label is the place of a forward jump that waits for its target.
type label int

func (a *assembler) jump(opcode vm.Opcode) label {
	a.emit(opcode, 0)
	return label(len(a.opcodes))
}

func (a *assembler) land(from label) { a.arguments[from-1] = len(a.opcodes) - int(from) }

func (a *assembler) jumpBack(target int) { a.emit(vm.OpJumpBackward, len(a.opcodes)+1-target) }

// branch takes a value off the stack, and jumps if its truth is as given. The
// VM leaves the truth on the stack, so the jump must end at landBranch.
func (a *assembler) branch(when bool) label {
	emitCall(a, value.Truth)
	opcode := vm.OpJumpIfFalse
	if when {
		opcode = vm.OpJumpIfTrue
	}
	taken := a.jump(opcode)
	a.pop()
	return taken
}

// landBranch ends branches, at a place that the code before does not fall into.
func (a *assembler) landBranch(branches ...label) {
	for _, from := range branches {
		a.land(from)
	}
	a.pop()
}

func (a *assembler) program() *vm.Program {
	return vm.NewProgram(file.Source{}, nil, a.locations, a.slots, slices.Clip(a.constants),
		a.opcodes, a.arguments, nil, nil, nil)
}
