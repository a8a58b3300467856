package engine

import (
	"errors"

	"github.com/expr-lang/expr/vm"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// A generator keeps a machine of its own, whose variables outlast a run. Each
// item is one run of the program, which ends with the item on the stack. The
// next run begins by jumping to just after that point.

// GeneratorType is the type of a generator expression.
var GeneratorType = value.NewType("generator", nil)

// The first variables of a generator.
const (
	iteratorSlot = iota
	startedSlot
	generatorSlots
)

// exhausted is the result of the run that finds no more items.
type exhausted struct{}

// Generator is the value.Plan of a generator expression.
type Generator struct {
	Syntax *syntax.Comprehension
	// Over is the value of the first loop's iterable.
	Over    any
	Cells   []*Cell
	Globals *Globals

	machine *machine
}

// Skip passes over some iterations, fewer than there are, of the first loop of a
// generator that has not started.
func (g *Generator) Skip(t *value.Thread, iterations int) {
	first := &g.machine.vm.Variables[iteratorSlot]
	if rest, ok := g.Over.(value.Range); ok {
		rest.Start += iterations * rest.Step
		*first = value.Iter(t, rest)
		return
	}
	for range iterations {
		t.Poll()
		(*first).(*value.Iterator).Next(t)
	}
}

// IsPlan implements value.Plan.
func (*Generator) IsPlan() {}

func compileGenerator(e *syntax.Comprehension) *code {
	c := &compiler{free: syntax.InnerFreeNames(e), generator: true}
	c.at, c.slots = e.Span, generatorSlots
	c.load(startedSlot)
	resume := c.branch(true)
	c.push(true)
	c.store(startedSlot)
	c.declareTargets(e)
	var yield label
	c.loops(e.Loops, iteratorSlot, func() {
		c.expression(e.Value)
		yield = c.jump(vm.OpJump)
		c.landBranch(resume)
	})
	c.push(exhausted{})
	c.land(yield)
	return c.finish(e.Source)
}

func (c *compiler) makeGenerator(e *syntax.Comprehension) {
	c.expression(e.Loops[0].Over)
	inner := compileGenerator(e)
	cells := c.pushCells(inner)
	c.apply(1+len(inner.free), func(m *machine, operands []any) any {
		return startGenerator(m, inner,
			&Generator{Syntax: e, Over: operands[0], Cells: cells(operands), Globals: m.globals})
	})
}

func startGenerator(creator *machine, compiled *code, plan *Generator) *value.Iterator {
	first := value.Iter(creator.thread, plan.Over)
	m := takeMachine(compiled, plan.Cells, creator.globals)
	m.vm.Variables[iteratorSlot], plan.machine = first, m
	running := false
	it := value.NewIterator(creator.thread, GeneratorType, func(t *value.Thread) (item any, ok bool) {
		if running {
			panic(value.ValueError.New("generator already executing"))
		}
		if m == nil {
			return nil, false
		}
		// An exception leaves m nil, which ends the generator.
		active := m
		m, running = nil, true
		raised := t.Try(func() { item = active.run(t) })
		running = false
		if raised != nil {
			panic(OutOfGenerator(raised))
		}
		if _, done := item.(exhausted); done {
			active.release()
			return nil, false
		}
		m = active
		return item, true
	})
	it.Plan = plan
	return it
}

// OutOfGenerator keeps a StopIteration from passing for the generator's own end.
func OutOfGenerator(err error) error {
	if raised, ok := errors.AsType[*value.Exception](err); ok && raised.Class == value.StopIteration {
		return value.RuntimeError.New("generator raised StopIteration")
	}
	return err
}
