package kernel

import (
	"math"
	"slices"

	"marceau/internal/base/odometer"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// calledBuiltin names the builtin that a call with plain arguments is sure to call, or gives "".
func (c *compiler) calledBuiltin(e *syntax.Call, s *scope) string {
	base := e.Func
	if attribute, ok := base.(*syntax.Attribute); ok {
		base = attribute.X
	}
	if _, named := base.(*syntax.Name); !named || c.lessons.general[e] || slices.ContainsFunc(e.Args, isStarred) {
		return ""
	}
	return builtinName(c.expr(e.Func, s))
}

// producer compiles a loop over a builtin iterator without making it, or gives nil.
func (c *compiler) producer(e *syntax.Call, s *scope, body loopBody) func() bool {
	name, args := c.calledBuiltin(e, s), e.Args
	if name == "itertools.product" {
		return c.product(e, s, body)
	}
	switch n := len(args); {
	case len(e.Keywords) > 0:
	case name == "enumerate" && (n == 1 || n == 2):
		return c.enumerate(e, s, body)
	case name == "map" && n == 2:
		return c.withFunction(e, s, func(_, result node) func() bool { return c.feed(body, result) })
	case (name == "filter" || name == "itertools.takewhile") && n == 2:
		return c.filter(e, s, name == "filter", body)
	case name == "itertools.accumulate" && n == 1:
		return c.accumulate(e, s, body)
	case name == "itertools.pairwise" && n == 1:
		return c.pairwise(e, s, body)
	case name == "itertools.count" && n <= 1:
		return c.count(e, s, body)
	case name == "zip" && n > 0, name == "reversed" && n == 1:
		return c.inStep(e, s, name == "reversed", body)
	case name == "itertools.combinations" && n == 2:
		return c.choices(e, s, odometer.Combinations, body)
	case name == "itertools.permutations" && n == 2:
		return c.choices(e, s, odometer.Permutations, body)
	}
	return nil
}

// intArgument compiles an argument that must be an int for a call to be specialised.
func (c *compiler) intArgument(e *syntax.Call, arg syntax.Expr, s *scope) *of[int] {
	return unboxInt(c.typed(arg, s), c.escape(e))
}

func unboxInt(n node, other func()) *of[int] {
	if typed, ok := n.(*of[int]); ok {
		return typed
	}
	eval := n.box()
	return computed(func() int {
		typed, ok := eval().(int)
		if !ok {
			other()
		}
		return typed
	})
}

func (c *compiler) enumerate(e *syntax.Call, s *scope, body loopBody) func() bool {
	start, at := fixed(0), newCell[int](c)
	if len(e.Args) == 2 {
		start = c.intArgument(e, e.Args[1], s)
	}
	run := c.iterate(e.Args[0], s, func(item node) func() bool {
		step := body(&group{items: []node{reading(at), item}})
		return func() bool {
			more := step()
			if *at++; *at == math.MinInt {
				giveUp()
			}
			return more
		}
	})
	return then(func() { *at = start.get() }, run)
}

// withFunction loops over a call's second argument, applying its first to each item.
func (c *compiler) withFunction(e *syntax.Call, s *scope, body func(item, result node) func() bool) func() bool {
	function, setup := c.settle(c.expr(e.Args[0], s))
	return then(setup, c.iterate(e.Args[1], s, func(item node) func() bool {
		if v, ok := known(function); ok && v == nil && c.calledBuiltin(e, s) == "filter" {
			return body(item, item)
		}
		return body(item, c.narrow(e.Args[0], c.apply(e, function, []node{c.narrow(e.Func, item)})))
	}))
}

func (c *compiler) filter(e *syntax.Call, s *scope, skips bool, body loopBody) func() bool {
	ended := newCell[bool](c)
	run := c.withFunction(e, s, func(item, result node) func() bool {
		passes, step := truth(result).eval, body(item)
		return func() bool {
			if passes() {
				return step()
			}
			*ended = !skips
			return skips
		}
	})
	return func() bool {
		*ended = false
		return run() || *ended
	}
}

func (c *compiler) accumulate(e *syntax.Call, s *scope, body loopBody) func() bool {
	return c.withPrevious(e, s, func(total, item node) (first, later func() bool) {
		add := total.assign(c.binary(e, syntax.Add, total, item))
		if add == nil {
			c.lessons.generalise(e)
		}
		step := body(total)
		return step, then(add, step)
	})
}

func (c *compiler) pairwise(e *syntax.Call, s *scope, body loopBody) func() bool {
	return c.withPrevious(e, s, func(previous, item node) (first, later func() bool) {
		step, keep := c.feed(body, c.groupOf(tupleForm, previous, item)), previous.assign(item)
		return func() bool { return true }, func() bool {
			more := step()
			keep()
			return more
		}
	})
}

// withPrevious loops over a call's argument with a variable that starts as the first item.
func (c *compiler) withPrevious(e *syntax.Call, s *scope, steps func(kept, item node) (first, later func() bool)) func() bool {
	started := newCell[bool](c)
	return then(func() { *started = false }, c.iterate(e.Args[0], s, func(item node) func() bool {
		item, unbox := c.settle(c.narrow(e.Func, item))
		if isList(item) || holdsClosure(item) { // A copy of it would not be the same one.
			c.lessons.generalise(e)
		}
		kept := item.newVariable(c)
		begin := kept.assign(item)
		first, later := steps(kept, item)
		return then(unbox, func() bool {
			if *started {
				return later()
			}
			*started = true
			begin()
			return first()
		})
	}))
}

func (c *compiler) count(e *syntax.Call, s *scope, body loopBody) func() bool {
	start := fixed(0)
	if len(e.Args) == 1 {
		start = c.intArgument(e, e.Args[0], s)
	}
	run := c.iterateRange(c.groupOf(rangeForm, start, fixed(math.MaxInt), fixed(1)), body)
	return func() bool {
		if run() {
			giveUp()
		}
		return false
	}
}

// pools compiles arguments as stable sequences. An argument that could be endless is not one.
func (c *compiler) pools(e *syntax.Call, args []syntax.Expr, s *scope) (pools []sequence, setup func()) {
	for _, arg := range args {
		pool, more := c.settleItems(c.indexable(e, c.typed(arg, s)))
		pools, setup = append(pools, pool), inOrder(setup, more)
	}
	return pools, setup
}

// inStep compiles a loop over zip() or, backwards, over reversed().
func (c *compiler) inStep(e *syntax.Call, s *scope, backwards bool, body loopBody) func() bool {
	pools, setup := c.pools(e, e.Args, s)
	lengths := make([]func() int, len(pools))
	for i, pool := range pools {
		lengths[i] = pool.length().eval
	}
	positions := c.openRange(func() value.Range {
		shortest := math.MaxInt
		for _, length := range lengths {
			shortest = min(shortest, length())
		}
		if backwards {
			return value.Range{Start: shortest - 1, Stop: -1, Step: -1}
		}
		return value.Range{Stop: shortest, Step: 1}
	})
	return then(setup, c.iterateRange(positions, func(position node) func() bool {
		picked := make([]node, len(pools))
		for i, pool := range pools {
			picked[i] = pool.item(position.(*of[int]).operand)
		}
		if backwards {
			return c.feed(body, picked[0])
		}
		return c.feed(body, c.groupOf(tupleForm, picked...))
	}))
}

// mostPlaces bounds the arrangements whose places each get a variable.
const mostPlaces = 32

// places reads a constant number of places.
func (c *compiler) places(e syntax.Expr, s *scope) (int, bool) {
	v, _ := known(c.expr(e, s))
	n, ok := v.(int)
	return n, ok && n > 0 && n <= mostPlaces
}

func (c *compiler) product(e *syntax.Call, s *scope, body loopBody) func() bool {
	repeat, ok := 1, len(e.Keywords) == 0
	if len(e.Keywords) == 1 && e.Keywords[0].Name == "repeat" {
		repeat, ok = c.places(e.Keywords[0].Value, s)
	}
	if !ok || len(e.Args) == 0 {
		return nil
	}
	pools, setup := c.pools(e, e.Args, s)
	return then(setup, c.arrange(odometer.Product, slices.Repeat(pools, repeat), body))
}

func (c *compiler) choices(e *syntax.Call, s *scope, kind odometer.Kind, body loopBody) func() bool {
	n, ok := c.places(e.Args[1], s)
	if !ok {
		return nil
	}
	pools, setup := c.pools(e, e.Args[:1], s)
	return then(setup, c.arrange(kind, slices.Repeat(pools, n), body))
}

// arrange loops over tuples picked from stable pools.
func (c *compiler) arrange(kind odometer.Kind, pools []sequence, body loopBody) func() bool {
	r, picked := c.run, make([]node, len(pools))
	lengths, places := make([]func() int, len(pools)), make([]*int, len(pools))
	for i, pool := range pools {
		lengths[i], places[i] = pool.length().eval, newCell[int](c)
		picked[i] = pool.item(reading(places[i]).operand)
	}
	step, memory := c.feed(body, c.groupOf(tupleForm, picked...)), arenaOf[int](c)
	var spare []*odometer.Odometer // Recursion may need several at once.
	return func() bool {
		if len(spare) == 0 {
			spare = append(spare, &odometer.Odometer{})
		}
		counter := spare[len(spare)-1]
		spare = spare[:len(spare)-1]
		sizes := memory.take(len(pools))
		for i, length := range lengths {
			sizes[i] = length()
		}
		counter.Reset(kind, sizes)
		more := true
		for more && counter.Next() {
			r.spend(1)
			for i, position := range counter.Positions() {
				*places[i] = position
			}
			more = step()
		}
		spare = append(spare, counter)
		return more
	}
}
