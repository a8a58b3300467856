package ir

import (
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (c *compiler) comprehension(e *syntax.Comprehension) operand {
	if e.Kind == syntax.GeneratorKind {
		return c.fragment(e)
	}
	first := c.openFirst(e)
	switch e.Kind {
	case syntax.SetKind:
		return c.filled(c.newSet(), func(set *Instr) {
			c.loops(e, first, func() *Instr { return c.add(primitive.AddToSet(), set, c.expr(e.Value)) })
		})
	case syntax.DictKind:
		return c.filled(c.newTable(value.DictType, func() any { return &value.Dict{} }), func(d *Instr) {
			c.loops(e, first, func() *Instr {
				key := c.expr(e.Key)
				v := c.box(c.expr(e.Value))
				c.apply(primitive.AddToDict(), d, c.key(key), v)
				return constant(true)
			})
		})
	default:
		return c.sequenceOf(listKind, c.gather(false, func(body loopBody) {
			c.loops(e, first, func() *Instr { return body(c.typed(e.Value)) })
		}))
	}
}

func (c *compiler) newSet() *Instr {
	return c.newTable(value.SetType, func() any { return &value.Set{} })
}

func (c *compiler) newTable(typ *value.Type, create func() any) *Instr {
	in := c.apply(primitive.Of0(func(*primitive.Machine) primitive.Value { return primitive.ValueOf(create()) }))
	in.likely = typ
	return in
}

// filled gives a new dict or set, once a loop has filled it.
func (c *compiler) filled(table *Instr, fill func(table *Instr)) *Instr {
	size := &primitive.TableSize{}
	c.apply(size.Expect(), table)
	fill(table)
	c.apply(size.Note(), table)
	return table
}

// add is a loop's step that puts a key in a table.
func (c *compiler) add(p *primitive.Primitive, table *Instr, key operand) *Instr {
	c.apply(p, table, c.key(key))
	return constant(true)
}

// collect is tuple(x) or list(x), but always a new one.
func (c *compiler) collect(x operand, k kind) operand {
	if a, ok := asItems(x); ok {
		return c.aggregateOf(layout{kind: k}, a.items...)
	} else if s, ok := x.(*sequence); ok {
		return c.sequenceOf(k, s.items)
	} else if text, ok := is(x, strType); ok {
		return c.sequenceOf(k, c.apply(primitive.Characters(), text))
	} else if has(x, boxedType) {
		return c.sequenceOf(k, c.apply(primitive.Of1(func(m *primitive.Machine, v primitive.Value) []any {
			return value.Collect(m.Thread(), m.Box(v))
		}).Means(primitive.Unchanged), x.(*Instr)))
	}
	if r, ok := x.(*aggregate); ok && r.kind == rangeKind {
		c.apply(primitive.Plain(func(n int) bool {
			value.CheckSize(n, value.ItemSize)
			return true
		}), c.length(r))
	}
	over := c.open(x)
	return c.sequenceOf(k, c.gather(false, func(body loopBody) { c.each(over, body) }))
}

// gather makes a slice of the items of a loop. Few adds a guard that they are not many.
func (c *compiler) gather(few bool, loop func(loopBody)) *Instr {
	return c.gatherBy(func(item primitive.Type) primitive.Gathering {
		return primitive.SequenceOf(item.Sequence())
	}, few, loop)
}

// gatherBy is gather in a way that may depend on the type of the items.
func (c *compiler) gatherBy(choose func(item primitive.Type) primitive.Gathering, few bool,
	loop func(loopBody)) *Instr {
	of, place := choose(intType), c.place
	begin := c.apply(of.Begin())
	loop(func(item operand) *Instr {
		in, ok := item.(*Instr)
		if !ok || in.Type == boolType {
			in = c.box(item)
		}
		of = choose(in.Type)
		c.apply(of.Push(few), in).Site.Place = place
		return constant(true)
	})
	begin.Primitive = of.Begin()
	return c.apply(of.Finish(), begin)
}
