package vector

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (c *compiler) truthOf(t *term) *term {
	switch {
	case t.kind == bools:
		return t
	case t.kind == tuple || t.kind == list:
		return constantOf(len(t.items) > 0)
	case t.kind == constant && t.value == nil:
		return constantOf(false)
	}
	return c.compare(syntax.NotEqual, t, constantOf(0))
}

func (c *compiler) negate(t *term) *term { return c.compare(syntax.Equal, t, constantOf(0)) }

func (c *compiler) negateIf(negates bool, t *term) *term {
	if negates {
		return c.negate(t)
	}
	return t
}

// connect joins two truths.
func (c *compiler) connect(and bool, first, second *term) *term {
	if second.kind == constant {
		first, second = second, first
	}
	switch {
	case first.kind == constant && first.value == and:
		return second
	case first.kind == constant:
		return first
	case and:
		return c.binary(syntax.BitAnd, first, second)
	}
	return c.binary(syntax.BitOr, first, second)
}

func (c *compiler) compare(op syntax.CompareOp, x, y *term) *term {
	switch {
	case op == syntax.Is:
		require(y.kind == constant && y.value == nil && x.kind < opaque)
		return constantOf(x.kind == constant && x.value == nil)
	case op == syntax.In:
		if found := c.contains(y.value, x); found != nil {
			return found
		}
		found := constantOf(false)
		for _, item := range c.itemsOf(y) {
			// A NaN is in a tuple that holds it, although it equals nothing.
			require(!item.isFloat())
			found = c.connect(false, found, c.compare(syntax.Equal, x, item))
		}
		return found
	case x.kind == tuple || x.kind == list:
		return c.compareItems(op, x, c.opened(y))
	case x.isConstantNumber() && y.isConstantNumber():
		return constantOf(value.Compare(nil, op, x.value, y.value))
	}
	out := c.newTerm(bools)
	if x.isFloat() || y.isFloat() {
		return c.emit(out, comparison(op, c.asFloats(x).floats, c.asFloats(y).floats, out.ints))
	}
	return c.emit(out, comparison(op, c.number(x).ints, c.number(y).ints, out.ints))
}

// compareItems compares two tuples, or two lists, of ints.
func (c *compiler) compareItems(op syntax.CompareOp, x, y *term) *term {
	require(x.kind == y.kind)
	result := constantOf(op.Holds(len(x.items) - len(y.items)))
	for i, item := range slices.Backward(x.items[:min(len(x.items), len(y.items))]) {
		a, b := c.number(item), c.number(y.items[i])
		require(a.kind != floats && b.kind != floats)
		if equal := c.compare(syntax.Equal, a, b); op == syntax.Equal {
			result = c.connect(true, equal, result)
		} else {
			result = c.choose(equal, result, c.compare(op, a, b))
		}
	}
	return result
}

//go:noinline
func comparison[T int | float64](op syntax.CompareOp, x, y *[BlockRows]T, out *[BlockRows]int) operation {
	if op == syntax.Greater || op == syntax.GreaterEqual {
		x, y = y, x
	}
	unequal := value.BoolToInt(op == syntax.NotEqual)
	return func(n int) bool {
		switch op {
		case syntax.Less, syntax.Greater:
			for i, a := range x[:n] {
				out[i] = value.BoolToInt(a < y[i])
			}
		case syntax.LessEqual, syntax.GreaterEqual:
			for i, a := range x[:n] {
				out[i] = value.BoolToInt(a <= y[i])
			}
		default:
			for i, a := range x[:n] {
				out[i] = value.BoolToInt(a == y[i]) ^ unequal
			}
		}
		return true
	}
}

// choose is "first if test else second", for two terms of one type.
func (c *compiler) choose(test, first, second *term) *term {
	switch {
	case test.kind == constant && test.value == true:
		return first
	case test.kind == constant:
		return second
	case first == second || first.isConstantNumber() && second.isConstantNumber() && keyOf(first) == keyOf(second):
		return first
	case first.isBool() && second.isBool() && (first.kind == constant || second.kind == constant):
		if first.kind != constant {
			test, first, second = c.negateIf(second.value == true, test), second, first
		} else {
			test = c.negateIf(first.value == false, test)
		}
		return c.connect(first.value == false, test, second)
	case first.kind == tuple && second.kind == tuple && len(first.items) == len(second.items):
		items := make([]*term, len(first.items))
		for i := range items {
			items[i] = c.choose(test, first.items[i], second.items[i])
		}
		return sequenceOf(false, items)
	}
	first, second = c.number(first), c.number(second)
	require(first.kind == second.kind)
	out := c.newTerm(first.kind)
	if out.kind == floats {
		return c.emit(out, choice(test.ints, first.floats, second.floats, out.floats))
	}
	return c.emit(out, choice(test.ints, first.ints, second.ints, out.ints))
}

//go:noinline
func choice[T any](test *[BlockRows]int, first, second, out *[BlockRows]T) operation {
	sides := [2]*[BlockRows]T{second, first}
	return func(n int) bool {
		for i, passes := range test[:n] {
			out[i] = sides[passes&1][i]
		}
		return true
	}
}
