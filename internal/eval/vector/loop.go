package vector

import (
	"math"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// Loop is a loop over a range that only adds up a total, with its iterations as rows.
type Loop struct {
	code
	counter *term
	sum     *sum
	// flags are the variables that any iteration that gets far enough sets to true.
	flags []*bool
}

// sum is an item, and the int or the float that it is added to.
type sum struct {
	item  *term
	int   *int
	float *float64
}

// IsReduction says whether a loop might be a Loop: it stores, and calls nothing.
func IsReduction(loop *ir.Instr) bool {
	stores, calls := false, false
	loop.Blocks[0].Walk(func(in *ir.Instr) {
		stores = stores || in.Op == ir.Store
		calls = calls || in.Op == ir.Call || in.Type == primitive.Str
	})
	return stores && !calls
}

// CompileLoop lowers a ForRange, or gives nil. Outer and variable give the variables from outside it.
func CompileLoop(loop *ir.Instr, outer func(*ir.Instr) primitive.Code, variable func(*ir.Var) primitive.Code) *Loop {
	l := &Loop{}
	c := newCompiler(&l.code, outer)
	err := value.Try(func() {
		l.counter = c.newTerm(ints)
		c.values[loop.Params[0]] = l.counter
		c.filtering(loop.Blocks[0], true)
		// Nothing would tell it that a container had changed.
		require(!c.copied && len(c.gathered) == 0)
		for v, held := range c.vars {
			l.addStore(c, v, held, variable)
		}
		c.finishPart(nil)
	})
	if err != nil || l.sum == nil {
		return nil
	}
	c.findLive()
	return l
}

func (l *Loop) addStore(c *compiler, v *ir.Var, held *term, variable func(*ir.Var) primitive.Code) {
	switch {
	case held.kind == total:
		require(held.variable == v && len(held.items) == 1 && l.sum == nil)
		item := c.use(held.items[0])
		if at, ok := variable(v).(primitive.Operand[int]); ok && item.kind != floats {
			l.sum = &sum{item: item, int: at.At}
		} else {
			at, ok := variable(v).(primitive.Operand[float64])
			require(ok && item.kind == floats)
			l.sum = &sum{item: item, float: at.At}
		}
	case c.loaded[v] && !c.carried[v]:
		return // It belongs to one iteration.
	default:
		require(held.value == true && !c.loaded[v] && v.Type == primitive.Bool)
		l.flags = append(l.flags, variable(v).(primitive.Operand[bool]).At)
	}
	require(c.storedIn[v] == len(l.parts))
}

// Run does the iterations of a range up to the first block that fails, and says how many that was.
func (l *Loop) Run(r value.Range, m *primitive.Machine) (done uint) {
	count := r.Count()
	l.Start(int(min(count, math.MaxInt)))
	for next := r.Start; done < count; {
		n := int(min(count-done, BlockRows))
		for i := range l.counter.ints[:n] {
			l.counter.ints[i] = next
			next += r.Step
		}
		if !l.addBlock(n) {
			break
		}
		done += uint(n)
		m.Spend(n)
	}
	return done
}

func (l *Loop) addBlock(n int) (ok bool) {
	if len(l.parts) == 1 {
		ok = l.parts[0].run(n)
	} else {
		n, ok = l.runParts(0, n)
	}
	if !ok || !l.sum.add(n) {
		return false
	}
	for _, flag := range l.flags {
		*flag = *flag || n > 0
	}
	return true
}

// add leaves the total as it was if it overflows.
func (s *sum) add(n int) (ok bool) {
	if s.float != nil {
		total := *s.float
		for _, f := range s.item.floats[:n] {
			total += f
		}
		*s.float = total
		return true
	}
	total, overflows := *s.int, 0
	for _, a := range s.item.ints[:n] {
		next := total + a
		overflows, total = overflows|(next^total)&(next^a), next
	}
	if overflows >= 0 {
		*s.int = total
	}
	return overflows >= 0
}
