package kernel

import (
	"math"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (c *compiler) index(e *syntax.Index, s *scope) node {
	x := c.typed(e.X, s)
	if slice, ok := e.Key.(*syntax.Slice); ok {
		return c.slice(x, slice, s)
	}
	key := c.typed(e.Key, s)
	if i, ok := key.(*of[int]); ok {
		return c.itemAt(x, i)
	}
	if name, ok := key.(*of[string]); ok {
		return c.itemNamed(x, name)
	}
	r, a, b := c.run, x.box(), key.box()
	return computed(func() any { return value.Item(r.thread, a(), b()) })
}

func (c *compiler) itemAt(x node, index *of[int]) node {
	if g, ok := asSequence(x); ok && index.constant {
		if i := *index.at; -len(g.items) <= i && i < len(g.items) {
			return g.items[(i+len(g.items))%len(g.items)].after(g.setup)
		}
	}
	i := index.operand
	if all, ok := c.uniform(x, nil); ok {
		return all.item(i)
	}
	if text, ok := x.(*of[string]); ok {
		return computed(func() string { return value.StrAt(text.get(), i.get()) })
	}
	r, container := c.run, boxed(x).operand
	return computed(func() any {
		held, n := container.get(), i.get()
		switch held := held.(type) {
		case value.Tuple:
			if uint(n) < uint(len(held)) {
				return held[n]
			}
		case *value.List:
			if uint(n) < uint(len(held.Items)) {
				return held.Items[n]
			}
		case *value.Dict:
			if place := held.FindInt(n); place != nil {
				return *place
			}
		}
		return value.Item(r.thread, held, n)
	})
}

func (c *compiler) itemNamed(x node, name *of[string]) node {
	if g, ok := x.(*group); ok && g.class != nil && g.class.IsTable() && name.constant {
		if i := g.class.Column(*name.at); i >= 0 {
			return g.items[i].after(g.setup)
		}
	}
	r, container, key := c.run, boxed(x).operand, name.operand
	return computed(func() any {
		held, text := container.get(), key.get()
		if d, ok := held.(*value.Dict); ok {
			if place := d.FindString(text); place != nil {
				return *place
			}
		}
		return value.Item(r.thread, held, text)
	})
}

func (c *compiler) slice(x node, e *syntax.Slice, s *scope) node {
	bounds, allInts := make([]node, 3), true
	for i, bound := range []syntax.Expr{e.Low, e.High, e.Step} {
		if bound != nil {
			bounds[i] = c.typed(bound, s)
			allInts = allInts && is[int](bounds[i])
		}
	}
	if text, ok := x.(*of[string]); ok && allInts {
		return c.sliceText(text, slicePositions(bounds))
	}
	if all, ok := c.uniform(x, nil); ok && allInts {
		return all.slice(c, slicePositions(bounds))
	}
	for i := range bounds {
		if bounds[i] == nil {
			bounds[i] = constantOf(nil)
		}
	}
	r, container, parts := c.run, x.box(), boxAll(bounds)
	return computed(func() any {
		return value.Item(r.thread, container(), &value.Slice{Start: parts[0](), Stop: parts[1](), Step: parts[2]()})
	})
}

// slicePositions takes the bounds of a slice, each an int node or nil.
//
//go:noinline
func slicePositions(bounds []node) func(length int) value.Range {
	low, _ := bounds[0].(*of[int])
	high, _ := bounds[1].(*of[int])
	stride, _ := bounds[2].(*of[int])
	return func(length int) value.Range {
		start, stop, step := 0, math.MaxInt, 1
		if low != nil {
			start = low.get()
		}
		if high != nil {
			stop = high.get()
		}
		if stride != nil {
			step = stride.get()
		}
		if step < 0 && low == nil {
			start = math.MaxInt
		}
		if step < 0 && high == nil {
			stop = math.MinInt
		}
		return value.Positions(start, stop, step, length)
	}
}

//go:noinline
func (c *compiler) sliceText(text *of[string], positions func(length int) value.Range) node {
	x, memory := text.operand, &c.run.texts
	return computed(func() string {
		s := x.get()
		if !value.IsASCII(s) {
			return value.SliceStr(s, positions(value.StrLen(s)))
		}
		picked := positions(len(s))
		if picked.Step == 1 {
			return s[picked.Start:max(picked.Start, picked.Stop)]
		}
		built := memory.scratch
		for i := range picked.Len() {
			built = append(built, s[picked.At(i)])
		}
		return memory.of(built)
	})
}
