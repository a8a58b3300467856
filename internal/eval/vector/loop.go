package vector

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// iterable gives the items of an expression that is looped over once.
func (c *compiler) iterable(e syntax.Expr, s *scope) []*term {
	switch e := e.(type) {
	case *syntax.Comprehension:
		if e.Kind == syntax.GeneratorKind {
			return c.comprehension(e, s)
		}
	case *syntax.Call:
		if items, ok := c.iterator(e, s); ok {
			return items
		}
	}
	return c.itemsOf(c.expr(e, s))
}

func (c *compiler) itemsOf(t *term) []*term {
	var items []*term
	if r, ok := t.value.(value.Range); ok {
		require(r.Count() <= maxItems)
		for i := range r.Len() {
			items = append(items, constantOf(r.At(i)))
		}
		return items
	}
	length := t.width
	if values, ok := c.constantItems(t.value); ok {
		length = len(values)
	} else if t.kind != picked {
		require(t.kind == tuple || t.kind == list)
		return t.items
	}
	require(length <= maxItems)
	for i := range length {
		items = append(items, c.item(t, constantOf(i)))
	}
	return items
}

// iterator unrolls a call of a builtin that gives an iterator.
func (c *compiler) iterator(e *syntax.Call, s *scope) (items []*term, ok bool) {
	name, count := c.builtinName(e.Func, s), len(e.Args)
	if len(e.Keywords) > 0 || count == 0 {
		return nil, false
	}
	switch {
	case name == "zip":
		pools := make([][]*term, count)
		for i, arg := range e.Args {
			pools[i] = c.iterable(arg, s)
		}
		return inStep(pools...), true
	case name == "map" && count == 2:
		f := c.expr(e.Args[0], s)
		for _, item := range c.iterable(e.Args[1], s) {
			items = append(items, c.apply(f, item))
		}
		return items, true
	case name == "itertools.combinations" && count == 2 && c.expr(e.Args[1], s).value == 2:
		pool := c.iterable(e.Args[0], s)
		for i, first := range pool {
			items = append(items, inStep(slices.Repeat([]*term{first}, len(pool)), pool[i+1:])...)
		}
		return items, true
	case count == 1:
		return c.iteratorOver(name, e.Args[0], s)
	}
	return nil, false
}

func (c *compiler) iteratorOver(name string, over syntax.Expr, s *scope) (items []*term, ok bool) {
	switch name {
	case "enumerate":
		for i, item := range c.iterable(over, s) {
			items = append(items, sequenceOf(false, []*term{constantOf(i), item}))
		}
	case "reversed":
		items = slices.Clone(c.itemsOf(c.expr(over, s)))
		slices.Reverse(items)
	case "itertools.pairwise":
		pool := c.iterable(over, s)
		items = inStep(pool, pool[min(1, len(pool)):])
	case "itertools.accumulate":
		items = slices.Clone(c.iterable(over, s))
		for i := 1; i < len(items); i++ {
			items[i] = c.binary(syntax.Add, items[i-1], items[i])
		}
	default:
		return nil, false
	}
	return items, true
}

// inStep is zip.
func inStep(pools ...[]*term) (tuples []*term) {
	for i := range len(slices.MinFunc(pools, func(a, b []*term) int { return len(a) - len(b) })) {
		items := make([]*term, len(pools))
		for j, pool := range pools {
			items[j] = pool[i]
		}
		tuples = append(tuples, sequenceOf(false, items))
	}
	return tuples
}

func (c *compiler) comprehension(e *syntax.Comprehension, s *scope) (items []*term) {
	c.unroll(e.Loops, s, func(s *scope, guards []guard) {
		require(len(guards) == 0)
		items = append(items, c.expr(e.Value, s))
	})
	return sequenceOf(true, items).items
}

// guard is a test of a loop that depends on the row.
type guard struct {
	test  syntax.Expr
	scope *scope
}

func (c *compiler) allHold(guards []guard) *term {
	all := constantOf(true)
	for _, g := range guards {
		all = c.connect(true, all, c.truth(g.test, g.scope))
	}
	return all
}

// unroll calls body for each turn of some loops, with the tests that the turn has still to pass.
func (c *compiler) unroll(loops []syntax.Loop, outer *scope, body func(*scope, []guard)) {
	var from func(i int, s *scope, guards []guard)
	from = func(i int, s *scope, guards []guard) {
		if i == len(loops) {
			body(s, guards)
			return
		}
		items := c.iterable(loops[i].Over, s)
		if i == 0 {
			s = hideTargets(loops, s)
		}
		for _, item := range items {
			inner := c.bind(loops[i].Target, item, s)
			if more, possible := c.sift(loops[i].Tests, inner); possible {
				// A guard that no turn reached would never get its chance to raise.
				require(len(more) == 0 || i == len(loops)-1)
				from(i+1, inner, more)
			}
		}
	}
	from(0, outer, nil)
}

// sift decides the tests that are constant. The others are left for whoever needs their results.
func (c *compiler) sift(tests []syntax.Expr, s *scope) (guards []guard, possible bool) {
	for _, test := range tests {
		before := len(c.pending)
		switch passes := c.truth(test, s); {
		case passes.kind != constant:
			c.pending, guards = c.pending[:before], append(guards, guard{test, s})
			clear(c.computed)
		case passes.value == false:
			// The guards before it might have raised.
			require(len(guards) == 0)
			return nil, false
		}
	}
	return guards, true
}

// hideTargets keeps a loop's variable from being read before its loop, or shared by two.
func hideTargets(loops []syntax.Loop, s *scope) *scope {
	var names []string
	for _, loop := range loops {
		for _, name := range syntax.TargetNames(loop.Target) {
			require(!slices.Contains(names, name))
			names, s = append(names, name), &scope{outer: s, name: name}
		}
	}
	return s
}

func (c *compiler) bind(target syntax.Expr, item *term, s *scope) *scope {
	if name, ok := target.(*syntax.Name); ok {
		return &scope{outer: s, name: name.ID, term: item}
	}
	targets, ok := target.(*syntax.Display)
	items := c.itemsOf(item)
	require(ok && len(items) == len(targets.Items))
	for i, inner := range targets.Items {
		s = c.bind(inner, items[i], s)
	}
	return s
}
