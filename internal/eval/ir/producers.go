package ir

import (
	"math"
	"slices"

	"marceau/internal/base/odometer"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// The expansions of the builtins that make an iterator. Each is fused with the loop that draws on it.
var (
	Enumerate  = producer(0, enumerate)
	Map        = producer(1, mapped)
	Filter     = producer(1, func(c *compiler, call builtinCall) eachFunc { return c.filtered(call, true) })
	TakeWhile  = producer(1, func(c *compiler, call builtinCall) eachFunc { return c.filtered(call, false) })
	Accumulate = producer(0, accumulate)
	Pairwise   = producer(0, pairwise)
	Count      = producer(-1, countUp)
	Zip        = producer(-1, zip)

	reversed = producer(-1, backwards)
)

type eachFunc = func(body loopBody) *Instr

// producer takes the position of the argument that is drawn on, if any. Start gives nil to decline.
func producer(drawn int, start func(c *compiler, call builtinCall) eachFunc) *Expansion {
	return &Expansion{lazy: true, draws: argument(drawn), expand: func(c *compiler, call builtinCall) operand {
		place := c.place
		each := start(c, call)
		if each == nil {
			return nil
		}
		return &iterator{source: place.Node, each: func(body loopBody) *Instr {
			c.place = place
			return each(body)
		}}
	}}
}

// counterFrom gives the start of a count, if it is an int that is too small to overflow in anyone's lifetime.
func (c *compiler) counterFrom(start operand) (*Instr, bool) {
	const safe = 1 << 62
	in, isInt := is(c.narrow(c.part(0), start), intType)
	if !isInt {
		return nil, false
	}
	small := c.order(syntax.Less, in, constant(safe))
	if small.Op != Const && c.speculates() {
		c.guard(small)
		return in, true
	}
	return in, small.IsConst(true)
}

// wrapping is + or * on ints that cannot overflow.
func (c *compiler) wrapping(op syntax.BinaryOp, x, y *Instr) *Instr {
	return c.apply(primitive.Modular(op), x, y, constant(0))
}

func enumerate(c *compiler, call builtinCall) eachFunc {
	var start operand = constant(0)
	if len(call.values) == 2 && call.count() > 0 && call.only("start") {
		start = call.values[1]
	} else if !call.takes(1, 1) {
		return nil
	}
	first, ok := c.counterFrom(start)
	if !ok {
		return nil
	}
	over := c.open(call.values[0])
	return func(body loopBody) *Instr {
		counter := c.newVar(first)
		return c.each(over, func(item operand) *Instr {
			position := c.load(counter)
			c.store(counter, c.wrapping(syntax.Add, position, constant(1)))
			return body(c.tupleOf(position, item))
		})
	}
}

func (c *compiler) applied(function operand, args ...operand) operand {
	defer c.at(c.part(1))()
	return c.narrow(c.place, c.invoke(function, positional(args...), false))
}

func mapped(c *compiler, call builtinCall) eachFunc {
	if !call.takes(2, 2) {
		return nil
	}
	over := c.open(call.values[1])
	return func(body loopBody) *Instr {
		return c.each(over, func(item operand) *Instr { return body(c.applied(call.values[0], item)) })
	}
}

// filtered is filter, if it skips the items that fail, or else takewhile.
func (c *compiler) filtered(call builtinCall, skips bool) eachFunc {
	if !call.takes(2, 2) {
		return nil
	}
	function := call.values[0]
	if _, fixed := known(function); has(function, boxedType) && !fixed {
		return nil // It may be None.
	}
	over := c.open(call.values[1])
	passes := func(item operand) *Instr {
		share(item)
		if skips && isNone(function) {
			return c.truth(item)
		}
		return c.truth(c.applied(function, item))
	}
	return func(body loopBody) *Instr {
		if skips {
			return c.each(over, func(item operand) *Instr {
				return c.when(passes(item), func() *Instr { return body(item) })
			})
		}
		return c.until(over, func(item operand, stop func() *Instr) *Instr {
			return c.choose(passes(item), func() operand { return body(item) },
				func() operand { return stop() }).(*Instr)
		})
	}
}

func accumulate(c *compiler, call builtinCall) eachFunc {
	if !call.takes(1, 1) {
		return nil
	}
	over := c.open(call.values[0])
	return func(body loopBody) *Instr {
		started := c.newVar(constant(false))
		return c.each(over, func(item operand) *Instr {
			item = c.narrow(c.part(0), item)
			share(item)
			total := c.newHolder(c.place, item)
			now := c.choose(c.load(started), func() operand { return c.binary(syntax.Add, c.get(total), item) },
				func() operand { return item })
			share(now)
			c.replace(c.place, total, now)
			c.store(started, constant(true))
			return body(now)
		})
	}
}

func pairwise(c *compiler, call builtinCall) eachFunc {
	if !call.takes(1, 1) {
		return nil
	}
	over := c.open(call.values[0])
	return func(body loopBody) *Instr {
		started := c.newVar(constant(false))
		return c.each(over, func(item operand) *Instr {
			item = c.narrow(c.part(0), item)
			share(item)
			previous := &holder{shape: c.shapeOf(item)}
			more := c.when(c.load(started), func() *Instr { return body(c.tupleOf(c.get(previous), item)) })
			c.put(previous, item)
			c.store(started, constant(true))
			return more
		})
	}
}

func countUp(c *compiler, call builtinCall) eachFunc {
	if !call.takes(0, 1) {
		return nil
	}
	first, ok := c.counterFrom(append(call.values, constant(0))[0])
	if !ok {
		return nil
	}
	return func(body loopBody) *Instr {
		return c.loop(&Instr{Op: ForRange, Args: []*Instr{first, constant(math.MaxInt), constant(1)}}, intType, body)
	}
}

// pool is something that has a length and items, neither of which can change.
type pool struct {
	length *Instr
	item   func(position *Instr) operand
}

// isPool says whether poolOf can take an operand without drawing on it.
func (c *compiler) isPool(x operand) bool {
	k, unbuilt := kindOf(x)
	return unbuilt && k <= listKind || has(x, strType) || has(x, boxedType) && c.speculates()
}

func (c *compiler) poolOf(x operand) pool {
	if r, ok := x.(*aggregate); ok && r.kind == rangeKind {
		bounds := r.bounds()
		return pool{c.rangeLength(r), func(i *Instr) operand {
			if !bounds[2].IsConst(1) {
				i = c.wrapping(syntax.Mul, i, bounds[2])
			}
			return c.wrapping(syntax.Add, bounds[0], i)
		}}
	}
	var items *Instr
	if boxed, ok := is(x, boxedType); ok && c.speculates() {
		items = c.apply(primitive.OpenItems(), boxed)
	} else {
		share(x)
		all := c.collect(x, tupleKind)
		items = c.slice(all, itemType(all, intType))
	}
	return pool{c.length(c.sequenceOf(tupleKind, items)), func(i *Instr) operand {
		item := c.itemOfSlice(tupleKind, items, i)
		item.Primitive.Safe = true
		return item
	}}
}

func (c *compiler) narrowAll(values []operand) []operand {
	narrowed := make([]operand, len(values))
	for i, x := range values {
		narrowed[i] = c.narrow(c.part(i), x)
	}
	return narrowed
}

func zip(c *compiler, call builtinCall) eachFunc {
	values := c.narrowAll(call.values)
	if !call.takes(1, mostPlaces) {
		return nil
	} else if slices.ContainsFunc(values, func(x operand) bool { return !c.isPool(x) }) {
		return c.inStep(values)
	}
	var pools []pool
	var shortest *Instr
	for i, x := range values {
		pools = append(pools, c.poolOf(x))
		if length := pools[i].length; i == 0 {
			shortest = length
		} else {
			shortest = c.either(c.order(syntax.Less, length, shortest), length, shortest).(*Instr)
		}
	}
	return func(body loopBody) *Instr {
		return c.count(shortest, func(i *Instr) *Instr {
			return body(c.picked(pools, slices.Repeat([]*Instr{i}, len(pools))))
		})
	}
}

// inStep is zip for any iterables. The first drives the loop.
func (c *compiler) inStep(sources []operand) eachFunc {
	first := c.open(sources[0])
	var others []*Instr
	for _, x := range sources[1:] {
		others = append(others, c.apply(primitive.Iterate(), c.box(x)))
	}
	return func(body loopBody) *Instr {
		var draw func(items []operand, stop func() *Instr) *Instr
		draw = func(items []operand, stop func() *Instr) *Instr {
			if len(items) == len(sources) {
				return body(c.tupleOf(items...))
			}
			item := c.apply(primitive.Next(), others[len(items)-1])
			return c.choose(c.apply(primitive.IsUnbound(), item), func() operand { return stop() },
				func() operand { return draw(append(items, item), stop) }).(*Instr)
		}
		return c.until(first, func(item operand, stop func() *Instr) *Instr { return draw([]operand{item}, stop) })
	}
}

// until is each for a step that may also end the items early, by giving what stop does.
func (c *compiler) until(over operand, step func(item operand, stop func() *Instr) *Instr) *Instr {
	ended := c.newVar(constant(false))
	finished := c.each(over, func(item operand) *Instr {
		return step(item, func() *Instr {
			c.store(ended, constant(true))
			return constant(false)
		})
	})
	return c.or(finished, func() *Instr { return c.load(ended) })
}

func (c *compiler) picked(pools []pool, positions []*Instr) operand {
	tuple := c.tupleOf()
	for i, from := range pools {
		tuple.items = append(tuple.items, from.item(positions[i]))
	}
	return tuple
}

func backwards(c *compiler, call builtinCall) eachFunc {
	values := c.narrowAll(call.values)
	if !call.takes(1, 1) || !c.isPool(values[0]) {
		return nil
	}
	from := c.poolOf(values[0])
	last := c.wrapping(syntax.Sub, from.length, constant(1))
	return func(body loopBody) *Instr {
		loop := &Instr{Op: ForRange, Args: []*Instr{last, constant(-1), constant(-1)}}
		return c.loop(loop, intType, func(i operand) *Instr { return body(from.item(i.(*Instr))) })
	}
}

// mostPlaces bounds the arrangements whose places each get a variable.
const mostPlaces = 32

// Arrangements is the expansion of product, permutations, or either kind of combinations.
func Arrangements(arrangement odometer.Kind) *Expansion {
	return producer(-1, func(c *compiler, call builtinCall) eachFunc {
		sources, repeat := call.values[:call.count()], call.keyword("repeat")
		switch {
		case arrangement != odometer.Product && call.takes(2, 2):
			sources, repeat = sources[:1], sources[1]
		case arrangement != odometer.Product || !call.only("repeat"):
			return nil
		case repeat == nil:
			repeat = constant(1)
		}
		n, fixed := knownInt(repeat)
		if !fixed || n < 1 || n > mostPlaces || len(sources) == 0 || n*len(sources) > mostPlaces {
			return nil
		}
		var pools []pool
		for _, x := range c.narrowAll(sources) {
			// The builtin copies each, and raises if a range is too long for that.
			if k, _ := kindOf(x); k == rangeKind {
				x = c.collect(x, tupleKind)
			}
			pools = append(pools, c.poolOf(x))
		}
		return func(body loopBody) *Instr { return c.arrange(arrangement, slices.Repeat(pools, n), body) }
	})
}

func (c *compiler) arrange(arrangement odometer.Kind, pools []pool, body loopBody) *Instr {
	loop := &Instr{Op: ForArrangement, Type: boolType, Arrangement: arrangement}
	for _, from := range pools {
		loop.Args, loop.Params = append(loop.Args, from.length), append(loop.Params, param(intType))
	}
	loop.Blocks = []*Block{c.newBlock(func() *Instr { return body(c.picked(pools, loop.Params)) })}
	return c.emit(loop)
}

// rangeLength is len(r), or the greatest int if that is less.
func (c *compiler) rangeLength(r *aggregate) *Instr {
	return c.apply(primitive.Of3(func(_ *primitive.Machine, start, stop, step int) int {
		return int(min(value.Range{Start: start, Stop: stop, Step: step}.Count(), math.MaxInt))
	}).Means(primitive.RangeLength), r.bounds()...)
}
