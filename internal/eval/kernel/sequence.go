package kernel

import (
	"cmp"
	"reflect"
	"slices"
	"unicode/utf8"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// sequence is a tuple or a list of any length, whose items have one type.
type sequence interface {
	// plain gives the node that the sequence is a view of.
	plain() node
	isList() bool
	watched(boxing func()) node
	// as gives the same items as a list or as a tuple.
	as(list bool) node
	length() *of[int]
	// item gives the item at an index, which may be negative.
	item(index operand[int]) node
	slice(c *compiler, positions func(length int) value.Range) node
	// join concatenates a sequence of the same type.
	join(c *compiler, other sequence) node
	// compare compares with a sequence of the same type, or gives nil.
	compare(op syntax.CompareOp, other sequence) *of[bool]
	each(c *compiler, body loopBody) func() bool
}

// items is a node of a slice, seen as a sequence.
type items[T any] struct{ *of[[]T] }

// asItems gives a node of a slice as a sequence.
func asItems(n node) (sequence, bool) {
	switch n := n.(type) {
	case *of[[]int]:
		return items[int]{n}, true
	case *of[[]float64]:
		return items[float64]{n}, true
	case *of[[]string]:
		return items[string]{n}, true
	case *of[[]any]:
		return items[any]{n}, true
	}
	return nil, false
}

func (s items[T]) plain() node  { return s.of }
func (s items[T]) isList() bool { return s.list }

func (s items[T]) watched(boxing func()) node {
	copied := *s.of
	copied.boxing = boxing
	return &copied
}

func (s items[T]) as(list bool) node { return &of[[]T]{operand: s.operand, list: list} }

//go:noinline
func (s items[T]) length() *of[int] {
	x := s.operand
	return computed(func() int { return len(x.get()) })
}

//go:noinline
func (s items[T]) item(index operand[int]) node {
	x := s.operand
	return computed(func() T {
		all, i := x.get(), index.get()
		if i < 0 {
			i += len(all)
		}
		if uint(i) >= uint(len(all)) {
			panic(errGaveUp)
		}
		return all[i]
	})
}

func (s items[T]) slice(c *compiler, positions func(length int) value.Range) node {
	x, memory := s.operand, arenaOf[T](c)
	return computed(func() []T {
		all := x.get()
		picked := positions(len(all))
		if picked.Step == 1 {
			return all[picked.Start:max(picked.Start, picked.Stop)]
		}
		result := memory.take(picked.Len())
		for i := range result {
			result[i] = all[picked.At(i)]
		}
		return result
	}).asList(s.list)
}

func (s items[T]) join(c *compiler, other sequence) node {
	x, y, memory := s.operand, other.(items[T]).operand, arenaOf[T](c)
	return computed(func() []T {
		head, tail := x.get(), y.get()
		joined := memory.take(len(head) + len(tail))
		copy(joined[copy(joined, head):], tail)
		return joined
	}).asList(s.list)
}

func (s items[T]) compare(op syntax.CompareOp, other sequence) *of[bool] {
	switch s := sequence(s).(type) {
	case items[int]:
		return compareItems(op, s.operand, other.(items[int]).operand)
	case items[string]:
		return compareItems(op, s.operand, other.(items[string]).operand)
	}
	return nil
}

//go:noinline
func compareItems[T cmp.Ordered](op syntax.CompareOp, x, y operand[[]T]) *of[bool] {
	if op == syntax.Equal || op == syntax.NotEqual {
		return computed(func() bool { return slices.Equal(x.get(), y.get()) == (op == syntax.Equal) })
	}
	return computed(func() bool { return op.Holds(slices.Compare(x.get(), y.get())) })
}

func (s items[T]) each(c *compiler, body loopBody) func() bool {
	r, x, at := c.run, s.operand, newCell[T](c)
	step := body(reading(at))
	return func() bool {
		for _, item := range x.get() {
			r.spend(1)
			if *at = item; !step() {
				return false
			}
		}
		return true
	}
}

// uniform gives a tuple or a list as a sequence, if its items have one unboxed
// type. An empty group takes the type of like, which may be nil.
func (c *compiler) uniform(n, like node) (sequence, bool) {
	g, ok := asSequence(n)
	if !ok {
		return asItems(n)
	}
	if g.class != nil {
		return nil, false
	}
	if len(g.items) == 0 && is[[]string](like) {
		return spread[string](c, g)
	}
	if ints, ok := spread[int](c, g); ok {
		return ints, true
	}
	if floats, ok := spread[float64](c, g); ok {
		return floats, true
	}
	return spread[string](c, g)
}

func spread[T any](c *compiler, g *group) (sequence, bool) {
	places, constant := make([]*T, len(g.items)), g.setup == nil
	for i, item := range g.items {
		typed, ok := item.(*of[T])
		if !ok {
			return nil, false
		}
		places[i], constant = typed.at, constant && typed.constant
	}
	setup, memory := always(g.setup), arenaOf[T](c)
	fill := func(all []T) []T {
		for i, at := range places {
			all[i] = *at
		}
		return all
	}
	result := computed(func() []T { setup(); return fill(memory.take(len(places))) })
	if constant {
		all := fill(make([]T, len(places)))
		result = reading(&all)
	}
	result.list, result.boxing = g.form == listForm, g.boxing
	return items[T]{result}, true
}

// alike gives two tuples, or two lists, as sequences of one type.
func (c *compiler) alike(x, y node) (first, second sequence, ok bool) {
	first, xUniform := c.uniform(x, y)
	second, yUniform := c.uniform(y, x)
	if !xUniform || !yUniform || first.isList() != second.isList() {
		return nil, nil, false
	}
	return first, second, reflect.TypeOf(first) == reflect.TypeOf(second)
}

func (c *compiler) concatenate(x, y node) node {
	if first, second, ok := c.alike(x, y); ok {
		return first.join(c, second)
	}
	return nil
}

// characters gives a string as a sequence.
func (c *compiler) characters(text *of[string]) sequence {
	x, memory := text.operand, arenaOf[string](c)
	return items[string]{computed(func() []string {
		s := x.get()
		chars := memory.take(value.StrLen(s))
		for i := range chars {
			size := charSize(s)
			chars[i], s = s[:size], s[size:]
		}
		return chars
	})}
}

// charSize is the size in bytes of the first character of a string that has one.
func charSize(s string) int {
	if s[0] < utf8.RuneSelf {
		return 1
	}
	_, size := utf8.DecodeRuneInString(s)
	return size
}

// indexable gives whatever has a length and items as a sequence, or nil. A boxed
// value that turns out to be neither a tuple nor a list generalises the site.
func (c *compiler) indexable(site syntax.Node, n node) sequence {
	if uniform, ok := c.uniform(n, nil); ok {
		return uniform
	}
	if text, ok := n.(*of[string]); ok {
		return c.characters(text)
	}
	if g, ok := n.(*group); ok && g.form == rangeForm {
		return c.rangeItems(site, g)
	}
	if v, ok := known(n); ok {
		if tuple, ok := v.(value.Tuple); ok && len(tuple) <= longestWrittenOut {
			if uniform, ok := c.uniform(constantGroup(tuple), nil); ok {
				return uniform
			}
		}
	}
	eval, other := n.box(), c.escape(site)
	return items[any]{computed(func() []any {
		all, ok := value.AsItems(eval())
		if !ok {
			other()
		}
		return all
	})}
}

// longestWrittenOut bounds the constant tuples that are unboxed, and the ranges
// that are written out.
const longestWrittenOut = 1 << 12

func constantGroup(tuple value.Tuple) *group {
	g := &group{}
	for _, item := range tuple {
		g.items = append(g.items, constantOf(item))
	}
	return g
}

func (c *compiler) rangeItems(site syntax.Node, g *group) sequence {
	bounds, tooLong := g.bounds(), c.escape(site)
	return c.writeOut(func() value.Range {
		r := bounds()
		if r.Count() > longestWrittenOut {
			tooLong()
		}
		return r
	})
}

// writeOut gives the items of a range.
func (c *compiler) writeOut(bounds func() value.Range) sequence {
	run, memory := c.run, arenaOf[int](c)
	return items[int]{computed(func() []int {
		r := bounds()
		all := memory.take(r.Len())
		for i := range all {
			run.spend(1)
			all[i] = r.At(i)
		}
		return all
	})}
}

// settleItems is settle for a sequence.
func (c *compiler) settleItems(s sequence) (sequence, func()) {
	stable, setup := c.settle(s.plain())
	settled, _ := asItems(stable)
	return settled, setup
}
