package ir

import (
	"slices"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// test compiles an expression of which only the truth is wanted.
func (c *compiler) test(e syntax.Expr) *Instr {
	defer c.blame(e)()
	switch e := e.(type) {
	case *syntax.Not:
		return c.not(c.test(e.X))
	case *syntax.Logical:
		return c.connect(e.And, chain(e, e.And))
	case *syntax.Compare:
		if holds := c.compareChars(e); holds != nil {
			return holds
		}
		return c.comparisons(e, 0, c.typed(e.Operands[0]))
	case *syntax.Binary:
		if chars, ok := c.combinedChars(e); ok {
			return c.hasChars(chars)
		}
	}
	return c.truth(c.expr(e))
}

// chain lists the operands of "a and b and c", or of the same with "or".
func chain(e syntax.Expr, and bool) []syntax.Expr {
	if both, ok := e.(*syntax.Logical); ok && both.And == and {
		return append(chain(both.X, and), chain(both.Y, and)...)
	}
	return []syntax.Expr{e}
}

// connect nests each test inside the one before, whose assignments it can then count on.
func (c *compiler) connect(and bool, tests []syntax.Expr) *Instr {
	first := c.test(tests[0])
	rest := func() *Instr { return c.connect(and, tests[1:]) }
	switch {
	case len(tests) == 1:
		return first
	case and:
		return c.and(first, rest)
	}
	return c.or(first, rest)
}

func (c *compiler) not(x *Instr) *Instr {
	switch {
	case x.Op == Const:
		return constant(x.Value != true)
	case x.Op == Apply && x.Primitive.Meaning == primitive.Negation:
		return x.Args[0]
	}
	return c.apply(primitive.Not(), x)
}

func (c *compiler) truth(x operand) *Instr {
	switch x := x.(type) {
	case *sequence:
		return c.truth(c.length(x))
	case *closure:
		return constant(true)
	case *aggregate:
		if x.kind != rangeKind {
			return constant(len(x.items) > 0)
		}
	case *Instr:
		// A boxed constant may be a list, whose truth can change.
		switch {
		case x.Op == Const && (x.Value == nil || x.Type != boxedType):
			return constant(value.Truth(x.Value))
		case x.Type == boolType:
			return x
		case x.Type != boxedType:
			zero := map[primitive.Type]any{intType: 0, floatType: 0.0, strType: ""}[x.Type]
			return c.apply(primitive.Order(syntax.NotEqual, x.Type), x, constant(zero))
		}
	}
	return c.apply(primitive.Truth(), c.box(x))
}

func (c *compiler) logical(e *syntax.Logical) operand {
	x := c.typed(e.X)
	first, second := func() operand { return x }, func() operand { return c.typed(e.Y) }
	if has(x, boolType) {
		first = func() operand { return constant(!e.And) }
	}
	if e.And {
		return c.choose(c.truth(x), second, first)
	}
	return c.choose(c.truth(x), first, second)
}

// comparisons compiles a chain from one of its operators on.
func (c *compiler) comparisons(e *syntax.Compare, i int, left operand) *Instr {
	op := e.Ops[i]
	var right operand
	if members, ok := literalMembers(e.Operands[i+1]); ok && len(e.Ops) == 1 &&
		(op == syntax.In || op == syntax.NotIn) {
		right = c.members(left, e.Operands[1].(*syntax.Display).Kind, members)
	} else {
		right = c.typed(e.Operands[i+1])
	}
	if i+1 == len(e.Ops) {
		return c.compare(op, left, right)
	}
	share(right)
	return c.and(c.compare(op, left, right), func() *Instr { return c.comparisons(e, i+1, right) })
}

// literalMembers gives the items of a tuple, a list or a set that is written out in constants.
func literalMembers(e syntax.Expr) (members value.Tuple, ok bool) {
	display, ok := e.(*syntax.Display)
	for i := 0; ok && i < len(display.Items); i++ {
		var item *syntax.Constant
		item, ok = display.Items[i].(*syntax.Constant)
		if ok {
			members = append(members, item.Value)
		}
	}
	return members, ok
}

// members gives a constant in place of a container that only "in" will see. Nothing can tell
// {1, 2} from (1, 2) there, if the item can be hashed.
func (c *compiler) members(item operand, written syntax.Collection, members value.Tuple) operand {
	const quickerToCompare = 8
	in, _ := item.(*Instr)
	if written != syntax.SetKind || in != nil && in.Type.IsScalar() && len(members) <= quickerToCompare {
		return constantOperand(members)
	}
	return constant(value.SetOf(members...))
}

func (c *compiler) compare(op syntax.CompareOp, x, y operand) *Instr {
	switch op {
	case syntax.NotIn:
		return c.not(c.contains(y, x))
	case syntax.In:
		return c.contains(y, x)
	case syntax.IsNot:
		return c.not(c.identical(x, y))
	case syntax.Is:
		return c.identical(x, y)
	default:
		return c.order(op, x, y)
	}
}

func (c *compiler) order(op syntax.CompareOp, x, y operand) *Instr {
	if folded := fold(func(t *value.Thread, args []any) any {
		return value.Compare(t, op, args[0], args[1])
	}, x, y); folded != nil {
		return folded.(*Instr)
	}
	item, areSequences := alike(x, y)
	switch {
	case isNumber(x) && isNumber(y) && !has(x, floatType) && !has(y, floatType):
		return c.apply(primitive.Order(op, intType), c.asInt(x), c.asInt(y))
	case isExactFloat(x) && isExactFloat(y):
		return c.apply(primitive.Order(op, floatType), c.asFloat(x), c.asFloat(y))
	case has(x, strType) && has(y, strType):
		return c.apply(primitive.Order(op, strType), x.(*Instr), y.(*Instr))
	case areSequences && (item == intType || item == strType):
		return c.apply(primitive.Order(op, item.Sequence()), c.slice(x, item), c.slice(y, item))
	}
	return c.apply(primitive.Order(op, boxedType), c.box(x), c.box(y))
}

// isExactFloat says whether a float holds a number without rounding, as a comparison needs.
func isExactFloat(x operand) bool {
	n, fixed := knownInt(x)
	return has(x, floatType) || has(x, boolType) || fixed && value.IsExactFloat(n)
}

func (c *compiler) identical(x, y operand) *Instr {
	switch {
	case isNone(x) && isNone(y):
		return constant(true)
	case isNone(x) && !has(y, boxedType), isNone(y) && !has(x, boxedType):
		return constant(false)
	case !c.identities && !isSingleton(x) && !isSingleton(y):
		c.identities = true
		restart()
	}
	return c.apply(primitive.Identical(), c.box(x), c.box(y))
}

// isSingleton says whether an operand is identical to whatever equals it.
func isSingleton(x operand) bool {
	in, ok := x.(*Instr)
	return ok && in.Type.IsScalar() || isNone(x)
}

func (c *compiler) contains(container, item operand) *Instr {
	sought, _ := item.(*Instr)
	simple := has(item, intType) || has(item, strType)
	switch held := container.(type) {
	case *Instr:
		if held.Type == strType && has(item, strType) {
			return c.apply(primitive.TextContains(), sought, held)
		}
	case *sequence:
		if simple && held.items.Type == sought.Type.Sequence() {
			return c.apply(primitive.SequenceContains(held.items.Type), sought, held.items)
		}
	case *aggregate:
		if held.kind == rangeKind && has(item, intType) {
			return c.rangeContains(held, sought)
		}
		if name, ok := knownStr(item); ok && held.keys != nil && slices.Contains(held.keys, name) {
			return constant(true)
		}
		const mostCompared = 16
		if _, ok := asItems(held); ok && simple && len(held.items) <= mostCompared {
			return c.equalsAny(sought, held.items)
		}
	}
	boxed := c.box(container)
	return c.apply(primitive.Contains(), c.soughtKey(item), boxed)
}

func (c *compiler) equalsAny(item *Instr, candidates []operand) *Instr {
	if len(candidates) == 0 {
		return constant(false)
	}
	equal := c.order(syntax.Equal, candidates[0], item)
	if len(candidates) == 1 {
		return equal
	}
	return c.or(equal, func() *Instr { return c.equalsAny(item, candidates[1:]) })
}

func (c *compiler) rangeContains(r *aggregate, n *Instr) *Instr {
	bounds := r.bounds()
	if bounds[2].IsConst(1) {
		return c.and(c.order(syntax.LessEqual, bounds[0], n), func() *Instr {
			return c.order(syntax.Less, n, bounds[1])
		})
	}
	return c.apply(primitive.Contains(), c.box(n), c.box(r))
}
