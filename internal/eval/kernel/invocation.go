package kernel

import (
	"slices"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
)

// onStack is how many ints a call saves on Go's stack, which is quickest.
const onStack = 4

// invocation is one place where a closure calls a procedure.
type invocation struct {
	machine *primitive.Machine
	site    *primitive.Site
	// limit is how much deeper calls may go in it.
	limit int
	body  primitive.Code

	params, args []primitive.Code
	argTypes     []primitive.Type
	// ints and savers are the variables to save, and snapshot carries the first to Go's stack.
	ints     []*int
	savers   []saver
	snapshot [onStack]int
}

func (l *lowering) call(in *ir.Instr) primitive.Code {
	call := &invocation{
		machine: l.machine, site: in.Site, limit: in.Site.Depth + in.Procedure.Depth,
		body: l.procedure(in.Procedure).body, params: l.operands(in.Procedure.Params), args: l.operands(in.Args),
	}
	for _, arg := range in.Args {
		call.argTypes = append(call.argTypes, arg.Type)
	}
	for typ, variable := range l.liveAfter(in) {
		if typ == primitive.Int && len(call.ints) < onStack {
			call.ints = append(call.ints, place[int](variable))
		} else {
			call.savers = append(call.savers, l.newSaver(typ, variable))
		}
	}
	return types[in.Type].invoke(call)
}

//go:noinline
func (of[T]) pass(param, argument primitive.Code, inner func()) func() {
	at, x := place[T](param), argument.(primitive.Operand[T])
	return func() {
		v := x.Get()
		inner()
		*at = v
	}
}

func (call *invocation) save() {
	for i, at := range call.ints {
		call.snapshot[i%onStack] = *at
	}
	for _, s := range call.savers {
		s.save()
	}
}

// hasOneInt says whether speculative code passes one int, and has nothing else to save.
func (call *invocation) hasOneInt() bool {
	return !call.machine.Exact && slices.Equal(call.argTypes, []primitive.Type{primitive.Int}) &&
		len(call.savers) == 0 && len(call.ints) <= 1
}

func (of[T]) invoke(call *invocation) primitive.Code {
	if call.hasOneInt() {
		return invokeWithInt[T](call)
	}
	// The caller's variables may be the callee's, so all arguments are evaluated before any parameter is set.
	enter := call.save
	for i, arg := range slices.Backward(call.args) {
		enter = types[call.argTypes[i]].pass(call.params[i], arg, enter)
	}
	body, m, site := call.body.(*primitive.Operand[T]), call.machine, call.site
	// Only a call inside a generator makes a difference to an exception.
	noted := m.Exact && site.Consumer != nil
	return primitive.Computed(func() T {
		enter()
		ints := call.snapshot
		if noted {
			m.Callers = append(m.Callers, site)
		} else if !m.Exact && m.Base+call.limit > m.DepthLimit {
			primitive.GiveUp()
		}
		m.Spend(1)
		m.Base += site.Depth
		result := body.Get()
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

//go:noinline
func invokeWithInt[T any](call *invocation) primitive.Code {
	body, m, deeper := call.body.(*primitive.Operand[T]), call.machine, call.site.Depth
	param, x := place[int](call.params[0]), call.args[0].(primitive.Operand[int])
	live := append(call.ints, param)[0]
	return primitive.Computed(func() T {
		argument := x.Get()
		if m.Base+call.limit > m.DepthLimit {
			primitive.GiveUp()
		}
		m.Spend(1)
		m.Base += deeper
		saved := *live
		*param = argument
		result := body.Get()
		*live = saved
		m.Base -= deeper
		return result
	})
}
