package kernel

import (
	"iter"
	"slices"
	"unsafe"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/native"
	"marceau/internal/eval/primitive"
)

// procedure is an ir.Procedure in one instance. It has one set of variables, so a call saves
// those that its caller still needs, and puts them back.
type procedure struct {
	// body is a *primitive.Operand, which is filled in last.
	body primitive.Code
	// code and result are set for machine code.
	code   *native.Code
	result primitive.Code
}

// procedure may give one that is still being lowered, since its body has calls of it.
func (l *lowering) procedure(source *ir.Procedure) *procedure {
	if p := l.procedures[source]; p != nil {
		return p
	}
	typ := types[source.Result]
	p := &procedure{body: typ.late()}
	l.procedures[source] = p
	if !l.native {
		typ.fill(p.body, l.block(source.Body))
		return p
	}
	p.code, p.result = &native.Code{}, typ.variable()
	typ.fill(p.body, typ.entered(p.code, p.result))
	if p.code.CompileProcedure(source.Body, p.result, host{l}, l.machine) != nil {
		l.refused = true
	}
	return p
}

func (of[T]) late() primitive.Code { return &primitive.Operand[T]{} }

func (of[T]) fill(late, code primitive.Code) {
	*late.(*primitive.Operand[T]) = code.(primitive.Operand[T])
}

// liveAfter gives the variables that a call must save.
func (l *lowering) liveAfter(call *ir.Instr) iter.Seq2[primitive.Type, primitive.Code] {
	return func(yield func(primitive.Type, primitive.Code) bool) {
		for in := range l.saved[call].instrs {
			if !l.nested[in] && !l.isAlias(in) && !l.captured[in] && !yield(in.Type, l.variableOf(in)) {
				return
			}
		}
		for v := range l.saved[call].vars {
			if !yield(v.Type, l.variable(v)) {
				return
			}
		}
	}
}

// moves gives the assignments that set the parameters of a call in machine code, whose arguments are variables or constants.
func (l *lowering) moves(call *ir.Instr) []native.Move {
	var copies, moves []native.Move
	params := call.Procedure.Params
	for i, arg := range call.Args {
		from := l.operand(arg)
		if arg == params[i] {
			continue
		} else if slices.Contains(params[:i], arg) { // It will have been set itself.
			copied := types[arg.Type].variable()
			copies, from = append(copies, native.Move{Type: arg.Type, To: copied, From: from}), copied
		}
		moves = append(moves, native.Move{Type: arg.Type, To: l.variableOf(params[i]), From: from})
	}
	return append(copies, moves...)
}

// saver is a variable with a stack of its earlier values.
type saver interface {
	save() bool
	restore() bool
	// forget drops what a failed run left saved.
	forget()
	// address is that of the stack, which is a slice.
	address() unsafe.Pointer
}

type stack[T any] struct {
	live  *T
	saved []T
}

func (s *stack[T]) forget()                 { s.saved = s.saved[:0] }
func (s *stack[T]) address() unsafe.Pointer { return unsafe.Pointer(&s.saved) }

func (s *stack[T]) save() bool {
	s.saved = append(s.saved, *s.live)
	return true
}

func (s *stack[T]) restore() bool {
	last := len(s.saved) - 1
	*s.live, s.saved = s.saved[last], s.saved[:last]
	return true
}

func (of[T]) saver(variable primitive.Code) saver { return &stack[T]{live: place[T](variable)} }

func (l *lowering) newSaver(typ primitive.Type, variable primitive.Code) saver {
	s := types[typ].saver(variable)
	l.savers = append(l.savers, s)
	return s
}
