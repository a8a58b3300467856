package kernel

import (
	"cmp"
	"slices"
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// test compiles an expression of which only the truth is wanted.
func (c *compiler) test(e syntax.Expr, s *scope) *of[bool] {
	switch e := e.(type) {
	case *syntax.Not:
		return negate(c.test(e.X, s))
	case *syntax.Logical:
		first := c.test(e.X, s)
		if first.constant && *first.at != e.And {
			return first
		}
		return connect(e.And, first, c.test(e.Y, s))
	case *syntax.Compare:
		return c.comparison(e, s)
	case *syntax.Binary:
		if size := c.sizeOfCharacterSet(e, s); size != nil {
			return truth(size)
		}
	}
	return truth(c.expr(e, s))
}

func negate(n *of[bool]) *of[bool] {
	if n.constant {
		return fixed(!*n.at)
	}
	x := n.operand
	return computed(func() bool { return !x.get() })
}

func connect(and bool, first, second *of[bool]) *of[bool] {
	x, y := first.operand, second.operand
	switch {
	case first.constant && *first.at == and:
		return second
	case and:
		return computed(func() bool { return x.get() && y.get() })
	}
	return computed(func() bool { return x.get() || y.get() })
}

func truth(n node) *of[bool] {
	// A boxed constant may be a list, whose truth can change.
	if v, ok := known(n); ok && (v == nil || !is[any](n)) {
		return fixed(value.Truth(v))
	}
	switch n := n.(type) {
	case *of[bool]:
		return n
	case *of[int]:
		return nonZero(n.operand)
	case *of[float64]:
		return nonZero(n.operand)
	case *of[string]:
		return nonZero(n.operand)
	}
	if g, ok := asSequence(n); ok {
		return fixed(len(g.items) > 0).after(g.setup).(*of[bool])
	}
	if items, ok := asItems(n); ok {
		return nonZero(items.length().operand)
	}
	eval := n.box()
	return computed(func() bool { return value.Truth(eval()) })
}

//go:noinline
func nonZero[T comparable](x operand[T]) *of[bool] {
	return computed(func() bool {
		var zero T
		return x.get() != zero
	})
}

// either is "first if test else second".
func (c *compiler) either(test *of[bool], first, second node) node {
	if chosen := first.choose(c, test.eval, second); chosen != nil {
		return chosen
	}
	if a, b, ok := c.alike(first, second); ok {
		if chosen := a.plain().choose(c, test.eval, b.plain()); chosen != nil {
			return chosen
		}
	}
	return boxed(first).choose(c, test.eval, boxed(second))
}

func (c *compiler) conditional(e *syntax.Conditional, s *scope) node {
	test := c.test(e.Test, s)
	switch {
	case !test.constant:
		return c.either(test, c.typed(e.Then, s), c.typed(e.Else, s))
	case *test.at:
		return c.expr(e.Then, s)
	}
	return c.expr(e.Else, s)
}

func (c *compiler) logical(e *syntax.Logical, s *scope) node {
	first, second := c.typed(e.X, s), c.typed(e.Y, s)
	if is[bool](first) && is[bool](second) {
		return connect(e.And, first.(*of[bool]), second.(*of[bool]))
	}
	first, setup := c.settle(first)
	if e.And {
		return c.either(truth(first), second, first).after(setup)
	}
	return c.either(truth(first), first, second).after(setup)
}

func (c *compiler) comparison(e *syntax.Compare, s *scope) *of[bool] {
	if len(e.Ops) == 1 {
		return c.compareWritten(e, s)
	}
	all := fixed(true)
	left, setup := c.settle(c.typed(e.Operands[0], s))
	for i, op := range e.Ops {
		if op == syntax.Is || op == syntax.IsNot {
			refuse("it chains the comparison 'is'")
		}
		right, more := c.settle(c.typed(e.Operands[i+1], s))
		all = connect(true, all, c.compare(e, op, left, right).after(inOrder(setup, more)).(*of[bool]))
		left, setup = right, nil
	}
	return all
}

func (c *compiler) compareWritten(e *syntax.Compare, s *scope) *of[bool] {
	op, x, y := e.Ops[0], e.Operands[0], e.Operands[1]
	switch op {
	case syntax.Is:
		return identical(c.expr(x, s), c.expr(y, s))
	case syntax.IsNot:
		return negate(identical(c.expr(x, s), c.expr(y, s)))
	case syntax.In, syntax.NotIn:
		// Nothing can tell {1, 2} from (1, 2) here, if the item can be hashed.
		if set, ok := y.(*syntax.Display); ok && set.Kind == syntax.SetKind && !slices.ContainsFunc(set.Items, notConstant) {
			if item := c.typed(x, s); isScalar(item) {
				return c.compare(e, op, item, c.groupOf(tupleForm, c.typedAll(set.Items, s)...))
			}
		}
	default:
		if special := c.compareCharacterSets(e, s); special != nil {
			return special
		}
	}
	return c.compare(e, op, c.typed(x, s), c.typed(y, s))
}

func notConstant(e syntax.Expr) bool {
	_, constant := e.(*syntax.Constant)
	return !constant
}

func isScalar(n node) bool { return is[int](n) || is[string](n) || is[float64](n) || is[bool](n) }

func identical(x, y node) *of[bool] {
	for _, pair := range [][2]node{{x, y}, {y, x}} {
		if v, ok := known(pair[0]); ok && v == nil && !is[any](pair[1]) {
			return fixed(false).after(pair[1].discard()).(*of[bool])
		}
	}
	for _, n := range []node{x, y} {
		if !isScalar(n) && !is[any](n) {
			refuse("it asks for the identity of a tuple, a list or a function")
		}
	}
	a, b := x.box(), y.box()
	return computed(func() bool {
		first, second := a(), b()
		// A tuple that has been unboxed and boxed again has lost its identity.
		if _, isTuple := value.AsTuple(first); isTuple && second != nil {
			giveUp()
		}
		return value.Identical(first, second)
	})
}

func (c *compiler) compare(site syntax.Node, op syntax.CompareOp, x, y node) *of[bool] {
	var special *of[bool]
	switch {
	case c.lessons.general[site]:
	case op == syntax.NotIn:
		return negate(c.compare(site, syntax.In, x, y))
	case op == syntax.In:
		special = c.contains(site, y, x)
	default:
		special = c.order(site, op, x, y)
	}
	if special != nil {
		return special
	}
	r, a, b := c.run, x.box(), y.box()
	return computed(func() bool { return value.Compare(r.thread, op, a(), b()) })
}

func (c *compiler) order(site syntax.Node, op syntax.CompareOp, x, y node) *of[bool] {
	a, aInt := asInt(x)
	b, bInt := asInt(y)
	if aInt && bInt {
		return ordered(op, a.operand, b.operand)
	}
	if f, g := c.exactFloat(site, x), c.exactFloat(site, y); f != nil && g != nil {
		return ordered(op, f.operand, g.operand)
	}
	if is[string](x) && is[string](y) {
		return ordered(op, x.(*of[string]).operand, y.(*of[string]).operand)
	}
	if first, second, ok := c.alike(x, y); ok {
		return first.compare(op, second)
	}
	return nil
}

// exactFloat gives a number node as a float node, for a comparison, which must not round.
func (c *compiler) exactFloat(site syntax.Node, n node) *of[float64] {
	i, ok := asInt(n)
	if !ok || i.constant && value.IsExactFloat(*i.at) {
		f, _ := asFloat(n)
		return f
	}
	x, inexact := i.operand, c.escape(site)
	return computed(func() float64 {
		a := x.get()
		if !value.IsExactFloat(a) {
			inexact()
		}
		return float64(a)
	})
}

func ordered[T cmp.Ordered](op syntax.CompareOp, x, y operand[T]) *of[bool] {
	switch op {
	case syntax.Less:
		return computed(func() bool { return x.get() < y.get() })
	case syntax.LessEqual:
		return computed(func() bool { return x.get() <= y.get() })
	case syntax.Greater:
		return computed(func() bool { return x.get() > y.get() })
	case syntax.GreaterEqual:
		return computed(func() bool { return x.get() >= y.get() })
	case syntax.Equal:
		return computed(func() bool { return x.get() == y.get() })
	default:
		return computed(func() bool { return x.get() != y.get() })
	}
}

func (c *compiler) contains(site syntax.Node, container, item node) *of[bool] {
	if g, ok := container.(*group); ok && (is[int](item) || is[string](item)) {
		return c.groupContains(site, g, item)
	}
	switch item := item.(type) {
	case *of[int]:
		return containsScalar(c, container, item, (*value.Set).FindInt, (*value.Dict).FindInt)
	case *of[string]:
		if text, ok := container.(*of[string]); ok {
			x, y := item.operand, text.operand
			return computed(func() bool { part := x.get(); return strings.Contains(y.get(), part) })
		}
		return containsScalar(c, container, item, (*value.Set).FindString, (*value.Dict).FindString)
	}
	return nil
}

func (c *compiler) groupContains(site syntax.Node, g *group, item node) *of[bool] {
	if g.form == rangeForm {
		n, ok := item.(*of[int])
		if !ok {
			return nil
		}
		bounds := g.bounds()
		return computed(func() bool { a := n.get(); return bounds().ContainsInt(a) })
	}
	item, setup := c.settle(item)
	found := fixed(false)
	for _, candidate := range g.items {
		found = connect(false, found, c.compare(site, syntax.Equal, item, candidate))
	}
	return found.after(inOrder(setup, g.setup)).(*of[bool])
}

func containsScalar[T comparable](c *compiler, container node, item *of[T],
	inSet func(*value.Set, T) *struct{}, inDict func(*value.Dict, T) *any,
) *of[bool] {
	x := item.operand
	if items, ok := container.(*of[[]T]); ok {
		return computed(func() bool { sought := x.get(); return slices.Contains(items.get(), sought) })
	}
	r, eval := c.run, container.box()
	return computed(func() bool {
		sought := x.get()
		switch held := eval().(type) {
		case *value.Set:
			return inSet(held, sought) != nil
		case *value.Dict:
			return inDict(held, sought) != nil
		default:
			return value.Contains(r.thread, held, sought)
		}
	})
}
