package ir

import (
	"math/big"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// GeneratorHooks are the primitives through which a compiled generator tells how far it has got.
// Each gives a bool.
type GeneratorHooks struct {
	// Iteration starts an iteration of the first loop.
	Iteration *primitive.Primitive
	// Begin starts on an item, and says whether it is still to be made.
	Begin *primitive.Primitive
	// Yield takes the item, and Reject stands in for it if the filter does not pass the item.
	Yield, Reject *primitive.Primitive
}

// Over says how a compiled generator gets what its first loop goes through.
type Over uint8

// The ways. The last two serve every generator of the same text that has such a thing.
const (
	OverConstant Over = iota
	OverRange         // The program has a Param for the start, the stop and the step.
	OverValue         // It has a Param for a value that is no iterator.
)

// CompileGenerator compiles a generator that has not started. Filter, unless nil, is the function
// of a select that its items go to as rows.
func CompileGenerator(g *engine.Generator, over Over, filter *engine.Function, hooks GeneratorHooks,
	feedback *Feedback) (*Program, *Refusal) {
	options := Options{Environment: Environment{Cells: g.Cells, Globals: g.Globals}, Feedback: feedback}
	return compile(options, func(c *compiler) *Instr {
		defer c.blame(g.Syntax)()
		root := c.ownScope(g.Syntax)
		c.scope = root
		c.deeper()
		first := &iterator{each: func(body loopBody) *Instr {
			return c.eachOf(g.Over, over, func(item operand) *Instr {
				c.apply(hooks.Iteration)
				return body(item)
			})
		}}
		return c.loops(g.Syntax, first, func() *Instr {
			item := c.typed(g.Syntax.Value)
			share(item)
			plain := c.isPlain(item)
			// Later loops and captured variables can put one new object in several items, and
			// whatever took over part of the way would make another such object.
			if len(g.Syntax.Loops) > 1 || c.scope.hasCell(root) {
				c.guard(plain)
			}
			return c.when(c.apply(hooks.Begin), func() *Instr {
				// The filter could use up an iterator.
				wanted := c.when(plain, func() *Instr { return c.passes(filter, item) })
				return c.choose(wanted, func() operand { return c.apply(hooks.Yield, c.box(item)) },
					func() operand { return c.apply(hooks.Reject) }).(*Instr)
			})
		})
	})
}

// eachOf loops over a value. If that is an iterator it must be untouched, and it stays so.
func (c *compiler) eachOf(v any, over Over, body loopBody) *Instr {
	it, isIterator := v.(*value.Iterator)
	switch {
	case over == OverRange:
		bounds := []operand{c.newParam(intType), c.newParam(intType), c.newParam(intType)}
		return c.each(c.aggregateOf(layout{kind: rangeKind}, bounds...), body)
	case over == OverValue:
		return c.each(c.open(c.newParam(boxedType)), body)
	case !isIterator:
		return c.each(c.open(constantOperand(v)), body)
	}
	plan, ok := it.Plan.(*value.Arrangements)
	if !ok || len(plan.Pools) > mostPlaces {
		refuse("it draws on another iterator")
	}
	pools := make([]pool, len(plan.Pools))
	for i, items := range plan.Pools {
		pools[i] = c.poolOf(constantOperand(items))
	}
	return c.arrange(plan.Odometer.Kind(), pools, body)
}

func (c *compiler) passes(filter *engine.Function, item operand) *Instr {
	if in, ok := item.(*Instr); ok && in.Type.IsScalar() {
		item = c.tupleOf(item)
	}
	if fields, ok := asItems(item); filter == nil || !ok || fields.class != nil {
		return constant(true)
	}
	return c.selects(filter, scopeOf(filter), item)
}

// isPlain tests that an operand holds no object that the program might have made, and that can change.
func (c *compiler) isPlain(x operand) *Instr {
	switch x := x.(type) {
	case *Instr:
		if x.Op == Const || x.Type != boxedType {
			return constant(true)
		}
	case *sequence:
		if x.kind == listKind && x.home != c.block {
			return constant(false)
		} else if x.items.Type != primitive.Items {
			return constant(true)
		}
		return c.apply(primitive.Plain(func(items []any) bool { return allImmutable(items, plainDepth) }), x.items)
	case *aggregate:
		// One that is made for this very item is made afresh for each.
		all := constant(!x.kind.isMutable() || x.home == c.block)
		for _, item := range x.items {
			all = c.and(all, func() *Instr { return c.isPlain(item) })
		}
		return all
	}
	return c.apply(primitive.Of1(func(m *primitive.Machine, v primitive.Value) bool {
		return v.Type() != boxedType || isImmutable(v.Object(), plainDepth)
	}), c.box(x))
}

// Tuples that are deeper or longer than this would take too long to look through.
const plainDepth, plainLength = 2, 64

func isImmutable(v any, depth int) bool {
	switch v.(type) {
	case nil, bool, int, *big.Int, float64, string, value.Bytes, value.Range:
		return true
	}
	items, isTuple := value.AsTuple(v)
	return isTuple && depth > 0 && allImmutable(items, depth-1)
}

func allImmutable(items []any, depth int) bool {
	isMutable := func(item any) bool { return !isImmutable(item, depth) }
	return len(items) <= plainLength && !slices.ContainsFunc(items, isMutable)
}
