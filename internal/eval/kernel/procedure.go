package kernel

import (
	"reflect"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/value"
)

// procedure is a function that calls itself, compiled once for some types of argument.
type procedure struct {
	function *engine.Function
	frame    *frame
	// incoming carries the arguments past the saving of the frame.
	incoming []node
	// receive copies them to the parameters, which are the frame's first variables.
	receive func()
	// model has the type of the result, and so does body once it is compiled.
	model, body node
	// calls is how deep in calls one level of it takes tier 1, at most.
	calls int
}

// maxProcedures bounds the versions that changing types can ask for.
const maxProcedures = 32

func (c *compiler) callProcedure(f *engine.Function, args []node) node {
	for i, arg := range args {
		args[i] = c.passable(arg)
	}
	i := slices.IndexFunc(c.procedures, func(p *procedure) bool {
		return p.function == f && slices.EqualFunc(p.incoming, args, sameType)
	})
	var p *procedure
	if i >= 0 {
		p = c.procedures[i]
	} else {
		p = c.compileProcedure(f, args)
	}
	call := &invocation{procedure: p, run: c.run}
	if len(args) == 1 && is[int](args[0]) {
		call.only = args[0].(*of[int])
	} else {
		stable, setup := c.settleAll(args)
		steps := []func(){setup}
		for i, arg := range stable {
			steps = append(steps, p.incoming[i].assign(arg))
		}
		call.pass = inOrder(steps...)
	}
	switch p.model.(type) {
	case *of[int]:
		return invoke[int](call)
	case *of[bool]:
		return invoke[bool](call)
	case *of[float64]:
		return invoke[float64](call)
	case *of[string]:
		return invoke[string](call)
	case *of[[]int]:
		return invoke[[]int](call)
	}
	return invoke[any](call)
}

// invocation is one place that calls a procedure.
type invocation struct {
	*procedure
	run *runtime
	// pass sets the incoming variables, unless the only argument is an int.
	pass func()
	only *of[int]
}

//go:noinline
func invoke[T any](call *invocation) node {
	p, f, r := call.procedure, call.frame, call.run
	return computed(func() T {
		argument := 0
		if call.only != nil {
			argument = call.only.get()
		} else if call.pass != nil {
			call.pass()
		}
		if r.depth += p.calls; r.depth > min(r.thread.DepthLimit(), value.MaxCallDepth) {
			giveUp()
		}
		r.spend(1)
		if call.only != nil && len(f.ints) == 1 && len(f.savers) == 0 { // The argument is all its state.
			at := f.ints[0]
			argument, *at = *at, argument
			result := p.body.(*of[T]).get()
			*at = argument
			r.depth -= p.calls
			return result
		}
		var ints [savedOnStack]int
		for i, at := range f.ints {
			ints[i%savedOnStack] = *at
		}
		for _, s := range f.savers {
			s.save()
		}
		if call.only != nil {
			*f.ints[0] = argument
		} else if p.receive != nil {
			p.receive()
		}
		result := p.body.(*of[T]).get()
		for i, at := range f.ints {
			*at = ints[i%savedOnStack]
		}
		for _, s := range f.savers {
			s.restore()
		}
		r.depth -= p.calls
		return result
	})
}

// passable gives a node one of a few types, so that a procedure has few versions.
func (c *compiler) passable(n node) node {
	if uniform, ok := c.uniform(n, nil); ok && !uniform.isList() {
		return uniform.plain()
	}
	if isScalar(n) {
		return n
	}
	return boxed(n)
}

func sameType(a, b node) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }

// compileProcedure finds the result's type by trying each until the body agrees.
func (c *compiler) compileProcedure(f *engine.Function, args []node) *procedure {
	if len(c.procedures) >= maxProcedures {
		refuse("it recurses with too many types of argument")
	}
	outer, known := *c, len(c.procedures)
	defer func() {
		c.frame, c.inlining, c.depth, c.deepest = outer.frame, outer.inlining, outer.depth, outer.deepest
	}()
	var p *procedure
	for _, model := range []node{fixed(0), fixed(false), fixed(0.0), fixed(""), fixed([]int{}), constantOf(nil)} {
		c.frame, c.inlining, c.depth, c.deepest = nil, nil, 0, 0
		p = &procedure{function: f, frame: &frame{byType: map[reflect.Type]saver{}}, model: model}
		for _, arg := range args {
			p.incoming = append(p.incoming, arg.newVariable(c))
		}
		c.procedures, c.frame = append(c.procedures[:known], p), p.frame
		params, copies := make([]node, len(args)), make([]func(), len(args))
		for i, incoming := range p.incoming {
			params[i] = incoming.newVariable(c)
			copies[i] = params[i].assign(incoming)
		}
		result := c.inline(f.Syntax(), rootScope(f.Cells(), f.Globals()), params)
		if is[any](model) {
			result = boxed(result)
		}
		if result = c.passable(result); sameType(result, model) {
			p.body, p.receive, p.calls = result, inOrder(copies...), c.deepest
			break
		}
	}
	return p
}
