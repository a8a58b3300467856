package kernel

import (
	"slices"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
)

// A procedure has one set of variables. A call saves those that its caller still needs, and puts them back.

// onStack is how many ints, and how many Values, a call saves on Go's stack, which is quickest.
const onStack = 4

// frame is the variables that one call saves.
type frame struct {
	ints   []*int
	values []*primitive.Value
	savers []saver
}

type saver interface {
	save()
	restore()
	// forget drops what a failed run left saved.
	forget()
}

type stack[T any] struct {
	live  *T
	saved []T
}

func (s *stack[T]) save()   { s.saved = append(s.saved, *s.live) }
func (s *stack[T]) forget() { s.saved = s.saved[:0] }

func (s *stack[T]) restore() {
	last := len(s.saved) - 1
	*s.live, s.saved = s.saved[last], s.saved[:last]
}

func (of[T]) saver(variable primitive.Code) saver { return &stack[T]{live: place[T](variable)} }

func (l *lowering) frameOf(call *ir.Instr) *frame {
	f := &frame{}
	add := func(typ primitive.Type, variable primitive.Code) {
		switch {
		case typ == primitive.Int && len(f.ints) < onStack:
			f.ints = append(f.ints, place[int](variable))
		case typ == primitive.Boxed && len(f.values) < onStack:
			f.values = append(f.values, place[primitive.Value](variable))
		default:
			f.savers = append(f.savers, types[typ].saver(variable))
		}
	}
	for in := range l.saved[call].instrs {
		if !l.nested[in] && !l.isAlias(in) && !l.captured[in] {
			add(in.Type, l.variableOf(in))
		}
	}
	for v := range l.saved[call].vars {
		add(v.Type, l.variable(v))
	}
	l.savers = append(l.savers, f.savers...)
	return f
}

// procedure is an ir.Procedure in one instance.
type procedure struct {
	// body is a *primitive.Operand, which is filled in last, since the body has calls of it.
	body primitive.Code
	fill func(primitive.Code)
}

// invocation is one place that calls a procedure.
type invocation struct {
	*procedure
	*frame
	lowering *lowering
	site     *primitive.Site
	depth    int
	passing
}

// passing sets a call's parameters. The commonest types need no call for that, and go last.
type passing struct {
	others []statement
	ints   []move[int]
	values []move[primitive.Value]
}

type move[T any] struct{ to, from *T }

func (l *lowering) call(in *ir.Instr) primitive.Code {
	p, lowered := l.procedures[in.Procedure]
	if !lowered {
		p = &procedure{}
		l.procedures[in.Procedure] = p
	}
	code := types[in.Type].invoke(&invocation{
		procedure: p, frame: l.frameOf(in), lowering: l, site: in.Site, depth: in.Procedure.Depth,
		passing: l.pass(in),
	})
	if !lowered {
		p.fill(l.entry(in.Procedure.Body))
	}
	return code
}

// pass takes a call whose arguments are variables or constants.
func (l *lowering) pass(call *ir.Instr) (p passing) {
	var assignments []statement
	params := call.Procedure.Params
	for i, arg := range call.Args {
		if arg == params[i] {
			continue
		}
		typ, to, from := types[arg.Type], l.variableOf(params[i]), l.operand(arg)
		if slices.Contains(params, arg) { // It is about to be set itself.
			copied := typ.variable()
			p.others, from = append(p.others, typ.assign(copied, from)), copied
		}
		switch arg.Type {
		case primitive.Int:
			p.ints = append(p.ints, move[int]{place[int](to), place[int](from)})
		case primitive.Boxed:
			p.values = append(p.values, move[primitive.Value]{place[primitive.Value](to), place[primitive.Value](from)})
		default:
			assignments = append(assignments, typ.assign(to, from))
		}
	}
	p.others = append(p.others, assignments...)
	return p
}

func (of[T]) invoke(call *invocation) primitive.Code {
	if call.body == nil {
		body := &primitive.Operand[T]{}
		call.body, call.fill = body, func(code primitive.Code) { *body = code.(primitive.Operand[T]) }
	}
	body, f, l := call.body.(*primitive.Operand[T]), *call.frame, call.lowering
	pass := call.passing
	m, site, limit := l.machine, call.site, call.site.Depth+call.depth
	return primitive.Computed(func() T {
		var ints [onStack]int
		var values [onStack]primitive.Value
		for i, at := range f.ints {
			ints[i%onStack] = *at
		}
		for i, at := range f.values {
			values[i%onStack] = *at
		}
		for _, s := range f.savers {
			s.save()
		}
		for _, set := range pass.others {
			set()
		}
		for _, move := range pass.ints {
			*move.to = *move.from
		}
		for _, move := range pass.values {
			*move.to = *move.from
		}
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
			*at = ints[i%onStack]
		}
		for i, at := range f.values {
			*at = values[i%onStack]
		}
		for _, s := range f.savers {
			s.restore()
		}
		return result
	})
}
