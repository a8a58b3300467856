package ir

import (
	"slices"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
)

// iterable compiles an expression that is looped over once, building no collection if it can help it.
func (c *compiler) iterable(e syntax.Expr) operand {
	if c.escapes[e] {
		return c.typed(e)
	}
	defer c.blame(e)()
	switch e := e.(type) {
	case *syntax.Comprehension:
		if e.Kind == syntax.GeneratorKind {
			return c.generator(e)
		} else if e.Kind == syntax.ListKind && !c.exact && !c.rewinds && len(syntax.WalrusNames(e)) == 0 {
			return c.unbuiltList(e)
		}
	case *syntax.Call:
		return c.narrow(c.place, c.call(e, true))
	case *syntax.Display:
		return c.display(e) // Nothing else can reach it, so even exact code need not build it.
	}
	return c.typed(e)
}

// open does what iter() does, for each to go on from.
func (c *compiler) open(x operand) operand {
	switch x := x.(type) {
	case *Instr:
		if x.Type == strType {
			return x
		}
	case *aggregate:
		if x.kind <= listKind {
			return x
		}
	case *sequence, *iterator:
		return x
	}
	return c.apply(primitive.Open(false), c.box(x))
}

// each compiles a loop over something opened, and says whether it ran to its end.
func (c *compiler) each(over operand, body loopBody) *Instr {
	switch over := over.(type) {
	case *iterator:
		return c.draw(over, body)
	case *sequence:
		return c.loop(&Instr{Op: ForEach, Args: []*Instr{over.items}}, over.items.Type.Item(), body)
	case *aggregate:
		if over.kind == rangeKind {
			return c.loop(&Instr{Op: ForRange, Args: over.bounds()}, intType, body)
		}
		return c.eachItem(over, body)
	}
	in := over.(*Instr)
	return c.loop(&Instr{Op: ForEach, Args: []*Instr{in}}, in.Type, body)
}

func (c *compiler) loop(loop *Instr, item primitive.Type, body loopBody) *Instr {
	loop.Type, loop.Params = boolType, []*Instr{param(item)}
	loop.Blocks = []*Block{c.newBlock(func() *Instr { return body(loop.Params[0]) })}
	return c.emit(loop)
}

func (c *compiler) count(stop *Instr, body func(i *Instr) *Instr) *Instr {
	loop := &Instr{Op: ForRange, Args: []*Instr{constant(0), stop, constant(1)}}
	return c.loop(loop, intType, func(i operand) *Instr { return body(i.(*Instr)) })
}

// draw joins an iterator to a body. The iterator's own code is one call deeper than the body's.
func (c *compiler) draw(it *iterator, body loopBody) *Instr {
	outer := c.position
	if it.generator {
		c.consumer = c.site()
	}
	c.deeper()
	finished := it.each(func(item operand) *Instr {
		inner := c.position
		c.position = outer
		more := body(item)
		c.position = inner
		return more
	})
	c.position = outer
	return finished
}

// eachItem loops over an aggregate, whose items are not built either if they have one shape.
func (c *compiler) eachItem(a *aggregate, body loopBody) *Instr {
	if len(a.items) == 0 {
		return constant(true)
	}
	if c.block != a.home { // A loop around this one may meet the same items again.
		share(a)
	}
	var common *shape
	for _, item := range a.items {
		common = c.shapeOf(item).join(common)
	}
	leaves := make([][]*Instr, len(a.items))
	for i, item := range a.items {
		leaves[i] = c.flatten(item, common)
	}
	return c.count(constant(len(a.items)), func(i *Instr) *Instr {
		next := -1
		return body(c.assemble(common, func(typ primitive.Type) *Instr {
			next++
			args := []*Instr{i}
			for _, item := range leaves {
				args = append(args, item[next])
			}
			return c.apply(primitive.Pick(typ), args...)
		}))
	})
}

// generator compiles a generator expression, which starts its first loop at once.
func (c *compiler) generator(e *syntax.Comprehension) *iterator {
	first, outer := c.open(c.iterable(e.Loops[0].Over)), c.scope
	return &iterator{source: e, generator: true, each: func(body loopBody) *Instr {
		c.scope = outer
		return c.loops(e, first, func() *Instr { return body(c.typed(e.Value)) })
	}}
}

// unbuiltList loops over a list comprehension without building the list. Python would build
// all of it first, so the items after a stop are still computed.
func (c *compiler) unbuiltList(e *syntax.Comprehension) *iterator {
	first, outer := c.openFirst(e), c.scope
	return &iterator{source: e, each: func(body loopBody) *Instr {
		c.scope = outer
		var wanted *Var
		home := c.block
		c.loops(e, first, func() *Instr {
			item := c.typed(e.Value)
			// A function made in the list must see its loop's last value, not the current one.
			if holdsClosure(item) || c.scope.hasCell(outer) {
				c.escape(e)
			}
			step := c.newBlock(func() *Instr { return body(item) })
			if step.Result.IsConst(true) {
				c.adopt(step)
				return step.Result
			}
			c.within(home, func() { wanted = c.newVar(constant(true)) })
			skip := &Block{Result: constant(false)}
			c.store(wanted,
				c.emit(&Instr{Op: If, Type: boolType, Args: []*Instr{c.load(wanted)}, Blocks: []*Block{step, skip}}))
			return constant(true)
		})
		if wanted == nil {
			return constant(true)
		}
		return c.load(wanted)
	}}
}

