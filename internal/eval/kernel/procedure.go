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
	p, typ := &procedure{}, types[source.Result]
	l.procedures[source] = p
	if !l.native {
		var fill func(primitive.Code)
		p.body, fill = typ.late()
		fill(l.block(source.Body))
		return p
	}
	p.code, p.result = &native.Code{}, typ.variable()
	p.body = typ.entered(p.code, p.result)
	if p.code.CompileProcedure(source.Body, p.result, host{l}, l.machine) != nil {
		l.refused = true
	}
	return p
}

//go:noinline
func (of[T]) late() (code primitive.Code, fill func(primitive.Code)) {
	var body primitive.Operand[T]
	fill = func(code primitive.Code) { body = code.(primitive.Operand[T]) }
	return primitive.Computed(func() T { return body.Get() }), fill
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

// moves gives the assignments that set the parameters of a call, whose arguments are variables or constants.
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

// onStack is how many ints a call saves on Go's stack, which is quickest.
const onStack = 4

// invocation is one place where a closure calls a procedure.
type invocation struct {
	machine *primitive.Machine
	site    *primitive.Site
	depth   int
	body    primitive.Code
	ints    []*int
	savers  []saver
	pass    []statement
}

func (l *lowering) call(in *ir.Instr) primitive.Code {
	call := &invocation{machine: l.machine, site: in.Site, depth: in.Procedure.Depth, body: l.procedure(in.Procedure).body}
	for typ, variable := range l.liveAfter(in) {
		if typ == primitive.Int && len(call.ints) < onStack {
			call.ints = append(call.ints, place[int](variable))
		} else {
			call.savers = append(call.savers, l.newSaver(typ, variable))
		}
	}
	for _, move := range l.moves(in) {
		call.pass = append(call.pass, types[move.Type].assign(move.To, move.From))
	}
	return types[in.Type].invoke(call)
}

func (of[T]) invoke(call *invocation) primitive.Code {
	body, m, site := call.body.(primitive.Operand[T]).Eval, call.machine, call.site
	// Only a call inside a generator makes a difference to an exception.
	noted, limit := m.Exact && site.Consumer != nil, site.Depth+call.depth
	return primitive.Computed(func() T {
		if !m.Exact && m.Base+limit > m.DepthLimit {
			primitive.GiveUp()
		}
		m.Spend(1)
		var ints [onStack]int
		for i, at := range call.ints {
			ints[i%onStack] = *at
		}
		for _, s := range call.savers {
			s.save()
		}
		for _, set := range call.pass {
			set()
		}
		if noted {
			m.Callers = append(m.Callers, site)
		}
		m.Base += site.Depth
		result := body()
		m.Base -= site.Depth
		if noted {
			m.Callers = m.Callers[:len(m.Callers)-1]
		}
		for i, at := range call.ints {
			*at = ints[i%onStack]
		}
		for _, s := range call.savers {
			s.restore()
		}
		return result
	})
}
