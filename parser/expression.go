package parser

import (
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// precedence is how tightly an operator binds.
type precedence int

const (
	noOperator precedence = iota
	disjunction
	conjunction
	negation
	comparison
	bitOr
	bitXor
	bitAnd
	shift
	sum
	product
	sign
	power
)

var binaryPrecedence = [...]precedence{
	syntax.Add: sum, syntax.Sub: sum,
	syntax.Mul: product, syntax.Div: product, syntax.FloorDiv: product, syntax.Mod: product, syntax.MatMul: product,
	syntax.Pow:       power,
	syntax.ShiftLeft: shift, syntax.ShiftRight: shift,
	syntax.BitAnd: bitAnd, syntax.BitOr: bitOr, syntax.BitXor: bitXor,
}

func binaryOp(text string) (syntax.BinaryOp, precedence) {
	for i, level := range binaryPrecedence {
		if op := syntax.BinaryOp(i); op.String() == text {
			return op, level
		}
	}
	return 0, noOperator
}

// infixPrecedence gives that of the next token, as an operator between two operands.
func (c *cursor) infixPrecedence() precedence {
	switch text := symbol(c.peek()); text {
	case "", ",", ")", "]":
		return noOperator
	case "or":
		return disjunction
	case "and":
		return conjunction
	case "<", "<=", ">", ">=", "==", "!=", "in", "not", "is":
		return comparison
	default:
		_, level := binaryOp(text)
		return level
	}
}

// wholeExpression reads all the tokens as Python's eval does.
func (c *cursor) wholeExpression() syntax.Expr {
	whole := c.tupleOf(c.expression)
	if !c.atKind(lex.End) {
		c.failExpected("an operator or the end of the text")
	}
	c.check(whole)
	return whole
}

// namedExpression reads an expression where := needs no parentheses.
func (c *cursor) namedExpression() syntax.Expr {
	first := c.pos
	if !c.atNameBefore(":=") {
		return c.expression()
	}
	c.pos += 2
	value := c.expression()
	return &syntax.Walrus{Span: c.since(first), Name: c.nameAt(first), Value: value}
}

func (c *cursor) atNameBefore(text string) bool {
	return c.atKind(lex.Name) && symbol(c.token(c.pos+1)) == text
}

func (c *cursor) expression() syntax.Expr {
	c.descend()
	defer c.ascend()
	if c.at("lambda") {
		return c.lambda()
	}
	first := c.pos
	then := c.climb(disjunction)
	if !c.accept("if") {
		return then
	}
	test := c.climb(disjunction)
	c.expect("else")
	otherwise := c.expression()
	return &syntax.Conditional{Span: c.since(first), Test: test, Then: then, Else: otherwise}
}

// climb reads operands joined by operators that bind at least as tightly as lowest.
func (c *cursor) climb(lowest precedence) syntax.Expr {
	first := c.pos
	x := c.prefixed(lowest)
	for level := c.infixPrecedence(); level >= lowest; level = c.infixPrecedence() {
		switch level {
		case comparison:
			x = c.comparisons(first, x)
		case disjunction, conjunction:
			c.next()
			y := c.climb(level + 1)
			x = &syntax.Logical{Span: c.since(first), And: level == conjunction, X: x, Y: y}
		default:
			op, _ := binaryOp(c.next().Text)
			// ** groups to the right, and takes a signed exponent.
			y := c.nested(min(level+1, sign))
			x = &syntax.Binary{Span: c.since(first), Op: op, X: x, Y: y}
		}
	}
	return x
}

// nested is climb where it may recur without end.
func (c *cursor) nested(lowest precedence) syntax.Expr {
	c.descend()
	defer c.ascend()
	return c.climb(lowest)
}

func (c *cursor) prefixed(lowest precedence) syntax.Expr {
	first := c.pos
	var op syntax.UnaryOp
	switch {
	case lowest <= negation && c.accept("not"):
		x := c.nested(negation)
		return &syntax.Not{Span: c.since(first), X: x}
	case c.accept("-"):
		op = syntax.Neg
	case c.accept("+"):
		op = syntax.Pos
	case c.accept("~"):
		op = syntax.Invert
	default:
		return c.primary()
	}
	x := c.nested(sign)
	if negative, ok := negated(x); ok && op == syntax.Neg {
		return &syntax.Constant{Span: c.since(first), Value: negative}
	}
	return &syntax.Unary{Span: c.since(first), Op: op, X: x}
}

func (c *cursor) comparisons(first int, x syntax.Expr) syntax.Expr {
	chain := &syntax.Compare{Operands: []syntax.Expr{x}}
	for c.infixPrecedence() == comparison {
		chain.Ops = append(chain.Ops, c.compareOp())
		chain.Operands = append(chain.Operands, c.climb(bitOr))
	}
	chain.Span = c.since(first)
	return chain
}

func (c *cursor) compareOp() syntax.CompareOp {
	text := c.next().Text
	switch {
	case text == "not":
		c.expect("in")
		return syntax.NotIn
	case text == "is" && c.accept("not"):
		return syntax.IsNot
	}
	op := syntax.Less
	for op.String() != text {
		op++
	}
	return op
}
