package ir

import (
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/types/collections"
	"marceau/internal/value"
)

// The expansions of the builtins that draw on an iterable. Each is fused with the loop that makes its items.
var (
	Sum     = consumer(sum)
	Product = consumer(func(c *compiler, call builtinCall) operand {
		if !call.takes(1, 1) {
			return nil
		}
		return c.total(syntax.Mul, c.open(call.values[0]), constant(1))
	})
	All    = consumer(func(c *compiler, call builtinCall) operand { return c.search(call, true) })
	Any    = consumer(func(c *compiler, call builtinCall) operand { return c.search(call, false) })
	Min    = extreme(syntax.Less)
	Max    = extreme(syntax.Greater)
	Reduce = &Expansion{draws: argument(1), expand: reduce}
	Next   = &Expansion{draws: argument(0), expand: next}
	Sorted = consumer(sorted)

	counterOf = consumer(counter)
	listOf    = consumer(func(c *compiler, call builtinCall) operand { return c.collected(call, listKind) })
	tupleOf   = consumer(func(c *compiler, call builtinCall) operand { return c.collected(call, tupleKind) })
	setOf     = consumer(func(c *compiler, call builtinCall) operand {
		if !call.takes(1, 1) || !isIterator(call.values[0]) {
			return nil
		}
		return c.filled(c.newSet(), func(set *Instr) {
			c.each(call.values[0], func(item operand) *Instr { return c.add(primitive.AddToSet(), set, item) })
		})
	})
)

func consumer(expand func(c *compiler, call builtinCall) operand) *Expansion {
	return &Expansion{draws: argument(0), drains: true, expand: expand}
}

func (c *compiler) collected(call builtinCall, k kind) operand {
	if !call.takes(1, 1) || has(call.values[0], boxedType) {
		return nil
	}
	if same, _ := kindOf(call.values[0]); k == tupleKind && same == tupleKind && isSequence(call.values[0]) {
		return call.values[0]
	}
	return c.collect(call.values[0], k)
}

func (c *compiler) search(call builtinCall, all bool) operand {
	if !call.takes(1, 1) {
		return nil
	}
	finished := c.each(c.open(call.values[0]), func(item operand) *Instr {
		if all {
			return c.truth(item)
		}
		return c.not(c.truth(item))
	})
	if all {
		return finished
	}
	return c.not(finished)
}

// foldFrom reduces something opened, from a first value.
func (c *compiler) foldFrom(initial, over operand, step func(result, item operand) operand) operand {
	place := c.place
	result := c.newHolder(place, initial)
	c.put(result, initial)
	c.each(over, func(item operand) *Instr {
		c.replace(place, result, step(c.get(result), item))
		return constant(true)
	})
	return c.get(result)
}

// foldAll reduces something opened, from its first item. Empty gives the result, or raises, if there is none.
func (c *compiler) foldAll(over operand, step func(result, item operand) operand, empty func() operand) operand {
	place, started := c.place, c.newVar(constant(false))
	var result *holder
	c.each(over, func(item operand) *Instr {
		item = c.narrow(c.part(0), item)
		result = c.newHolder(place, item)
		c.choose(c.load(started), func() operand {
			c.replace(place, result, step(c.get(result), item))
			return constant(true)
		}, func() operand {
			c.put(result, item)
			c.store(started, constant(true))
			return constant(true)
		})
		return constant(true)
	})
	return c.found(c.load(started), result, empty)
}

// found gives what a loop has left in a holder, which is nil if its body can never run.
func (c *compiler) found(filled *Instr, h *holder, empty func() operand) operand {
	if h == nil {
		return orNone(empty())
	}
	var otherwise operand
	c.or(filled, func() *Instr {
		otherwise = empty()
		return constant(true)
	})
	if otherwise == nil {
		return c.get(h)
	}
	return c.choose(filled, func() operand { return c.get(h) }, func() operand { return otherwise })
}

func orNone(x operand) operand {
	if x == nil {
		return constant(nil)
	}
	return x
}

// raiseFor gives the empty of a fold that has no default: it calls the builtin in a way that raises.
func (c *compiler) raiseFor(call builtinCall, args ...operand) func() operand {
	return func() operand {
		c.genericCall(call.callee, positional(args...))
		return nil
	}
}

func (c *compiler) total(op syntax.BinaryOp, over, initial operand) operand {
	return c.foldFrom(initial, over, func(result, item operand) operand {
		return c.binary(op, result, c.narrow(c.part(0), item))
	})
}

func sum(c *compiler, call builtinCall) operand {
	switch {
	case call.takes(2, 2) && isNumber(call.values[1]):
		return c.total(syntax.Add, c.open(call.values[0]), call.values[1])
	case !call.takes(1, 1):
		return nil
	case !c.speculates():
		return c.total(syntax.Add, c.open(call.values[0]), constant(0))
	}
	// The total has the type of the items. For floats that needs a guard, as the sum of nothing is an int.
	home, total := c.block, &Var{intType}
	var anyFloat *Var
	over := c.open(call.values[0])
	start := c.store(total, constant(0))
	c.each(over, func(item operand) *Instr {
		item = c.narrow(c.part(0), item)
		if has(item, floatType) {
			total.Type, start.Args[0] = floatType, constant(0.0)
			c.within(home, func() { anyFloat = c.newVar(constant(false)) })
			c.store(anyFloat, constant(true))
		} else if !isNumber(item) {
			total.Type, start.Args[0] = boxedType, c.box(constant(0))
		}
		c.store(total, c.flatten(c.binary(syntax.Add, c.load(total), item), &shape{typ: total.Type})[0])
		return constant(true)
	})
	if anyFloat != nil {
		c.guard(c.load(anyFloat))
	}
	return c.load(total)
}

