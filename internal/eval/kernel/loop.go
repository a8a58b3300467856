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
	step := l.entry(in.Blocks[0]).(primitive.Operand[bool]).Eval
	switch in.Op {
	case ir.ForRange:
		return l.forRange(in, args, place[int](params[0]), step)
	case ir.ForArrangement:
		return forArrangement(l.machine, in.Arrangement, args, params, step)
	default:
		return forEach(l.machine, l.advance(in), step)
	}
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
func forEach(m *primitive.Machine, advance func(position int) int, step statement) func() bool {
	return func() bool {
		for position := advance(0); position != noItem; position = advance(position) {
			m.Spend(1)
			if !step() {
				return false
			}
		}
		return true
	}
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
	run := l.entry(in.Blocks[0]).(primitive.Operand[bool])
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
