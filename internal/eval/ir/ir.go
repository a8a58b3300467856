// Package ir is the front end of the compiler for hot code, and the typed form that it emits. Scopes,
// inlining, argument binding, the fusing of loops with builtins, and type feedback are all here.
// Packages kernel, native and vector only lower the result: to closures, machine code and columns.
//
// The form is structured, and each instruction is assigned once. A function is compiled in one of two modes:
//
//   - Speculative code has no effects. It assumes what type feedback shows, and on a failed guard or
//     an exception it gives up, so that the call can be run again some other way. It may run on any core.
//   - Exact code never gives up, and so may have effects. It assumes nothing: what is not proved to be
//     an int or a float is a primitive.Value, and each operation falls to its boxed form in place.
package ir

import (
	"marceau/internal/base/odometer"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// Op is what an instruction does.
type Op uint8

// The operations. A loop's block says whether to go on, and the loop whether it ran to its end.
const (
	// Const is Value. It is in no block.
	Const Op = iota
	// Param is set by whatever owns it: the program, a procedure or a loop. It is in no block.
	Param
	// Apply is Primitive of Args.
	Apply
	// Load reads Var, and Store sets it to Args[0].
	Load
	Store
	// If runs Blocks[0] if Args[0] is true, and otherwise Blocks[1].
	If
	// Once is Var, which it first sets to the result of its block if it is unbound.
	Once
	// ForRange counts from Args[0] to Args[1] by Args[2].
	ForRange
	// ForEach goes through a sequence, a str, or a Value from primitive.Open.
	ForEach
	// ForArrangement picks positions below each of Args, as Arrangement says.
	ForArrangement
	// Lazy is an iterator that runs its block when it is drawn on. The block gives its Param to Yield.
	Lazy
	// Yield gives Args[1] to whatever draws on the Lazy, and says whether that wants more.
	Yield
	// Call runs Procedure on Args.
	Call
	// Output adds Args, as a row, to the results of a map.
	Output
)

// Instr is an instruction, and the value that it gives.
type Instr struct {
	Op     Op
	Type   primitive.Type
	Args   []*Instr
	Blocks []*Block
	// Params are the values that it sets for its block.
	Params []*Instr
	// Uses counts the instructions and blocks that read it.
	Uses int

	Value       any
	Var         *Var
	Primitive   *primitive.Primitive
	Fallback    *primitive.Fallback
	Effect      value.Effect
	Site        *primitive.Site
	Procedure   *Procedure
	Arrangement odometer.Kind

	block *Block
	// boxed and unboxed are the same value in the other form, where that has been needed.
	boxed, unboxed *Instr
	// observed is set once type feedback has been asked about it.
	observed bool
	// likely is the type that a variable from outside had, or that a new container has.
	likely *value.Type
}

var typesOfScalars = map[primitive.Type]*value.Type{
	intType: value.IntType, floatType: value.FloatType, boolType: value.BoolType, strType: value.StrType,
}

// Likely is a hint: the type that the value will probably have, or nil. A sequence counts as a tuple.
func (in *Instr) Likely() *value.Type {
	switch {
	case in.Type.IsScalar():
		return typesOfScalars[in.Type]
	case in.Type.IsSequence():
		return value.TupleType
	case in.Op == Const:
		return value.TypeOf(in.Value)
	case in.Op != Apply:
		return in.likely
	}
	switch in.Primitive.Meaning {
	case primitive.Boxing, primitive.Unchanged, primitive.Opening:
		return in.Args[0].Likely()
	case primitive.TupleOf, primitive.AsTuple:
		return value.TupleType
	case primitive.ListOf, primitive.AsList:
		return value.ListType
	default:
		return in.likely
	}
}

// Block is instructions that run in order, and then give a result.
type Block struct {
	Instrs []*Instr
	Result *Instr

	outer *Block
}

// Var is a variable that is assigned more than once.
type Var struct{ Type primitive.Type }

// Procedure is a function that calls itself, compiled once for some types of argument.
type Procedure struct {
	Params []*Instr
	Body   *Block
	Result primitive.Type
	// Depth bounds the calls that the VM would have under way in one level of it.
	Depth int
}

// Program is one version of some compiled code. It never changes, so all cores share it.
type Program struct {
	Exact  bool
	Params []*Instr
	Body   *Block
	// Captures are the variables from outside that it uses.
	Captures []*Capture
	// States are what speculative code that Rewinds may change.
	States []primitive.State
	// Depth bounds the calls that the VM would have under way, outside procedures.
	Depth int
	// Result describes the rows that Output makes.
	Result Row
}

// Walk visits the instructions of a block, and of the blocks inside it, in the order of the source.
func (b *Block) Walk(visit func(*Instr)) {
	for _, in := range b.Instrs {
		for _, inner := range in.Blocks {
			inner.Walk(visit)
		}
		visit(in)
	}
}

// IsConst says whether an instruction is this constant int or bool.
func (in *Instr) IsConst(v any) bool {
	return in.Op == Const && in.Type == primitive.TypeOf(v) && in.Value == v
}

// countUses drops the instructions whose results nobody needs, and sets Uses in the rest.
// It goes backwards, so that every use of an instruction is counted before it is met.
func countUses(b *Block) {
	b.Result.Uses++
	kept := len(b.Instrs)
	for i := kept - 1; i >= 0; i-- {
		in := b.Instrs[i]
		if in.Uses == 0 && (in.Op == Load || in.Op == Apply && in.Primitive.Safe) {
			continue
		}
		for _, inner := range in.Blocks {
			countUses(inner)
		}
		for _, arg := range in.Args {
			arg.Uses++
		}
		kept--
		b.Instrs[kept] = in
	}
	b.Instrs = b.Instrs[kept:]
}
