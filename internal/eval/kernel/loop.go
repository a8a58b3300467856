package kernel

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// loopBody compiles what is done with each item, which is stable. It is called
// once. The code that it gives says whether the loop should go on.
type loopBody func(item node) func() bool

// then puts code, which may be nil, before a step of a loop.
func then(setup func(), step func() bool) func() bool {
	if setup == nil {
		return step
	}
	return func() bool { setup(); return step() }
}

// feed gives a loop's body an item that need not be stable.
func (c *compiler) feed(body loopBody, item node) func() bool {
	if _, isGroup := item.(*group); !isGroup && item.discard() != nil {
		variable := item.newVariable(c)
		return variable.assignThen(item, body(variable))
	}
	stable, setup := c.settle(item)
	return then(setup, body(stable))
}

// iterate compiles a loop over an expression, building no collection if it can
// help it. The code that it gives says whether the loop ran to its end.
func (c *compiler) iterate(e syntax.Expr, s *scope, body loopBody) func() bool {
	// Tier 1 would draw on an iterator, which would resume a generator.
	defer c.deeper(1)()
	switch e := e.(type) {
	case *syntax.Comprehension:
		if e.Kind == syntax.GeneratorKind {
			return c.loops(e, s, nil, func(s *scope) func() bool { return c.feed(body, c.typed(e.Value, s)) })
		}
		if e.Kind == syntax.ListKind && len(syntax.WalrusNames(e)) == 0 && !c.lessons.general[e] {
			return c.iterateList(e, s, body)
		}
	case *syntax.Call:
		if fused := c.producer(e, s, body); fused != nil {
			return fused
		}
	}
	return c.iterateNode(c.typed(e, s), body)
}

// iterateList loops over a list comprehension without building the list. Python
// would build all of it, so the items after a stop are still computed.
func (c *compiler) iterateList(e *syntax.Comprehension, s *scope, body loopBody) func() bool {
	wanted, mirrors := newCell[bool](c), c.mirrors
	run := c.loops(e, s, nil, func(s *scope) func() bool {
		item, setup := c.settle(c.typed(e.Value, s))
		step := body(item)
		// A function made in the list must see its loop's last value, not the current one.
		if c.mirrors > mirrors || holdsClosure(item) {
			c.lessons.generalise(e)
		}
		compute := always(setup)
		return func() bool {
			compute()
			*wanted = *wanted && step()
			return true
		}
	})
	return func() bool {
		*wanted = true
		run()
		return *wanted
	}
}

func (c *compiler) iterateNode(n node, body loopBody) func() bool {
	if g, ok := n.(*group); ok && g.form == rangeForm {
		return c.iterateRange(g, body)
	}
	if text, ok := n.(*of[string]); ok {
		return c.iterateText(text.operand, body)
	}
	if v, ok := known(n); ok {
		if tuple, ok := v.(value.Tuple); ok && len(tuple) <= longestWrittenOut {
			n = constantGroup(tuple)
		}
	}
	if all, ok := c.uniform(n, nil); ok {
		return all.each(c, body)
	}
	r, eval, at := c.run, n.box(), newCell[any](c)
	step := body(reading(at))
	return func() bool {
		for *at = range value.Each(r.thread, eval()) {
			if r.spend(1); !step() {
				return false
			}
		}
		return true
	}
}

func (c *compiler) iterateRange(g *group, body loopBody) func() bool {
	r, bounds, at := c.run, g.bounds(), newCell[int](c)
	step := body(reading(at))
	return func() bool {
		counted := bounds()
		next := counted.Start
		for left := counted.Count(); left > 0; {
			burst := min(left, pollEvery)
			left -= burst
			for ; burst > 0; burst-- {
				r.fuel--
				if *at = next; !step() {
					r.spend(0)
					return false
				}
				next += counted.Step
			}
			r.spend(0)
		}
		return true
	}
}

func (c *compiler) iterateText(x operand[string], body loopBody) func() bool {
	r, at := c.run, newCell[string](c)
	step := body(reading(at))
	return func() bool {
		for s := x.get(); s != ""; {
			r.spend(1)
			size := charSize(s)
			if *at, s = s[:size], s[size:]; !step() {
				return false
			}
		}
		return true
	}
}

// loops compiles the loops of a comprehension around some code. First, if it is
// not nil, loops over the first iterable in place of its expression.
func (c *compiler) loops(e *syntax.Comprehension, outer *scope, first func(loopBody) func() bool,
	inside func(*scope) func() bool,
) func() bool {
	return c.outerLoops(e, outer, len(e.Loops), first, inside)
}

// outerLoops is loops for only the first few of them.
func (c *compiler) outerLoops(e *syntax.Comprehension, outer *scope, count int, first func(loopBody) func() bool,
	inside func(*scope) func() bool,
) func() bool {
	s := declareTargets(e, outer)
	var from func(i int) func() bool
	from = func(i int) func() bool {
		if i == count {
			return inside(s)
		}
		body := func(item node) func() bool {
			return c.loopStep(e.Loops[i], s, item, func() func() bool { return from(i + 1) })
		}
		switch {
		case i > 0:
			return c.iterate(e.Loops[i].Over, s, body)
		case first != nil:
			return first(body)
		}
		return c.iterate(e.Loops[0].Over, outer, body)
	}
	run := from(0)
	for variable := s; variable != outer; variable = variable.outer {
		if mirror, name := variable.mirror, variable.name; mirror != nil {
			run = then(func() { *mirror = engine.NewCell(name, nil) }, run)
		}
	}
	return run
}

