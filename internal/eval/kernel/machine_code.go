package kernel

import (
	"marceau/internal/eval/ir"
	"marceau/internal/eval/native"
	"marceau/internal/eval/primitive"
)

// entry lowers a block that closures are to run.
func (l *lowering) entry(b *ir.Block) primitive.Code {
	if !l.native {
		return l.block(b)
	}
	typ := types[b.Result.Type]
	result := typ.variable()
	code := native.Compile(b, result, host{l}, l.machine)
	if code == nil {
		return l.block(b)
	}
	return typ.entered(code, result)
}

//go:noinline
func (of[T]) entered(code *native.Code, result primitive.Code) primitive.Code {
	at := place[T](result)
	return primitive.Computed(func() T {
		code.Run()
		return *at
	})
}

// host implements native.Host.
type host struct{ *lowering }

func (h host) IsNested(in *ir.Instr) bool           { return h.nested[in] }
func (h host) IsStatement(in *ir.Instr) bool        { return h.isStatement(in) }
func (h host) Place(in *ir.Instr) primitive.Code    { return h.operand(in) }
func (h host) Variable(v *ir.Var) primitive.Code    { return h.variable(v) }
func (h host) CallOf(in *ir.Instr) *primitive.Call  { return h.applied[in] }
func (h host) Advance(loop *ir.Instr) func(int) int { return h.advance(loop) }

func (h host) Evaluation(in *ir.Instr) primitive.Code { return h.instruction(in) }

func (h host) Assignment(typ primitive.Type, variable, from primitive.Code) func() bool {
	return types[typ].assign(variable, from)
}
