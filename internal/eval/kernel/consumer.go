package kernel

import (
	"cmp"
	"math/bits"
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// consumer fuses a builtin that consumes an iterable with the loop that makes
// its items, or gives nil.
func (c *compiler) consumer(name string, e *syntax.Call, s *scope) node {
	if (name == "min" || name == "max") && len(e.Args) == 1 {
		return c.extreme(e, s, name == "min")
	}
	switch n := len(e.Args); {
	case len(e.Keywords) > 0 || n == 0:
	case name == "sum" && n == 1:
		if sum := c.sumByColumns(e.Args[0], s); sum != nil {
			return sum
		}
		return c.total(e, s, syntax.Add, 0)
	case name == "math.prod" && n == 1:
		return c.total(e, s, syntax.Mul, 1)
	case (name == "all" || name == "any") && n == 1:
		return c.search(e.Args[0], s, name == "all")
	case name == "functools.reduce" && (n == 2 || n == 3):
		return c.reduce(e, s)
	case name == "len" && n == 1:
		return c.fusedLength(e.Args[0], s)
	case (name == "list" || name == "tuple") && n == 1:
		return c.collect(e.Args[0], s, name == "list")
	case name == "sorted" && n == 1:
		return c.sorted(e.Args[0], s)
	case name == "next" && n <= 2:
		return c.next(e, s)
	}
	return nil
}

func (c *compiler) search(e syntax.Expr, s *scope, all bool) node {
	run := c.iterate(e, s, func(item node) func() bool {
		if all {
			return truth(item).eval
		}
		return negate(truth(item)).eval
	})
	if all {
		return computed(run)
	}
	return negate(computed(run))
}

func (c *compiler) total(e *syntax.Call, s *scope, op syntax.BinaryOp, identity int) node {
	return c.fold(e.Func, e.Args[0], s, fixed(identity), func(acc, item node) node {
		return c.binary(e.Func, op, acc, c.narrow(e.Func, item))
	})
}

func (c *compiler) reduce(e *syntax.Call, s *scope) node {
	function, setup := c.settle(c.expr(e.Args[0], s))
	var initial node
	if len(e.Args) == 3 {
		initial = c.typed(e.Args[2], s)
	}
	return c.fold(e.Func, e.Args[1], s, initial, func(acc, item node) node {
		return c.apply(e, function, []node{acc, item})
	}).after(setup)
}

// fold reduces an iterable. The accumulator has the type of the first step's
// result, and is boxed if later steps change that or, with no items, if the
// initial value has another. Without an initial value the first item is one.
func (c *compiler) fold(site syntax.Node, over syntax.Expr, s *scope, initial node, step func(acc, item node) node) node {
	var acc node
	var setup func()
	if initial != nil {
		initial, setup = c.settle(initial)
	}
	started, preset := newCell[bool](c), false
	run := c.iterate(over, s, func(item node) func() bool {
		first := item
		if initial != nil {
			first = step(initial, item)
		}
		if c.lessons.general[site] || isList(first) {
			first = boxed(first)
		}
		acc = first.newVariable(c)
		begin, update := acc.assign(first), acc.assignThen(step(acc, item), nil)
		if update == nil {
			c.lessons.generalise(site)
		}
		if preset = initial != nil && acc.assign(initial) != nil; preset {
			return update
		}
		return func() bool {
			if *started {
				return update()
			}
			*started = true
			begin()
			return true
		}
	})
	if preset {
		start := inOrder(setup, acc.assign(initial))
		return acc.after(func() { start(); run() })
	}
	empty := giveUp
	if initial != nil {
		empty = c.escape(site)
	}
	return acc.after(inOrder(setup, func() {
		*started = false
		if run(); !*started {
			empty()
		}
	}))
}

// extreme compiles min or max of an iterable, with or without a key.
func (c *compiler) extreme(e *syntax.Call, s *scope, least bool) node {
	better := func(candidate, best node) *of[bool] {
		if least {
			return c.compare(e.Func, syntax.Less, candidate, best)
		}
		return c.compare(e.Func, syntax.Greater, candidate, best)
	}
	if len(e.Keywords) == 0 {
		return c.fold(e.Func, e.Args[0], s, nil, func(best, item node) node {
			return c.either(better(item, best), item, best)
		})
	}
	if len(e.Keywords) > 1 || e.Keywords[0].Name != "key" {
		return nil
	}
	function, setup := c.settle(c.expr(e.Keywords[0].Value, s))
	var best node
	started := newCell[bool](c)
	run := c.iterate(e.Args[0], s, func(item node) func() bool {
		key, compute := c.settle(c.narrow(e.Func, c.apply(e, function, []node{item})))
		bestKey := key.newVariable(c)
		best = item.newVariable(c)
		wins, keep := better(key, bestKey).eval, inOrder(bestKey.assign(key), best.assign(item))
		return then(compute, func() bool {
			if !*started || wins() {
				*started = true
				keep()
			}
			return true
		})
	})
	return best.after(inOrder(setup, func() {
		*started = false
		if run(); !*started {
			giveUp()
		}
	}))
}

func (c *compiler) next(e *syntax.Call, s *scope) node {
	if generator, ok := e.Args[0].(*syntax.Comprehension); !ok || generator.Kind != syntax.GeneratorKind {
		return nil
	}
	var found node
	run := c.iterate(e.Args[0], s, func(item node) func() bool {
		found = item.newVariable(c)
		return then(found.assign(item), func() bool { return false })
	})
	if len(e.Args) == 1 {
		return found.after(func() {
			if run() {
				giveUp()
			}
		})
	}
	otherwise, setup := c.settle(c.typed(e.Args[1], s))
	return c.either(computed(run), otherwise, found).after(setup)
}

// fusedLength compiles the length of a list or a set that need not be built.
func (c *compiler) fusedLength(e syntax.Expr, s *scope) node {
	switch e := e.(type) {
	case *syntax.Comprehension:
		asList := *e
		asList.Kind = syntax.ListKind
		if e.Kind == syntax.SetKind {
			return c.distinct(c.comprehension(&asList, s))
		}
	case *syntax.Binary:
		if size := c.sizeOfCharacterSet(e, s); size != nil {
			return size
		}
	case *syntax.Call:
		if name := c.calledBuiltin(e, s); name == "set" && len(e.Args) == 1 && len(e.Keywords) == 0 {
			return c.distinct(c.collect(e.Args[0], s, false))
		}
	}
	return nil
}

// fewItems is how many can be told apart faster by looking at each pair than by hashing.
const fewItems = 24

// distinct counts the different items of a sequence.
func (c *compiler) distinct(n node) node {
	switch n := n.(type) {
	case *of[[]int]:
		x := n.operand
		return computed(func() int {
			all := x.get()
			var seen, large uint
			for _, item := range all {
				seen |= 1 << (item & 63)
				large |= uint(item)
			}
			if large < 64 {
				return bits.OnesCount(seen)
			}
			return countDistinct(all)
		})
	case *of[[]string]:
		return computed(func() int { return countDistinctStrings(n.get()) })
	}
	eval := n.box()
	return computed(func() int {
		all, _ := value.AsItems(eval())
		return value.SetOf(all...).Len()
	})
}

func countDistinctStrings(all []string) int {
	var seen [4]uint64
	for _, s := range all {
		if len(s) != 1 {
			return countDistinct(all)
		}
		seen[s[0]>>6] |= 1 << (s[0] & 63)
	}
	return bits.OnesCount64(seen[0]) + bits.OnesCount64(seen[1]) + bits.OnesCount64(seen[2]) + bits.OnesCount64(seen[3])
}

func countDistinct[T comparable](all []T) int {
	if len(all) > fewItems {
		seen := make(map[T]bool, len(all))
		for _, item := range all {
			seen[item] = true
		}
		return len(seen)
	}
	count := 0
	for i, item := range all {
		if !slices.Contains(all[:i], item) {
			count++
		}
	}
	return count
}

func (c *compiler) sorted(e syntax.Expr, s *scope) node {
	switch all := c.collect(e, s, true).(type) {
	case *of[[]int]:
		return sortedCopy(c, all)
	case *of[[]string]:
		return sortedCopy(c, all)
	}
	return nil
}

// longestUninterrupted bounds a sort that does not poll.
const longestUninterrupted = 1 << 18

func sortedCopy[T cmp.Ordered](c *compiler, n *of[[]T]) node {
	r, memory := c.run, arenaOf[T](c)
	return computed(func() []T {
		all := n.get()
		result := memory.take(len(all))
		copy(result, all)
		if len(all) > longestUninterrupted {
			slices.SortFunc(result, func(a, b T) int { r.spend(1); return cmp.Compare(a, b) })
		} else {
			slices.Sort(result)
		}
		return result
	}).asList(true)
}
