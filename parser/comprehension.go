package parser

import "marceau/internal/syntax"

func (c *cursor) atLoop() bool { return c.at("for") }

// comprehension reads the loops that follow a key and a value.
func (c *cursor) comprehension(first int, kind syntax.Collection, key, value syntax.Expr) *syntax.Comprehension {
	if _, starred := value.(*syntax.Starred); starred {
		c.fail(value, "* cannot be used in a comprehension")
	}
	var loops []syntax.Loop
	for c.accept("for") {
		loop := syntax.Loop{Target: c.tupleOf(c.targetItem)}
		c.checkTarget(loop.Target)
		c.expect("in")
		loop.Over = c.nested(disjunction)
		for c.accept("if") {
			loop.Tests = append(loop.Tests, c.nested(disjunction))
		}
		loops = append(loops, loop)
	}
	return &syntax.Comprehension{Span: c.since(first), Kind: kind, Key: key, Value: value, Loops: loops}
}

func (c *cursor) closeComprehension(comprehension *syntax.Comprehension, closer string) syntax.Expr {
	c.expect(closer)
	comprehension.End = c.tokens[c.pos-1].End
	return comprehension
}

// targetItem reads more than a target can be, so that checkTarget can say what is wrong.
func (c *cursor) targetItem() syntax.Expr {
	if c.at("*") {
		return c.item()
	}
	return c.nested(bitOr)
}

func (c *cursor) checkTarget(target syntax.Expr) {
	switch target := target.(type) {
	case *syntax.Name:
		if target.Text() != "..." {
			return
		}
	case *syntax.Display:
		if target.Kind != syntax.SetKind {
			c.checkTargets(target.Items)
			return
		}
	case *syntax.Starred:
		c.fail(target, "a starred target must be in a tuple or a list")
	case *syntax.Attribute, *syntax.Index:
		c.fail(target, "an attribute or an item as the target of a loop is not supported")
	}
	c.fail(target, "the target of a loop must be a name, or a tuple or list of targets")
}

func (c *cursor) checkTargets(items []syntax.Expr) {
	hasStar := false
	for _, item := range items {
		if starred, ok := item.(*syntax.Starred); ok {
			if hasStar {
				c.fail(item, "only one target can be starred")
			}
			hasStar, item = true, starred.X
		}
		c.checkTarget(item)
	}
}
