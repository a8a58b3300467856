package engine

import (
	"slices"

	"github.com/expr-lang/expr/vm"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// comprehension compiles a list, set or dict comprehension in line.
func (c *compiler) comprehension(e *syntax.Comprehension) {
	if e.Kind == syntax.GeneratorKind {
		c.makeGenerator(e)
		return
	}
	first, result := c.startIterator(e.Loops[0].Over), c.newSlot()
	c.apply(0, func(*machine, []any) any { return emptyCollection(e.Kind) })
	c.store(result)
	outer := len(c.locals)
	c.declareTargets(e)
	c.loops(e.Loops, first, func() {
		c.load(result)
		c.expressions(e.Key, e.Value)
		c.apply(3, collect)
		c.pop()
	})
	c.locals = c.locals[:outer]
	c.load(result)
}

func emptyCollection(kind syntax.Collection) any {
	switch kind {
	case syntax.SetKind:
		return &value.Set{}
	case syntax.DictKind:
		return &value.Dict{}
	default:
		return &value.List{}
	}
}

func collect(_ *machine, operands []any) any {
	key, item := operands[1], operands[2]
	switch collection := operands[0].(type) {
	case *value.List:
		collection.Items = value.Append(collection.Items, item)
	case *value.Set:
		collection.Add(item)
	case *value.Dict:
		collection.Set(key, item)
	}
	return nil
}

// startIterator gives the slot of an iterator over e.
func (c *compiler) startIterator(e syntax.Expr) int {
	c.expression(e)
	outer, slot := c.at, c.newSlot()
	c.at = e.Where()
	c.apply(1, func(m *machine, x []any) any { return value.Iter(m.thread, x[0]) })
	c.store(slot)
	c.at = outer
	return slot
}

func (c *compiler) declareTargets(e *syntax.Comprehension) {
	// Besides the captured names, these gather those read before their loop.
	needCell := map[string]bool{}
	for _, child := range syntax.Children(e)[1:] {
		for name := range capturedNames(child) {
			needCell[name] = true
		}
	}
	markRead := func(exprs ...syntax.Expr) {
		for _, read := range exprs {
			for _, name := range syntax.FreeNames(read) {
				needCell[name] = true
			}
		}
	}
	var declared []string
	for i, loop := range e.Loops {
		if i > 0 {
			markRead(e.Loops[i-1].Tests...)
			markRead(loop.Over)
		}
		for _, name := range syntax.TargetNames(loop.Target) {
			if !slices.Contains(declared, name) {
				declared = append(declared, name)
				c.declare(name, needCell[name])
			}
		}
	}
}

// loops writes nested loops around body. The first loop's iterator is in a slot.
func (c *compiler) loops(loops []syntax.Loop, iterator int, body func()) {
	loop, item := loops[0], c.newSlot()
	head, outer := len(c.opcodes), c.at
	c.at = loop.Over.Where()
	c.emit(vm.OpLoadEnv, 0)
	emitCall(&c.assembler, func(env any) (more bool) {
		m := env.(*machine)
		m.vm.Variables[item], more = m.vm.Variables[iterator].(*value.Iterator).Next(m.thread)
		return more
	})
	c.at = outer
	exhausted := c.jump(vm.OpJumpIfFalse)
	c.pop()
	c.load(item)
	c.assign(loop.Target)
	var skips []label
	for _, test := range loop.Tests {
		c.expression(test)
		skips = append(skips, c.branch(false))
	}
	if len(loops) > 1 {
		c.loops(loops[1:], c.startIterator(loops[1].Over), body)
	} else {
		body()
	}
	c.jumpBack(head)
	if len(skips) > 0 {
		c.landBranch(skips...)
		c.jumpBack(head)
	}
	c.landBranch(exhausted)
}

// assign takes the top of the stack into a loop's target.
func (c *compiler) assign(target syntax.Expr) {
	switch target := target.(type) {
	case *syntax.Name:
		c.storeName(target.ID)
	case *syntax.Starred:
		c.assign(target.X)
	case *syntax.Display:
		star := slices.IndexFunc(target.Items, isStarred)
		outer := c.at
		c.at = target.Span
		c.apply(1, func(m *machine, x []any) any {
			for _, item := range slices.Backward(value.Unpack(m.thread, x[0], len(target.Items), star)) {
				m.push(item)
			}
			return nil
		})
		c.pop()
		c.at = outer
		for _, item := range target.Items {
			c.assign(item)
		}
	}
}

func isStarred(e syntax.Expr) bool {
	_, is := e.(*syntax.Starred)
	return is
}
