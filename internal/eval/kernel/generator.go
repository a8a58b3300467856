package kernel

import (
	"errors"
	"math/big"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/value"
)

var errEnough = &value.Interrupt{Cause: errors.New("no more items are wanted")}

// Generation runs a generator expression as a kernel. It leaves the generator
// itself alone: if it does not reach the end, the rest must come from the
// generator, after the items that were made.
type Generation struct {
	Plan *engine.Generator
	// Filter, unless nil, is the function of a select that the items go to as rows.
	// One that it is sure to reject is never boxed or yielded.
	Filter *engine.Function
	// Made counts the items so far, those rejected included.
	Made int
	// Iterations counts the finished turns of the first loop, which made MadeInTurns items.
	Iterations, MadeInIterations int

	program[func() bool]
	// redone counts the items of the current attempt, which passes over those made before.
	redone, redoneTurns int
	filtering           bool
}

// Run gives yield each item until it says no, and says whether it reached the end.
func (g *Generation) Run(t *value.Thread, yield func(item any) bool) (finished bool) {
	g.build = func(c *compiler) func() bool { return g.compileLoops(c, yield) }
	for retry := true; retry; {
		if g.redone, g.redoneTurns, retry = 0, 0, g.ready(); retry {
			finished, retry = g.attempt(t, func() { g.entry() })
		}
		if g.filtering && !retry && t.Interrupted() == nil {
			// The select can report its own failure.
			g.Filter, g.refusal, g.lessons.fresh, retry = nil, "", true, true
		}
		g.filtering = false
	}
	g.calls, g.failures = g.Made, 0
	return finished
}

func (g *Generation) compileLoops(c *compiler, yield func(item any) bool) func() bool {
	first := func(body loopBody) func() bool {
		return c.iterateValue(g.Plan.Over, func(item node) func() bool {
			step := body(item)
			return func() bool {
				if g.redone >= g.Made {
					g.Iterations, g.MadeInIterations = g.redoneTurns, g.Made
				}
				g.redoneTurns++
				return step()
			}
		})
	}
	return c.loops(g.Plan.Syntax, rootScope(g.Plan.Cells, g.Plan.Globals), first, func(s *scope) func() bool {
		item, setup := c.settle(c.typed(g.Plan.Syntax.Value, s))
		passes, box := g.compileFilter(c, item).operand, item.box()
		plain := isPlain(item).operand
		// Later loops and captured variables can put one new object in several items.
		shares := len(g.Plan.Syntax.Loops) > 1 || c.mirrors > 0
		return then(setup, func() bool {
			if g.redone++; g.redone <= g.Made {
				return true
			}
			plainItem := plain.get()
			if shares && !plainItem {
				giveUp() // Whatever took over part of the way would make another such object.
			}
			g.filtering = true
			wanted := !plainItem || passes.get() // The filter could use up an iterator.
			g.filtering = false
			if g.Made++; wanted && !yield(box()) {
				panic(errEnough)
			}
			return true
		})
	})
}

// isPlain tests that a stable node holds no object that a kernel might have made
// and that can change. A list that is not boxed is made afresh for each item.
func isPlain(n node) *of[bool] {
	if _, constant := known(n); constant {
		return fixed(true)
	}
	switch n := n.(type) {
	case *closure:
		return fixed(false)
	case *of[any]:
		return computed(func() bool { return isImmutable(n.get(), plainDepth) })
	case *of[[]any]:
		return computed(func() bool { return allImmutable(n.get(), plainDepth) })
	case *group:
		all := fixed(true)
		for _, item := range n.items {
			all = connect(true, all, isPlain(item))
		}
		return all
	}
	return fixed(true)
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
	return len(items) <= plainLength && !slices.ContainsFunc(items, func(item any) bool { return !isImmutable(item, depth) })
}

func (g *Generation) compileFilter(c *compiler, item node) *of[bool] {
	row := item
	if isScalar(item) {
		row = c.groupOf(tupleForm, item)
	}
	fields, ok := asSequence(row)
	if g.Filter == nil || !ok || fields.class != nil {
		return fixed(true)
	}
	g.filtering = true
	passes := truth(c.enter(g.Filter, fields))
	g.filtering = false
	return passes
}

// iterateValue loops over a value. If that is an iterator it must be untouched,
// and it stays so.
func (c *compiler) iterateValue(v any, body loopBody) func() bool {
	it, _ := v.(*value.Iterator)
	if it == nil {
		return c.iterateNode(constantOf(v), body)
	}
	plan, ok := it.Plan.(*value.Arrangements)
	if !ok || len(plan.Pools) > mostPlaces {
		refuse("it draws on another iterator")
	}
	pools := make([]sequence, len(plan.Pools))
	for i, pool := range plan.Pools {
		pools[i] = c.indexable(nil, constantOf(pool))
	}
	return c.arrange(plan.Odometer.Kind(), pools, body)
}
