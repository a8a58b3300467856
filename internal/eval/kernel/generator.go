package kernel

import (
	"errors"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

var errEnough = &value.Interrupt{Cause: errors.New("no more items are wanted")}

// Generation runs a generator expression as speculative code. It leaves the generator itself
// alone: if it does not reach the end, the rest must come from the generator, after the items that were made.
type Generation struct {
	Plan *engine.Generator
	// Filter, unless nil, is the function of a select that the items go to as rows.
	// One that it is sure to reject is never boxed or yielded.
	Filter *engine.Function
	// Made counts the items so far, those rejected included.
	Made int
	// Iterations counts the finished iterations of the first loop, which made MadeInIterations items.
	Iterations, MadeInIterations int

	report engine.KernelReport
	// redone counts the items of the current attempt, which passes over those made before.
	redone, redoneIterations int
	filtering                bool
}

// Report says how the run has fared.
func (g *Generation) Report() engine.KernelReport {
	return engine.KernelReport{Calls: g.Made, Versions: g.report.Versions}
}

// Run gives yield each item until it says no, and says whether it reached the end.
func (g *Generation) Run(t *value.Thread, yield func(item any) bool) (finished bool) {
	u, hooks := &unit{}, g.hooks(yield)
	c := &client{
		env: func() ir.Environment { return ir.Environment{Cells: g.Plan.Cells, Globals: g.Plan.Globals} }, report: &g.report,
		compile: func(feedback *ir.Feedback) (*ir.Program, *ir.Refusal) {
			return ir.CompileGenerator(g.Plan, g.Filter, hooks, feedback)
		},
	}
	for {
		g.redone, g.redoneIterations, g.filtering = 0, 0, false
		in := u.take(c)
		var err error
		if in != nil {
			err = in.speculate(t, func() { in.body.(primitive.Operand[bool]).Get() })
		}
		switch {
		case in != nil && err == nil:
			return true
		case errors.Is(err, errEnough.Cause) || t.Interrupted() != nil:
			return false
		case in != nil && u.put(in):
		case g.Filter != nil && (in == nil || g.filtering):
			// The select can report its own failure.
			g.Filter, u.current, u.refusal = nil, nil, nil
		default:
			return false
		}
	}
}

func (g *Generation) hooks(yield func(item any) bool) ir.GeneratorHooks {
	return ir.GeneratorHooks{
		Iteration: hook(func() bool {
			if g.redone >= g.Made {
				g.Iterations, g.MadeInIterations = g.redoneIterations, g.Made
			}
			g.redoneIterations++
			return true
		}),
		Begin: hook(func() bool {
			g.redone++
			g.filtering = g.redone > g.Made
			return g.filtering
		}),
		Reject: hook(func() bool {
			g.filtering = false
			g.Made++
			return true
		}),
		Yield: primitive.Of1(func(m *primitive.Machine, item primitive.Value) bool {
			g.filtering = false
			g.Made++
			m.Thread().SetDepth(m.Base) // The stages that follow are not inside the generator.
			if !yield(m.Box(item)) {
				panic(errEnough)
			}
			return true
		}),
	}
}

func hook(f func() bool) *primitive.Primitive {
	return primitive.Custom(func(*primitive.Call) func() bool { return f })
}