// adopt makes the instructions of an inner block part of the current one.
func (c *compiler) adopt(inner *Block) { c.block.Instrs = append(c.block.Instrs, inner.Instrs...) }

func holdsClosure(x operand) bool {
	a, _ := x.(*aggregate)
	_, isClosure := x.(*closure)
	return isClosure || a != nil && slices.ContainsFunc(a.items, holdsClosure)
}

// hasCell says whether any variable inside an outer scope is in a cell.
func (s *scope) hasCell(outer *scope) bool {
	for ; s != outer; s = s.outer {
		if s.cell != nil {
			return true
		}
	}
	return false
}

func (c *compiler) openFirst(e *syntax.Comprehension) operand { return c.openLoop(e.Loops[0]) }

func (c *compiler) openLoop(loop syntax.Loop) operand {
	over := c.iterable(loop.Over)
	defer c.blame(loop.Over)()
	return c.open(over)
}

// loops compiles the loops of a comprehension around some code. Its first iterable has been opened.
func (c *compiler) loops(e *syntax.Comprehension, first operand, inside func() *Instr) *Instr {
	defer c.blame(e)()
	var declared []string
	for _, loop := range e.Loops {
		for _, name := range syntax.TargetNames(loop.Target) {
			if !slices.Contains(declared, name) && isRead(e, name) {
				declared = append(declared, name)
				c.declare(e, name)
			}
		}
	}
	var from func(i int, over operand) *Instr
	from = func(i int, over operand) *Instr {
		loop := e.Loops[i]
		defer c.blame(loop.Over)()
		if _, unpacks := loop.Target.(*syntax.Display); unpacks && isOpening(over) {
			over.(*Instr).Primitive = primitive.Open(true)
		}
		return c.each(over, func(item operand) *Instr {
			defer c.blame(e)()
			c.unpack(loop.Target, item, declared)
			var tests []syntax.Expr
			for _, test := range loop.Tests {
				tests = append(tests, chain(test, true)...)
			}
			if i+1 == len(e.Loops) {
				return c.passing(tests, inside)
			}
			return c.passing(tests, func() *Instr { return from(i+1, c.openLoop(e.Loops[i+1])) })
		})
	}
	return from(0, first)
}

func isOpening(x operand) bool {
	in, ok := x.(*Instr)
	return ok && in.Op == Apply && in.Primitive.Meaning == primitive.Opening
}

// isRead says whether a comprehension reads one of its variables.
func isRead(e *syntax.Comprehension, name string) bool {
	parts := []syntax.Expr{e.Value}
	if e.Key != nil {
		parts = append(parts, e.Key)
	}
	for i, loop := range e.Loops {
		parts = append(parts, loop.Tests...)
		if i > 0 {
			parts = append(parts, loop.Over)
		}
	}
	return slices.ContainsFunc(parts, func(part syntax.Expr) bool {
		return slices.Contains(syntax.FreeNames(part), name)
	})
}

func (c *compiler) passing(tests []syntax.Expr, rest func() *Instr) *Instr {
	if len(tests) == 0 {
		return rest()
	}
	return c.when(c.test(tests[0]), func() *Instr { return c.passing(tests[1:], rest) })
}

// unpack assigns a loop's target, leaving out the names that are never read.
func (c *compiler) unpack(target syntax.Expr, item operand, read []string) {
	switch target := target.(type) {
	case *syntax.Name:
		if slices.Contains(read, target.ID) {
			c.assign(c.scope.find(target.ID), item)
		}
	case *syntax.Starred:
		c.unpack(target.X, item, read)
	case *syntax.Display:
		for i, part := range c.parts(target, item) {
			c.unpack(target.Items[i], part, read)
		}
	}
}

func (c *compiler) parts(target *syntax.Display, whole operand) []operand {
	defer c.blame(target)()
	n, star := len(target.Items), slices.IndexFunc(target.Items, isStarred)
	if a, ok := asItems(whole); ok && len(a.items) == n && star < 0 {
		return a.items
	}
	if s, ok := whole.(*sequence); ok && star < 0 && c.speculates() {
		c.guard(c.order(syntax.Equal, c.length(s), constant(n)))
		return c.leading(s.items, n)
	}
	return c.leading(c.apply(primitive.Unpack(star), c.box(whole), constant(n)), n)
}

// leading gives the first items of a slice that is known to have them.
func (c *compiler) leading(items *Instr, n int) []operand {
	parts := make([]operand, n)
	for i := range parts {
		item := c.itemOfSlice(tupleKind, items, constant(i))
		item.Primitive.Safe = true
		parts[i] = item
	}
	return parts
}
