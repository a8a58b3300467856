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
	code, result := &native.Code{}, typ.variable()
	if code.Compile(b, result, host{l}, l.machine) != nil {
		l.refused = true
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

func (h host) Linkage(call *ir.Instr) native.Linkage {
	callee := h.procedure(call.Procedure)
	link := native.Linkage{Moves: h.moves(call), Callee: callee.code, Result: callee.result}
	for typ, variable := range h.liveAfter(call) {
		saved := native.Saved{Type: typ, Variable: variable}
		if !typ.IsNumber() {
			s := h.newSaver(typ, variable)
			saved.Stack, saved.Save, saved.Restore = s.address(), s.save, s.restore
		}
		link.Saved = append(link.Saved, saved)
	}
	return link
}
