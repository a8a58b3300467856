package kernel

import (
	"errors"

	"marceau/internal/engine"
	"marceau/internal/value"
)

var errEnough = &value.Interrupt{Cause: errors.New("no more items are wanted")}

// Generate runs a generator expression as a kernel, giving yield each item until
// it says no. It leaves the generator itself alone. If it does not reach the end,
// the rest must come from the generator, after the items that were yielded.
func Generate(t *value.Thread, plan *engine.Generator, yield func(item any) bool) (finished bool, report engine.KernelReport) {
	made, yielded := 0, 0
	var p program[func() bool]
	p.build = func(c *compiler) func() bool {
		first := func(body loopBody) func() bool { return c.iterateValue(plan.Over, body) }
		return c.loops(plan.Syntax, rootScope(plan.Cells, plan.Globals), first, func(s *scope) func() bool {
			item := c.expr(plan.Syntax.Value, s).box()
			return func() bool {
				v := item()
				// After a lesson the generator starts again, and passes over what it has yielded.
				if made++; made > yielded {
					yielded++
					if !yield(v) {
						panic(errEnough)
					}
				}
				return true
			}
		})
	}
	for retry := p.ready(); retry; {
		made = 0
		finished, retry = p.attempt(t, func() { p.entry() })
	}
	return finished, engine.KernelReport{Calls: yielded, Refusal: p.refusal}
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
