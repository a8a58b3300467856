package kernel

import (
	"sync"

	"marceau/internal/base/odometer"
	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/eval/vector"
	"marceau/internal/value"
)

// loop gives code that says whether a loop ran to its end.
func (l *lowering) loop(in *ir.Instr) func() bool {
	args, params := l.operands(in.Args), l.operands(in.Params)
	step := l.block(in.Blocks[0]).(primitive.Operand[bool]).Eval
	if in.Op == ir.ForRange {
		return l.forRange(in, args, place[int](params[0]), step)
	} else if in.Op == ir.ForArrangement {
		return forArrangement(l.machine, in.Arrangement, args, params, step)
	}
	switch over := args[0].(type) {
	case primitive.Operand[[]int]:
		return forSlice(l.machine, over, place[int](params[0]), step)
	case primitive.Operand[[]float64]:
		return forSlice(l.machine, over, place[float64](params[0]), step)
	case primitive.Operand[[]string]:
		return forSlice(l.machine, over, place[string](params[0]), step)
	case primitive.Operand[string]:
		return forText(l.machine, over, place[string](params[0]), step)
	}
	loop := &valueLoop{l.machine, in.Site, place[primitive.Value](params[0]), step}
	if items, ok := args[0].(primitive.Operand[[]any]); ok {
		return func() bool { return loop.overItems(items.Get()) }
	}
	over := args[0].(primitive.Operand[primitive.Value])
	return func() bool { return loop.over(over.Get().Object()) }
}

// fewIterations is how many are quicker one at a time than by columns.
const fewIterations = 16

func (l *lowering) forRange(in *ir.Instr, args []primitive.Code, at *int, step statement) func() bool {
	m := l.machine
	start := args[0].(primitive.Operand[int])
	stop := args[1].(primitive.Operand[int])
	stride := args[2].(primitive.Operand[int])
	columns := sync.OnceValue(func() *vector.Loop { return vector.CompileLoop(in, l.operand, l.variable) })
	byColumns := vector.IsReduction(in)
	return func() bool {
		counted := value.Range{Start: start.Get(), Stop: stop.Get(), Step: stride.Get()}
		next, left := counted.Start, counted.Count()
		if byColumns && left >= fewIterations {
			byColumns = columns() != nil
			if byColumns {
				done := columns().Run(counted, m)
				next, left = next+int(done)*counted.Step, left-done
				byColumns = left == 0 || done > 0
			}
		}
		for left > 0 {
			burst := int(min(left, primitive.PollEvery))
			for i := range burst {
				*at = next
				if !step() {
					m.Spend(i + 1)
					return false
				}
				next += counted.Step
			}
			left -= uint(burst)
			m.Spend(burst)
		}
		return true
	}
}

//go:noinline
func forSlice[T any](m *primitive.Machine, over primitive.Operand[[]T], at *T, step statement) func() bool {
	return func() bool {
		for _, *at = range over.Get() {
			m.Spend(1)
			if !step() {
				return false
			}
		}
		return true
	}
}

//go:noinline
func forText(m *primitive.Machine, over primitive.Operand[string], at *string, step statement) func() bool {
	return func() bool {
		for text := over.Get(); text != ""; {
			m.Spend(1)
			size := primitive.CharSize(text)
			*at, text = text[:size], text[size:]
			if !step() {
				return false
			}
		}
		return true
	}
}

// valueLoop is a loop whose items are Values.
type valueLoop struct {
	machine *primitive.Machine
	site    *primitive.Site
	item    *primitive.Value
	step    statement
}

func (l *valueLoop) take(item primitive.Value) bool {
	*l.item = item
	l.machine.Spend(1)
	return l.step()
}

func (l *valueLoop) overItems(items []any) bool {
	for _, item := range items {
		if !l.take(primitive.ValueOf(item)) {
			return false
		}
	}
	return true
}

// over takes what primitive.Open gives.
func (l *valueLoop) over(opened any) bool {
	more := true
	switch opened := opened.(type) {
	case value.Tuple:
		return l.overItems(opened)
	case *value.List:
		// The body may change the list.
		for i := 0; more && i < len(opened.Items); i++ {
			more = l.take(primitive.ValueOf(opened.Items[i]))
		}
	case value.Range:
		for next, left := opened.Start, opened.Count(); more && left > 0; next, left = next+opened.Step, left-1 {
			more = l.take(primitive.IntValue(next))
		}
	case string:
		for more && opened != "" {
			size := primitive.CharSize(opened)
			more, opened = l.take(primitive.ValueOf(value.BoxChar(opened[:size]))), opened[size:]
		}
	case *value.Iterator:
		for more {
			l.machine.Site = l.site
			item, ok := opened.Next(l.machine.Thread())
			if !ok {
				break
			}
			more = l.take(primitive.ValueOf(item))
		}
	}
	return more
}

func forArrangement(m *primitive.Machine, kind odometer.Kind, lengths, params []primitive.Code,
	step statement) func() bool {
	places := make([]*int, len(params))
	for i, param := range params {
		places[i] = place[int](param)
	}
	type counter struct {
		odometer.Odometer
		sizes []int
	}
	var spare []*counter // Recursion may need several at once.
	return func() bool {
		if len(spare) == 0 {
			spare = append(spare, &counter{sizes: make([]int, len(lengths))})
		}
		c := spare[len(spare)-1]
		spare = spare[:len(spare)-1]
		for i, length := range lengths {
			c.sizes[i] = length.(primitive.Operand[int]).Get()
		}
		c.Reset(kind, c.sizes)
		more := true
		for more && c.Next() {
			m.Spend(1)
			for i, position := range c.Positions() {
				*places[i] = position
			}
			more = step()
		}
		spare = append(spare, c)
		return more
	}
}

// consumer is what a Lazy's block gives its items to.
type consumer = func(item any) bool

//go:noinline
func (l *lowering) lazy(in *ir.Instr) primitive.Code {
	m, at := l.machine, place[primitive.Value](l.operand(in.Params[0]))
	run := l.block(in.Blocks[0]).(primitive.Operand[bool])
	push := func(yield consumer) {
		*at = primitive.ValueOf(yield)
		run.Get()
		m.Site = in.Site
		m.Thread()
	}
	return primitive.Computed(func() primitive.Value {
		m.Site = in.Site
		return primitive.ValueOf(value.NewPushedIterator(m.Thread(), engine.GeneratorType, push))
	})
}

//go:noinline
func (l *lowering) yield(in *ir.Instr) primitive.Code {
	m := l.machine
	to := operandOf[primitive.Value](l, in.Args[0])
	x := operandOf[primitive.Value](l, in.Args[1])
	return primitive.Computed(func() bool {
		yield, item := to.Get().Object().(consumer), m.Box(x.Get())
		m.Site = in.Site
		m.Thread()
		return yield(item)
	})
}