func reduce(c *compiler, call builtinCall) operand {
	if !call.takes(2, 3) {
		return nil
	}
	over := c.open(call.values[1])
	step := func(result, item operand) operand {
		defer c.at(c.part(1))()
		return c.narrow(c.place, c.invoke(call.values[0], positional(result, item), false))
	}
	if len(call.values) == 3 {
		return c.foldFrom(c.narrow(c.part(2), call.values[2]), over, step)
	}
	return c.foldAll(over, step, c.raiseFor(call, constant(nil), c.tupleOf()))
}

func extreme(beats syntax.CompareOp) *Expansion {
	expand := func(c *compiler, call builtinCall) operand {
		key, byDefault := call.keyword("key"), call.keyword("default")
		if !call.only("key", "default") || call.count() == 0 || call.count() > 1 && byDefault != nil {
			return nil
		}
		if key == nil || isNone(key) {
			return c.best(call, byDefault, func(item operand) operand { return item }, beats)
		} else if _, fixed := known(key); has(key, boxedType) && !fixed || byDefault != nil {
			return nil // Such a key may be None.
		}
		pair := c.best(call, nil, func(item operand) operand {
			share(item)
			defer c.at(c.part(1))()
			return c.tupleOf(c.narrow(c.place, c.invoke(key, positional(item), false)), item)
		}, beats)
		return c.item(pair, constant(1))
	}
	return &Expansion{draws: func(_, n int) bool { return n == 1 }, drains: true, expand: expand}
}

// best finds the first candidate that no other beats. Rank gives an item itself, or a pair of its key and it.
func (c *compiler) best(call builtinCall, byDefault operand, rank func(operand) operand,
	beats syntax.CompareOp) operand {
	keyed := call.keyword("key") != nil && !isNone(call.keyword("key"))
	step := func(best, candidate operand) operand {
		x, y := candidate, best
		if keyed {
			x, y = c.item(x, constant(0)), c.item(y, constant(0))
		}
		return c.either(c.order(beats, x, y), candidate, best)
	}
	if call.count() > 1 {
		best := rank(c.narrow(c.part(2), call.values[0]))
		for i, candidate := range call.values[1:call.count()] {
			best = step(best, rank(c.narrow(c.part(3+i), candidate)))
		}
		return best
	}
	empty := c.raiseFor(call, c.tupleOf())
	if byDefault != nil {
		empty = func() operand { return byDefault }
	}
	over := c.open(call.values[0])
	ranked := &iterator{each: func(body loopBody) *Instr {
		c.depth-- // The builtin ranks each item itself, with no iterator between.
		return c.each(over, func(item operand) *Instr { return body(rank(c.narrow(c.part(2), item))) })
	}}
	return c.foldAll(ranked, step, empty)
}

func next(c *compiler, call builtinCall) operand {
	if !call.takes(1, 2) {
		return nil
	}
	if it, ok := call.values[0].(*iterator); !ok || isListComprehension(it.source) {
		return nil
	}
	var first *holder
	finished := c.each(call.values[0], func(item operand) *Instr {
		first = &holder{shape: c.shapeOf(item)}
		c.put(first, item)
		return constant(false)
	})
	return c.found(c.not(finished), first, func() operand {
		if len(call.values) == 2 {
			return call.values[1]
		}
		c.generic(func(t *value.Thread, _ []any) any { return value.Tuple{}.Iter(t).Advance(t) })
		return nil
	})
}

func isListComprehension(source syntax.Node) bool {
	e, ok := source.(*syntax.Comprehension)
	return ok && e.Kind == syntax.ListKind
}

func sorted(c *compiler, call builtinCall) operand {
	key, reverse := call.keyword("key"), call.keyword("reverse")
	if reverse == nil {
		reverse = constant(false)
	}
	if call.count() != 1 || !call.only("key", "reverse") || !has(reverse, boolType) {
		return nil
	}
	keyed := key != nil && !isNone(key)
	if _, fixed := known(key); keyed && has(key, boxedType) && !fixed || !keyed && has(call.values[0], boxedType) {
		return nil // Such a key may be None.
	}
	all := c.collect(call.values[0], tupleKind)
	items := c.slice(all, itemType(all, intType))
	keys := items
	if keyed {
		keys = c.gather(false, func(body loopBody) {
			c.each(c.sequenceOf(tupleKind, items), func(item operand) *Instr { return body(c.applied(key, item)) })
		})
	}
	return c.sequenceOf(listKind, c.apply(primitive.Sorted(items.Type, keys.Type), items, keys, reverse.(*Instr)))
}

func counter(c *compiler, call builtinCall) operand {
	if !call.takes(1, 1) || !isIterator(call.values[0]) && !isSequence(call.values[0]) {
		return nil
	}
	counts := c.newTable(collections.CounterType, func() any { return &collections.Counter{Dict: &value.Dict{}} })
	return c.filled(counts, func(counts *Instr) {
		c.each(call.values[0], func(item operand) *Instr { return c.add(primitive.Tally(), counts, item) })
	})
}
