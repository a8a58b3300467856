package parser

import (
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// primary reads an atom with its attributes, calls and subscripts.
func (c *cursor) primary() syntax.Expr {
	first := c.pos
	x := c.atom()
	for {
		switch {
		case c.accept("."):
			if word := symbol(c.peek()); syntax.IsKeyword(word) {
				c.failHere("%s is a keyword, so it cannot follow a dot: write ['%[1]s'] for a field of that name", word)
			}
			name := c.name("an attribute's name")
			x = &syntax.Attribute{Span: c.since(first), X: x, Name: name}
		case c.accept("("):
			call := &syntax.Call{Func: x}
			c.arguments(call)
			call.Span = c.since(first)
			x = call
		case c.accept("["):
			key := c.subscript()
			x = &syntax.Index{Span: c.since(first), X: x, Key: key}
		default:
			return x
		}
	}
}

func (c *cursor) atom() syntax.Expr {
	span := c.spanAt(c.pos)
	switch {
	case c.atKind(lex.Name):
		return c.name("")
	case c.atKind(lex.Number):
		return &syntax.Constant{Span: span, Value: numberValue(c.next().Text)}
	case c.atString():
		return c.adjacentStrings()
	case c.accept("None"):
		return &syntax.Constant{Span: span}
	case c.at("True"), c.at("False"):
		return &syntax.Constant{Span: span, Value: c.next().Text == "True"}
	case c.accept("..."):
		return &syntax.Name{Span: span, ID: "Ellipsis"}
	case c.atKind(lex.PipelineOpen), c.atKind(lex.CaptureOpen):
		return c.commands()
	case c.at("("):
		return c.parenthesized()
	case c.at("["):
		return c.list()
	case c.at("{"):
		return c.setOrDict()
	case c.at("|") && c.token(c.pos-1).Kind == lex.ExprOpen:
		c.failHere("a pipeline starts with (|, without a space")
	}
	c.failExpected("an expression")
	return nil
}

// arguments reads those of a call, and its closing parenthesis.
func (c *cursor) arguments(call *syntax.Call) {
	seen := map[string]bool{}
	unpacked := false // whether ** has come
	for !c.at(")") {
		switch {
		case c.accept("**"):
			unpacked = true
			call.Keywords = append(call.Keywords, syntax.Keyword{Value: c.expression()})
		case c.atNameBefore("="):
			name := c.name("")
			c.declare(seen, name, "keyword argument")
			c.next()
			call.Keywords = append(call.Keywords, syntax.Keyword{Name: name.ID, Value: c.expression()})
		case unpacked && c.at("*"):
			c.failHere("a * argument cannot follow a ** argument")
		default:
			call.Args = append(call.Args, c.positional(call))
		}
		if c.atLoop() {
			c.failHere(loneGenerator)
		}
		if !c.accept(",") {
			break
		}
	}
	c.closeItems(")")
}

const loneGenerator = "a generator needs parentheses of its own unless it is the only argument"

func (c *cursor) positional(call *syntax.Call) syntax.Expr {
	first := c.pos
	arg := c.starrable(c.expression)
	if _, starred := arg.(*syntax.Starred); !starred && len(call.Keywords) > 0 && !c.at("=") {
		c.fail(arg, "a positional argument follows a keyword argument")
	}
	if !c.atLoop() {
		return arg
	}
	generator := c.comprehension(first, syntax.GeneratorKind, nil, arg)
	if len(call.Args) > 0 || c.at(",") {
		c.fail(generator, loneGenerator)
	}
	return generator
}

// subscript reads a key, and its closing bracket.
func (c *cursor) subscript() syntax.Expr {
	key := c.tupleOf(c.slice)
	if _, starred := key.(*syntax.Starred); starred {
		key = &syntax.Display{Span: key.Where(), Kind: syntax.TupleKind, Items: []syntax.Expr{key}}
	}
	c.closeItems("]")
	return key
}

func (c *cursor) slice() syntax.Expr {
	first := c.pos
	if c.at("*") || c.atNameBefore(":=") {
		return c.starrable(c.expression)
	}
	slice := new(syntax.Slice)
	if !c.at(":") {
		slice.Low = c.expression()
	}
	if !c.accept(":") {
		return slice.Low
	}
	slice.High = c.sliceBound()
	if c.accept(":") {
		slice.Step = c.sliceBound()
	}
	slice.Span = c.since(first)
	return slice
}

func (c *cursor) sliceBound() syntax.Expr {
	if c.at(":") || c.at(",") || c.at("]") {
		return nil
	}
	return c.expression()
}
