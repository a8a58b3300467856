package kernel

import (
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
)

// frame is the variables of a procedure, which are saved around each call of it.
type frame struct {
	// ints holds the first few int variables, which are quickest to save.
	ints   []*int
	savers []saver
	// snapshot carries their values to the Go stack.
	snapshot [savedOnStack]int
}

const savedOnStack = 6

type saver interface {
	save()
	restore()
	// forget drops what a failed run left saved.
	forget()
}

type stack[T any] struct {
	live  []*T
	saved []T
}

func (s *stack[T]) save() {
	for _, at := range s.live {
		s.saved = append(s.saved, *at)
	}
}

func (s *stack[T]) restore() {
	start := len(s.saved) - len(s.live)
	for i, at := range s.live {
		*at = s.saved[start+i]
	}
	s.saved = s.saved[:start]
}

func (s *stack[T]) forget() { s.saved = s.saved[:0] }

// newVariable makes a variable, in the current frame if there is one.
func newVariable[T any](l *lowering) *T {
	at := &new(struct {
		v T
		_ [primitive.CacheLine]byte
	}).v
	f := l.frame
	if f == nil {
		return at
	}
	if small, ok := any(at).(*int); ok && len(f.ints) < savedOnStack {
		f.ints = append(f.ints, small)
		return at
	}
	for _, s := range f.savers {
		if same, ok := s.(*stack[T]); ok {
			same.live = append(same.live, at)
			return at
		}
	}
	added := &stack[T]{live: []*T{at}}
	f.savers, l.savers = append(f.savers, added), append(l.savers, added)
	return at
}

// procedure is an ir.Procedure in one instance.
type procedure struct {
	frame
	params []primitive.Code
	// body is a *primitive.Operand, which is filled in last, since the body has calls of it.
	body any
	fill func(primitive.Code)
}

// invocation is one place that calls a procedure.
type invocation struct {
	*procedure
	lowering *lowering
	site     *primitive.Site
	depth    int
	args     []primitive.Code
	argTypes []typed
}

func (l *lowering) call(in *ir.Instr) primitive.Code {
	p, lowered := l.procedures[in.Procedure]
	outer := l.frame
	if !lowered {
		p = &procedure{}
		l.procedures[in.Procedure], l.frame = p, &p.frame
		p.params, l.frame = l.operands(in.Procedure.Params), outer
	}
	call := &invocation{procedure: p, lowering: l, site: in.Site, depth: in.Procedure.Depth, args: l.operands(in.Args)}
	for _, arg := range in.Args {
		call.argTypes = append(call.argTypes, types[arg.Type])
	}
	code := types[in.Type].invoke(call)
	if !lowered {
		l.frame = &p.frame
		p.fill(l.block(in.Procedure.Body))
		l.frame = outer
	}
	return code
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

func (of[T]) invoke(call *invocation) primitive.Code {
	if call.body == nil {
		body := &primitive.Operand[T]{}
		call.body, call.fill = body, func(code primitive.Code) { *body = code.(primitive.Operand[T]) }
	}
	body := call.body.(*primitive.Operand[T])
	f := &call.frame
	l := call.lowering
	m, site, limit := l.machine, call.site, call.site.Depth+call.depth
	// The caller's variables may be the callee's, so all arguments are evaluated before any parameter is set.
	enter := func() {
		for i, at := range f.ints {
			f.snapshot[i%savedOnStack] = *at
		}
		for _, s := range f.savers {
			s.save()
		}
	}
	for i := len(call.args) - 1; i >= 0; i-- {
		enter = call.argTypes[i].pass(call.params[i], call.args[i], enter)
	}
	general := func() T {
		enter()
		ints := f.snapshot
		if m.Exact {
			l.calls = append(l.calls, site)
		} else if m.Base+limit > m.DepthLimit {
			primitive.GiveUp()
		}
		m.Spend(1)
		m.Base += site.Depth
		result := body.Get()
		m.Base -= site.Depth
		if m.Exact {
			l.calls = l.calls[:len(l.calls)-1]
		}
		for i, at := range f.ints {
			*at = ints[i%savedOnStack]
		}
		for _, s := range f.savers {
			s.restore()
		}
		return result
	}
	if len(call.args) != 1 || call.argTypes[0] != types[primitive.Int] || m.Exact {
		return primitive.Computed(general)
	}
	only := call.args[0].(primitive.Operand[int])
	at := place[int](call.params[0])
	deeper := site.Depth
	return primitive.Computed(func() T {
		if len(f.ints) != 1 || len(f.savers) != 0 {
			return general()
		}
		// The argument is all its state.
		argument := only.Get()
		if m.Base+limit > m.DepthLimit {
			primitive.GiveUp()
		}
		m.Spend(1)
		m.Base += deeper
		argument, *at = *at, argument
		result := body.Get()
		*at = argument
		m.Base -= deeper
		return result
	})
}
