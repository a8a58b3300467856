package kernel

import (
	"errors"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

var errEnough = &value.Interrupt{Cause: errors.New("no more items are wanted")}

// Generation runs generator expressions, one after another, as speculative code. It leaves each generator itself
// alone: if it does not reach the end, the rest must come from the generator, after the items that were made.
type Generation struct {
	// Filter, unless nil, is the function of a select that the items go to as rows.
	// One that it is sure to reject is never boxed or yielded.
	Filter *engine.Function
	Progress

	yield  func(item any) bool
	report engine.KernelReport
	// units has the code for the texts that have come before.
	units map[generatorKind]*generatorUnit
}

// Progress is how far the latest run has got.
type Progress struct {
	// Made counts the items so far, those rejected included.
	Made int
	// Iterations counts the finished iterations of the first loop, which made MadeInIterations items.
	Iterations, MadeInIterations int

	// redone counts the items of the current attempt, which passes over those made before.
	redone, redoneIterations int
	filtering                bool
}

type generatorKind struct {
	text *syntax.Comprehension
	over ir.Over
}

type generatorUnit struct {
	unit
	over   ir.Over
	filter *engine.Function
}

// Report says how the runs have fared.
func (g *Generation) Report() engine.KernelReport {
	return engine.KernelReport{Calls: g.report.Calls, Versions: g.report.Versions}
}

// Reuses says whether a generator needs no code of its own.
func (g *Generation) Reuses(plan *engine.Generator) bool {
	return g.units[generatorKind{plan.Syntax, overOf(plan)}] != nil
}

func overOf(plan *engine.Generator) ir.Over {
	switch plan.Over.(type) {
	case value.Range:
		return ir.OverRange
	case *value.Iterator:
		return ir.OverConstant
	}
	return ir.OverValue
}

// unitFor gives the first generator of a text one of its own, in which everything is a constant.
func (g *Generation) unitFor(plan *engine.Generator) *generatorUnit {
	kind := generatorKind{plan.Syntax, overOf(plan)}
	if u := g.units[kind]; u != nil {
		return u
	}
	if kind.over != ir.OverConstant {
		if g.units == nil {
			g.units = map[generatorKind]*generatorUnit{}
		}
		g.units[kind] = &generatorUnit{over: kind.over, filter: g.Filter}
	}
	return &generatorUnit{filter: g.Filter}
}

// Run gives yield each item until it says no, and says whether it reached the end.
func (g *Generation) Run(t *value.Thread, plan *engine.Generator, yield func(item any) bool) (finished bool) {
	u := g.unitFor(plan)
	g.Progress, g.yield = Progress{}, yield
	defer func() { g.report.Calls += g.Made }()
	c := &client{
		env: func() ir.Environment { return ir.Environment{Cells: plan.Cells, Globals: plan.Globals} },
		compile: func(feedback *ir.Feedback) (*ir.Program, *ir.Refusal) {
			return ir.CompileGenerator(plan, u.over, u.filter, g.hooks(), feedback)
		},
		report: &g.report,
	}
	for {
		g.redone, g.redoneIterations, g.filtering = 0, 0, false
		in := u.take(c)
		var err error
		outdated := false
		if in != nil {
			in.setOver(plan.Over)
			err = in.speculate(t, func() { in.body.(primitive.Operand[bool]).Get() })
			outdated = u.put(in)
		}
		switch {
		case in != nil && err == nil:
			return true
		case errors.Is(err, errEnough.Cause) || t.Interrupted() != nil:
			return false
		case outdated:
		case u.filter != nil && (in == nil || g.filtering):
			// The select can report its own failure.
			u.filter, u.current, u.refusal = nil, nil, nil
		default:
			return false
		}
	}
}

func (in *instance) setOver(over any) {
	in.ResetArenas()
	args := []any{over}
	if r, ok := over.(value.Range); ok {
		args = []any{r.Start, r.Stop, r.Step}
	}
	for i, param := range in.params {
		set(param, args[i])
	}
}

func (g *Generation) hooks() ir.GeneratorHooks {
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
			if !g.yield(m.Box(item)) {
				panic(errEnough)
			}
			return true
		}),
	}
}

func hook(f func() bool) *primitive.Primitive {
	return primitive.Custom(func(*primitive.Call) func() bool { return f })
}
