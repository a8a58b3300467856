package vector

import (
	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Sum adds up the items of a loop over a range, with the loop's turns as rows.
// One goroutine uses it at a time.
type Sum struct {
	// Cells are the variables of inlined functions that it takes as constants.
	Cells []*engine.Cell

	counter, item *term
	// parts has one for each test, and then the one that computes the item.
	parts []part
	// loads spread the variables from outside the loop over so many rows.
	loads []func(n int)
}

// Outer is what a name from outside a loop stands for: where an int or a float
// is kept, or else a constant.
type Outer struct {
	Int      *int
	Float    *float64
	Constant any
}

// CompileSum gives the sum of an item over a loop, whose iterable it leaves to the caller, or nil.
func CompileSum(item syntax.Expr, loop syntax.Loop, outer func(name string) (Outer, bool)) *Sum {
	p := &Program{}
	c := newCompiler(p)
	sum := &Sum{counter: c.newTerm(ints)}
	root := &scope{outside: func(name string) *term {
		found, ok := outer(name)
		require(ok)
		return sum.load(c, found)
	}}
	err := value.Try(func() {
		s := c.bind(loop.Target, sum.counter, root)
		for _, test := range loop.Tests {
			c.tests(test, s)
		}
		sum.item = c.number(c.expr(item, s))
		c.finishPart(nil)
	})
	// Nothing would tell it that a container had changed.
	if err != nil || p.Copied {
		return nil
	}
	sum.Cells, sum.parts = p.Cells, p.parts
	return sum
}

func (s *Sum) load(c *compiler, from Outer) *term {
	switch {
	case from.Int != nil:
		t := c.newTerm(ints)
		s.loads = append(s.loads, spreader(from.Int, t.ints))
		return t
	case from.Float != nil:
		t := c.newTerm(floats)
		s.loads = append(s.loads, spreader(from.Float, t.floats))
		return t
	}
	return constantOf(from.Constant)
}

//go:noinline
func spreader[T any](from *T, to *[BlockRows]T) func(n int) {
	return func(n int) {
		v := *from
		for i := range to[:n] {
			to[i] = v
		}
	}
}

// IsFloat says whether the items are floats rather than ints.
func (s *Sum) IsFloat() bool { return s.item.kind == floats }

// Total is a sum so far, of so many items.
type Total struct {
	Int, Items int
	Float      float64
}

// Add adds the items for a range to a total, calling spend with the size of each block.
func (s *Sum) Add(total *Total, r value.Range, spend func(turns int)) (ok bool) {
	left := r.Count()
	for _, load := range s.loads {
		load(int(min(left, BlockRows)))
	}
	for next := r.Start; left > 0; {
		n := int(min(left, BlockRows))
		for i := range s.counter.ints[:n] {
			s.counter.ints[i] = next
			next += r.Step
		}
		if !s.addBlock(total, n) {
			return false
		}
		left -= uint(n)
		spend(n)
	}
	return true
}

func (s *Sum) addBlock(total *Total, n int) (ok bool) {
	counter := s.counter.ints
	for _, part := range s.parts {
		if !part.run(n) {
			return false
		}
		if part.test != nil {
			kept := 0
			for i, passes := range part.test.ints[:n] {
				counter[uint(kept)%BlockRows] = counter[i]
				kept += passes
			}
			n = kept
		}
	}
	total.Items += n
	if s.IsFloat() {
		sum := total.Float
		for _, f := range s.item.floats[:n] {
			sum += f
		}
		total.Float = sum
		return true
	}
	sum, overflows := total.Int, 0
	for _, a := range s.item.ints[:n] {
		next := sum + a
		overflows, sum = overflows|(next^sum)&(next^a), next
	}
	total.Int = sum
	return overflows >= 0
}
