package kernel

import (
	"marceau/internal/eval/vector"
	"marceau/internal/syntax"
)

// sumByColumns compiles the sum of a comprehension whose last loop is straight-line
// arithmetic over a range, or gives nil.
func (c *compiler) sumByColumns(over syntax.Expr, outer *scope) node {
	e, ok := over.(*syntax.Comprehension)
	if !ok || e.Kind != syntax.GeneratorKind && e.Kind != syntax.ListKind {
		return nil
	}
	last := e.Loops[len(e.Loops)-1]
	call, ok := last.Over.(*syntax.Call)
	site := last.Target
	if !ok || c.lessons.general[site] || c.calledBuiltin(call, outer) != "range" {
		return nil
	}
	defer c.deeper(1 + vector.MaxDepth)()
	var sum *vector.Sum
	total, other := newCell[vector.Total](c), c.escape(site)
	run := c.outerLoops(e, outer, len(e.Loops)-1, nil, func(s *scope) func() bool {
		if len(e.Loops) == 1 {
			s = outer
		}
		turns, isRange := c.expr(call, s).(*group)
		if sum = vector.CompileSum(e.Value, last, c.outerOf(s)); sum == nil || !isRange || turns.form != rangeForm {
			other()
		}
		for _, cell := range sum.Cells {
			c.constantCell(cell)
		}
		bounds, spend := turns.bounds(), c.run.spend
		return func() bool {
			if !sum.Add(total, bounds(), spend) {
				other()
			}
			return true
		}
	})
	if !sum.IsFloat() {
		return computed(func() int { *total = vector.Total{}; run(); return total.Int })
	}
	return computed(func() float64 {
		*total = vector.Total{}
		if run(); total.Items == 0 { // The sum of nothing is an int.
			other()
		}
		return total.Float
	})
}

func (c *compiler) outerOf(s *scope) func(name string) (vector.Outer, bool) {
	return func(name string) (vector.Outer, bool) {
		n := c.name(name, s)
		if v, ok := known(n); ok {
			return vector.Outer{Constant: v}, true
		}
		switch n := n.(type) {
		case *of[int]:
			return vector.Outer{Int: n.at}, n.at != nil
		case *of[float64]:
			return vector.Outer{Float: n.at}, n.at != nil
		}
		return vector.Outer{}, false
	}
}
