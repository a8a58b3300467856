package vector

import "marceau/internal/syntax"

func (c *compiler) fold(items []*term, step func(acc, item *term) *term) *term {
	require(len(items) > 0)
	acc := items[0]
	for _, item := range items[1:] {
		acc = step(acc, item)
	}
	return acc
}

// consume compiles a builtin that takes an iterable, or gives nil.
func (c *compiler) consume(name string, over syntax.Expr, s *scope) *term {
	switch name {
	case "sum":
		return c.total(syntax.Add, 0, over, s)
	case "math.prod":
		return c.total(syntax.Mul, 1, over, s)
	case "all", "any":
		result := constantOf(name == "all")
		c.eachPresent(over, s, func(item, present *term) {
			if name == "all" {
				result = c.connect(true, result, c.connect(false, c.negate(present), c.truthOf(item)))
			} else {
				result = c.connect(false, result, c.connect(true, present, c.truthOf(item)))
			}
		})
		return result
	case "min", "max":
		return c.extreme(name, c.iterable(over, s))
	case "tuple", "list":
		return sequenceOf(name == "list", c.iterable(over, s))
	case "len":
		return c.length(over, s)
	}
	return nil
}

// eachPresent visits what may be the items of an iterable, with whether each is one.
func (c *compiler) eachPresent(over syntax.Expr, s *scope, visit func(item, present *term)) {
	if e, ok := over.(*syntax.Comprehension); ok && (e.Kind == syntax.GeneratorKind || e.Kind == syntax.ListKind) {
		c.unroll(e.Loops, s, func(s *scope, guards []guard) { visit(c.expr(e.Value, s), c.allHold(guards)) })
		return
	}
	for _, item := range c.iterable(over, s) {
		visit(item, constantOf(true))
	}
}

func (c *compiler) total(op syntax.BinaryOp, identity int, over syntax.Expr, s *scope) *term {
	result := constantOf(identity)
	c.eachPresent(over, s, func(item, present *term) {
		switch {
		case present.value == true:
		case op == syntax.Add && !item.isFloat():
			item = c.binary(syntax.Mul, item, present)
		default:
			result = c.choose(present, c.binary(op, result, item), result)
			return
		}
		result = c.binary(op, result, item)
	})
	return result
}

// count is items.count(sought).
func (c *compiler) count(items []*term, sought *term) *term {
	// A NaN is counted where it is the same one, although it equals nothing.
	require(!sought.isFloat())
	total := constantOf(0)
	for _, item := range items {
		total = c.binary(syntax.Add, total, c.compare(syntax.Equal, item, sought))
	}
	return total
}

func (c *compiler) extreme(name string, items []*term) *term {
	better := syntax.Greater
	if name == "min" {
		better = syntax.Less
	}
	return c.fold(items, func(best, item *term) *term { return c.choose(c.compare(better, item, best), item, best) })
}

func (c *compiler) length(e syntax.Expr, s *scope) *term {
	switch e := e.(type) {
	case *syntax.Display:
		if e.Kind == syntax.SetKind {
			return c.distinct(c.exprs(e.Items, s))
		}
	case *syntax.Comprehension:
		if e.Kind == syntax.SetKind {
			return c.distinct(c.comprehension(e, s))
		}
		require(e.Kind == syntax.ListKind)
		total := constantOf(0)
		c.eachPresent(e, s, func(_, present *term) { total = c.binary(syntax.Add, total, present) })
		return total
	case *syntax.Call:
		if len(e.Args) == 1 && len(e.Keywords) == 0 && c.builtinName(e.Func, s) == "set" {
			return c.distinct(c.iterable(e.Args[0], s))
		}
	}
	t := c.expr(e, s)
	if values, ok := c.constantItems(t.value); ok {
		return constantOf(len(values))
	}
	return constantOf(len(c.itemsOf(t)))
}
