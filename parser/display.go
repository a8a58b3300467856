package parser

import (
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// starrable reads an expression, or * and what the given rule reads.
func (c *cursor) starrable(afterStar func() syntax.Expr) syntax.Expr {
	first := c.pos
	if !c.accept("*") {
		return c.namedExpression()
	}
	x := afterStar()
	return &syntax.Starred{Span: c.since(first), X: x}
}

// item reads one item of a tuple, list or set.
func (c *cursor) item() syntax.Expr {
	return c.starrable(func() syntax.Expr { return c.nested(bitOr) })
}

// atItemsEnd says whether the comma just read was a trailing one.
func (c *cursor) atItemsEnd() bool {
	switch c.peek().Kind {
	case lex.End, lex.ExprClose, lex.FieldClose, lex.Echo, lex.Conversion, lex.SpecColon:
		return true
	default:
		return c.at(")") || c.at("]") || c.at("}") || c.at("in")
	}
}

// itemsFrom reads the items that follow a first one.
func (c *cursor) itemsFrom(head syntax.Expr, item func() syntax.Expr) []syntax.Expr {
	items := []syntax.Expr{head}
	for c.accept(",") && !c.atItemsEnd() {
		items = append(items, item())
	}
	return items
}

// tupleOf reads one item, or a tuple of them without parentheses.
func (c *cursor) tupleOf(item func() syntax.Expr) syntax.Expr {
	first := c.pos
	return c.tupleFrom(first, item(), item)
}

// tupleFrom gives head, or the tuple that it starts if a comma follows.
func (c *cursor) tupleFrom(first int, head syntax.Expr, item func() syntax.Expr) syntax.Expr {
	if !c.at(",") {
		return head
	}
	items := c.itemsFrom(head, item)
	return &syntax.Display{Span: c.since(first), Kind: syntax.TupleKind, Items: items}
}

func (c *cursor) closeItems(closer string) {
	if !c.accept(closer) {
		c.failExpected(`"," or "` + closer + `"`)
	}
}

// bareGroup reads what parentheses can hold: an expression, a tuple or a generator.
func (c *cursor) bareGroup() syntax.Expr {
	first := c.pos
	maySpread := first == c.spreadAt && first > 0
	head := c.item()
	if c.atLoop() {
		return c.comprehension(first, syntax.GeneratorKind, nil, head)
	}
	if _, starred := head.(*syntax.Starred); starred && !c.at(",") && !maySpread {
		c.fail(head, "a starred expression cannot stand alone; add a comma to make a tuple")
	}
	return c.tupleFrom(first, head, c.item)
}

func (c *cursor) parenthesized() syntax.Expr {
	first := c.pos
	c.next()
	if c.accept(")") {
		return &syntax.Display{Span: c.since(first), Kind: syntax.TupleKind}
	}
	x := c.bareGroup()
	c.closeItems(")")
	return x
}

func (c *cursor) list() syntax.Expr {
	first := c.pos
	c.next()
	if c.accept("]") {
		return &syntax.Display{Span: c.since(first), Kind: syntax.ListKind}
	}
	return c.collectionFrom(first, syntax.ListKind, c.item(), "]")
}

// collectionFrom reads the rest of a list or a set.
func (c *cursor) collectionFrom(first int, kind syntax.Collection, head syntax.Expr, closer string) syntax.Expr {
	if c.atLoop() {
		return c.closeComprehension(c.comprehension(first, kind, nil, head), closer)
	}
	items := c.itemsFrom(head, c.item)
	if c.atLoop() {
		c.fail(head.Where().To(c.spanAt(c.pos-1)), "a tuple before for needs parentheses")
	}
	c.closeItems(closer)
	return &syntax.Display{Span: c.since(first), Kind: kind, Items: items}
}

func (c *cursor) setOrDict() syntax.Expr {
	first := c.pos
	c.next()
	switch {
	case c.accept("}"):
		return &syntax.Dict{Span: c.since(first)}
	case c.at("**"):
		return c.dictFrom(first, c.entry())
	}
	mayBeKey := !c.at("*") && !c.atNameBefore(":=")
	head := c.item()
	if mayBeKey && c.accept(":") {
		return c.dictFrom(first, syntax.Entry{Key: head, Value: c.expression()})
	}
	return c.collectionFrom(first, syntax.SetKind, head, "}")
}

func (c *cursor) entry() syntax.Entry {
	if c.accept("**") {
		return syntax.Entry{Value: c.nested(bitOr)}
	}
	key := c.expression()
	c.expect(":")
	return syntax.Entry{Key: key, Value: c.expression()}
}

func (c *cursor) dictFrom(first int, head syntax.Entry) syntax.Expr {
	if c.atLoop() {
		if head.Key == nil {
			c.fail(head.Value, "** cannot be used in a comprehension")
		}
		return c.closeComprehension(c.comprehension(first, syntax.DictKind, head.Key, head.Value), "}")
	}
	entries := []syntax.Entry{head}
	for c.accept(",") && !c.at("}") {
		entries = append(entries, c.entry())
	}
	c.closeItems("}")
	return &syntax.Dict{Span: c.since(first), Entries: entries}
}
