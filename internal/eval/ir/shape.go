package ir

import (
	"slices"

	"marceau/internal/eval/primitive"
)

// shape is how an operand is held in variables, where two paths meet. It is one of a type,
// unless it is an aggregate.
type shape struct {
	typ primitive.Type
	layout
	isAggregate bool
	items       []*shape
}

var boxedShape = &shape{}

func (c *compiler) shapeOf(x operand) *shape {
	switch x := x.(type) {
	case *Instr:
		return &shape{typ: x.Type}
	case *sequence:
		if c.mayCopy(x.kind, &x.identity) {
			return &shape{typ: x.items.Type, layout: layout{kind: x.kind}}
		}
	case *aggregate:
		if c.mayCopy(x.kind, &x.identity) {
			s := &shape{layout: x.layout, isAggregate: true}
			for _, item := range x.items {
				s.items = append(s.items, c.shapeOf(item))
			}
			return s
		}
	}
	return boxedShape
}

func (s *shape) equal(other *shape) bool {
	return s.typ == other.typ && s.isAggregate == other.isAggregate && s.layout.equal(other.layout) &&
		slices.EqualFunc(s.items, other.items, (*shape).equal)
}

// join gives a shape that holds the values of both. Other may be nil.
func (s *shape) join(other *shape) *shape {
	switch {
	case other == nil || s.equal(other):
		return s
	case !s.layout.equal(other.layout):
		return boxedShape
	case s.isAggregate && other.isAggregate && len(s.items) == len(other.items):
		joined := &shape{layout: s.layout, isAggregate: true}
		for i, item := range s.items {
			joined.items = append(joined.items, item.join(other.items[i]))
		}
		return joined
	}
	for _, typ := range []primitive.Type{primitive.Ints, primitive.Floats, primitive.Strs} {
		if s.fitsSlice(typ) && other.fitsSlice(typ) {
			return &shape{typ: typ, layout: s.layout}
		}
	}
	return boxedShape
}

func (s *shape) fitsSlice(typ primitive.Type) bool {
	if !s.isAggregate {
		return s.typ == typ
	}
	differs := func(item *shape) bool { return item.isAggregate || item.typ != typ.Item() }
	return s.class == nil && (s.kind == tupleKind || s.kind == listKind) && !slices.ContainsFunc(s.items, differs)
}

// flatten gives the instructions that hold an operand in a shape that fits it.
func (c *compiler) flatten(x operand, s *shape) []*Instr {
	switch {
	case s.isAggregate:
		var leaves []*Instr
		for i, item := range x.(*aggregate).items {
			leaves = append(leaves, c.flatten(item, s.items[i])...)
		}
		return leaves
	case s.typ.IsSequence():
		return []*Instr{c.slice(x, s.typ.Item())}
	case s.typ == boxedType:
		return []*Instr{c.box(x)}
	}
	return []*Instr{x.(*Instr)}
}

// assemble is the reverse of flatten. Leaf gives each instruction in turn.
func (c *compiler) assemble(s *shape, leaf func(typ primitive.Type) *Instr) operand {
	switch {
	case s.isAggregate:
		a := c.aggregateOf(s.layout)
		for _, item := range s.items {
			a.items = append(a.items, c.assemble(item, leaf))
		}
		return a
	case s.typ.IsSequence():
		return c.sequenceOf(s.kind, leaf(s.typ))
	}
	return leaf(s.typ)
}

// holder keeps operands of one shape in variables.
type holder struct {
	shape *shape
	vars  []*Var
}

func (h *holder) variable(i int, typ primitive.Type) *Var {
	if i == len(h.vars) {
		h.vars = append(h.vars, &Var{typ})
	}
	return h.vars[i]
}

func (c *compiler) put(h *holder, x operand) {
	for i, leaf := range c.flatten(x, h.shape) {
		c.store(h.variable(i, leaf.Type), leaf)
	}
}

func (c *compiler) get(h *holder) operand {
	next := -1
	return c.assemble(h.shape, func(typ primitive.Type) *Instr {
		next++
		return c.load(h.variable(next, typ))
	})
}

// newHolder makes the variable of a loop, for a first value and whatever replace has shown to follow it.
func (c *compiler) newHolder(place primitive.Place, first operand) *holder {
	return &holder{shape: c.shapeOf(first).join(c.shapes[place])}
}

// replace is put for a value that may need a wider shape.
func (c *compiler) replace(place primitive.Place, h *holder, x operand) {
	if wider := h.shape.join(c.shapeOf(x)); !wider.equal(h.shape) {
		c.shapes[place] = wider
		restart()
	}
	c.put(h, x)
}

// choose is "then() if test else otherwise()".
func (c *compiler) choose(test *Instr, then, otherwise func() operand) operand {
	if test.IsConst(true) {
		return then()
	} else if test.IsConst(false) {
		return otherwise()
	}
	blocks := []*Block{{outer: c.block}, {outer: c.block}}
	var results [2]operand
	c.within(blocks[0], func() { results[0] = then() })
	c.within(blocks[1], func() { results[1] = otherwise() })
	h := &holder{shape: c.shapeOf(results[0]).join(c.shapeOf(results[1]))}
	for i, b := range blocks {
		c.within(b, func() {
			if h.shape.isAggregate {
				c.put(h, results[i])
				b.Result = constant(true)
			} else {
				b.Result = c.flatten(results[i], h.shape)[0]
			}
		})
	}
	in := c.emit(&Instr{Op: If, Type: blocks[0].Result.Type, Args: []*Instr{test}, Blocks: blocks})
	if h.shape.isAggregate {
		return c.get(h)
	}
	return c.assemble(h.shape, func(primitive.Type) *Instr { return in })
}

// either is choose between operands that are already there.
func (c *compiler) either(test *Instr, first, second operand) operand {
	return c.choose(test, func() operand { return first }, func() operand { return second })
}

// and is "first and second()", for truths.
func (c *compiler) and(first *Instr, second func() *Instr) *Instr {
	return c.choose(first, func() operand { return second() }, func() operand { return constant(false) }).(*Instr)
}

// or is "first or second()", for truths.
func (c *compiler) or(first *Instr, second func() *Instr) *Instr {
	return c.choose(first, func() operand { return constant(true) }, func() operand { return second() }).(*Instr)
}

// when runs a step of a loop if a test holds, and otherwise goes on.
func (c *compiler) when(test *Instr, step func() *Instr) *Instr {
	return c.choose(test, func() operand { return step() }, func() operand { return constant(true) }).(*Instr)
}