func declareTargets(e *syntax.Comprehension, s *scope) *scope {
	var declared []string
	for _, loop := range e.Loops {
		for _, name := range syntax.TargetNames(loop.Target) {
			if !slices.Contains(declared, name) {
				declared, s = append(declared, name), s.with(name, loopTarget)
			} else if slices.ContainsFunc(syntax.Children(e)[1:], func(part syntax.Expr) bool {
				return slices.Contains(syntax.FreeNames(part), name)
			}) {
				refuse("two of its loops share the variable %s", name)
			}
		}
	}
	return s
}

// loopStep compiles one turn of a loop: its target, its tests, and then the rest.
func (c *compiler) loopStep(loop syntax.Loop, s *scope, item node, rest func() func() bool) func() bool {
	setup := c.unpack(loop.Target, s, item)
	passes := fixed(true)
	for _, test := range loop.Tests {
		passes = connect(true, passes, c.test(test, s))
	}
	step := rest()
	if inner, test := step, passes.eval; len(loop.Tests) > 0 {
		step = func() bool { return !test() || inner() }
	}
	for _, name := range syntax.TargetNames(loop.Target) {
		if variable := s.find(name); variable.mirror != nil {
			mirror, eval := variable.mirror, variable.value.box()
			setup = inOrder(setup, func() { (*mirror).Fill(eval()) })
		}
	}
	return then(setup, step)
}

// unpack binds a loop's target.
func (c *compiler) unpack(target syntax.Expr, s *scope, item node) (setup func()) {
	switch target := target.(type) {
	case *syntax.Name:
		return c.bind(s.find(target.ID), item)
	case *syntax.Starred:
		return c.unpack(target.X, s, item)
	}
	targets := target.(*syntax.Display).Items
	parts := c.parts(item, len(targets), slices.IndexFunc(targets, isStarred))
	setups := []func(){parts.setup}
	for i, part := range parts.items {
		setups = append(setups, c.unpack(targets[i], s, part))
	}
	return inOrder(setups...)
}

// parts takes a value apart into n items, as value.Unpack does.
func (c *compiler) parts(whole node, n, star int) *group {
	if g, ok := asSequence(whole); ok && len(g.items) == n && star < 0 {
		return g
	}
	all, ok := asItems(whole)
	if !ok || star >= 0 {
		r, eval := c.run, whole.box()
		all = items[any]{computed(func() []any { return value.Unpack(r.thread, eval(), n, star) })}
	}
	all, setup := c.settleItems(all)
	return c.groupOf(tupleForm, leading(all, n)...).after(inOrder(setup, wantLength(all, n, n))).(*group)
}

func leading(all sequence, n int) []node {
	nodes := make([]node, n)
	for i := range nodes {
		nodes[i] = all.item(fixed(i).operand)
	}
	return nodes
}

// wantLength gives code that gives up unless a stable sequence has a length in some range.
func wantLength(all sequence, least, most int) func() {
	length := all.length().eval
	return func() {
		if n := length(); n < least || n > most {
			giveUp()
		}
	}
}

func (c *compiler) comprehension(e *syntax.Comprehension, s *scope) node {
	switch e.Kind {
	case syntax.ListKind:
		return c.gather(true, func(body loopBody) func() bool {
			return c.loops(e, s, nil, func(s *scope) func() bool { return c.feed(body, c.typed(e.Value, s)) })
		})
	case syntax.SetKind:
		return c.fill(e, s, func() any { return &value.Set{} }, func(into, _, item any) { into.(*value.Set).Add(item) })
	case syntax.DictKind:
		return c.fill(e, s, func() any { return &value.Dict{} }, func(into, key, item any) { into.(*value.Dict).Set(key, item) })
	default:
		return c.fragment(e, s)
	}
}

// fill compiles a set or a dict comprehension.
func (c *compiler) fill(e *syntax.Comprehension, s *scope, empty func() any, add func(into, key, item any)) node {
	into := newCell[any](c)
	run := c.loops(e, s, nil, func(s *scope) func() bool {
		key := constantOf(nil).box()
		if e.Key != nil {
			key = c.expr(e.Key, s).box()
		}
		item := c.expr(e.Value, s).box()
		return func() bool { add(*into, key(), item()); return true }
	})
	return computed(func() any {
		*into = empty()
		run()
		return *into
	})
}

// collect is list(e) or tuple(e).
func (c *compiler) collect(e syntax.Expr, s *scope, list bool) node {
	if name, ok := e.(*syntax.Name); ok {
		if all, ok := asItems(c.name(name.ID, s)); ok {
			return all.as(list)
		}
	}
	if call, ok := e.(*syntax.Call); ok && c.calledBuiltin(call, s) == "range" {
		if g, ok := c.expr(e, s).(*group); ok {
			return c.writeOut(g.bounds()).as(list)
		}
	}
	return c.gather(list, func(body loopBody) func() bool { return c.iterate(e, s, body) })
}

// gather makes a sequence of the items of a loop.
func (c *compiler) gather(list bool, loop func(loopBody) func() bool) node {
	var finish func(run func() bool) node
	run := loop(func(item node) (step func() bool) {
		switch item := item.(type) {
		case *of[int]:
			step, finish = gatherer(c, item, list)
		case *of[float64]:
			step, finish = gatherer(c, item, list)
		case *of[string]:
			step, finish = gatherer(c, item, list)
		default:
			step, finish = gatherer(c, boxed(item), list)
		}
		return step
	})
	return finish(run)
}

func gatherer[T any](c *compiler, item *of[T], list bool) (step func() bool, finish func(run func() bool) node) {
	memory, x := arenaOf[T](c), item.operand
	return func() bool { memory.push(x.get()); return true }, func(run func() bool) node {
		return computed(func() []T {
			start := len(memory.pending)
			run()
			return memory.finish(start)
		}).asList(list)
	}
}
