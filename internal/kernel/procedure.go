package kernel

import (
	"reflect"
	"slices"

	"marceau/internal/engine"
	"marceau/internal/value"
)

// procedure is a function that calls itself, compiled once for some types of argument.
type procedure struct {
	function *engine.Function
	frame    *frame
	// incoming carries the arguments past the saving of the frame.
	incoming []node
	// result is a variable of the result's type, and body sets it.
	result node
	body   func()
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
	// Only the last argument may go straight in: a later one could make another call.
	last := max(len(args)-1, 0)
	stable, setup := c.settleAll(args[:last])
	steps := []func(){setup}
	for i, arg := range slices.Backward(append(stable, args[last:]...)) {
		steps = append(steps, p.incoming[i].assign(arg))
	}
	pass, r := always(inOrder(steps...)), c.run
	return p.result.after(func() {
		pass()
		if r.depth += p.calls; r.depth > value.MaxCallDepth {
			giveUp()
		}
		r.spend(1)
		for _, s := range p.frame.savers {
			s.save()
		}
		p.body()
		for _, s := range p.frame.savers {
			s.restore()
		}
		r.depth -= p.calls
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
		p = &procedure{function: f, frame: &frame{byType: map[reflect.Type]saver{}}, result: model.newVariable(c)}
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
		if store := p.result.assign(c.passable(result)); store != nil {
			p.body, p.calls = inOrder(append(copies, store)...), c.deepest
			break
		}
	}
	return p
}
