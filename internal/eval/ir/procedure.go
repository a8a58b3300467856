package ir

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/primitive"
)

// procedure is a Procedure with what it was compiled for.
type procedure struct {
	*Procedure
	function *engine.Function
	shapes   []*shape
}

// maxProcedures bounds the versions that changing types can ask for.
const maxProcedures = 32

// recurse compiles a call of a function that cannot be put in line, as from inside itself.
func (c *compiler) recurse(f *engine.Function, params []operand, args arguments) operand {
	shapes := make([]*shape, len(params))
	for i := range params {
		params[i] = c.narrow(c.part(i), params[i])
		shapes[i] = c.passable(params[i])
	}
	i := slices.IndexFunc(c.procedures, func(p procedure) bool {
		return p.function == f && slices.EqualFunc(p.shapes, shapes, (*shape).equal)
	})
	if i < 0 && len(c.procedures) >= maxProcedures {
		return c.genericCall(constant(f), args)
	} else if i < 0 {
		i = len(c.procedures)
		c.compileProcedure(f, shapes)
	}
	callee := c.procedures[i].Procedure
	direct := func() operand {
		call := &Instr{Op: Call, Type: callee.Result, Procedure: callee}
		for j, x := range params {
			call.Args = append(call.Args, c.flatten(x, shapes[j])...)
		}
		return c.emit(call)
	}
	if !c.exact {
		return direct()
	}
	// Near the limit the VM takes over, and raises RecursionError just where it would have.
	roomy := c.apply(hasRoom(callee).Means(primitive.RoomTest))
	roomy.Procedure = callee
	return c.choose(roomy, direct, func() operand { return c.genericCall(constant(f), args) })
}

func hasRoom(p *Procedure) *primitive.Primitive {
	return primitive.Of0(func(m *primitive.Machine) bool { return m.Base+m.Site.Depth+p.Depth <= m.DepthLimit })
}

// passable gives an argument one of a few shapes, so that a procedure has few versions.
func (c *compiler) passable(x operand) *shape {
	s := c.shapeOf(x)
	for _, typ := range []primitive.Type{primitive.Ints, primitive.Floats, primitive.Strs} {
		if s.kind == tupleKind && s.fitsSlice(typ) {
			return &shape{typ: typ}
		}
	}
	if s.isAggregate || s.typ.IsSequence() {
		return boxedShape
	}
	return s
}

// compileProcedure takes the type of the result from type feedback, since the body's own depends on it.
func (c *compiler) compileProcedure(f *engine.Function, shapes []*shape) {
	p, place := &Procedure{}, primitive.Place{Node: f.Syntax(), Part: 1}
	typ, seen := c.feedback.typeAt(place)
	if !c.exact && !c.untyped[f.Syntax()] {
		p.Result = typ
	}
	c.procedures = append(c.procedures, procedure{p, f, shapes})
	block := c.block
	at := c.position
	inlining := c.inlining
	deepest := c.deepest
	c.block = nil
	c.position = position{place: place, span: at.span}
	c.inlining = nil
	c.deepest = 0
	p.Body = c.newBlock(func() *Instr {
		params := make([]operand, len(shapes))
		for i, s := range shapes {
			params[i] = c.assemble(s, func(typ primitive.Type) *Instr {
				p.Params = append(p.Params, param(typ))
				return p.Params[i]
			})
		}
		return c.returned(f, p.Result, seen, c.inline(f.Syntax(), scopeOf(f), params))
	})
	p.Depth = c.deepest + depthMargin
	c.block = block
	c.position = at
	c.inlining = inlining
	c.deepest = deepest
}

func (c *compiler) returned(f *engine.Function, typ primitive.Type, seen bool, result operand) *Instr {
	switch {
	case typ == boxedType && !seen && !c.exact:
		return c.apply(primitive.Observe(), c.box(result))
	case typ == boxedType:
		return c.box(result)
	case has(result, boxedType):
		return c.apply(primitive.Unbox(typ), result.(*Instr))
	case !has(result, typ):
		c.untyped[f.Syntax()] = true
		restart()
	}
	return result.(*Instr)
}
