package parser

import (
	"slices"
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

var quotings = [...]syntax.Quoting{
	lex.Bare:         syntax.Bare,
	lex.Escaped:      syntax.Escaped,
	lex.SingleQuoted: syntax.SingleQuoted,
	lex.DoubleQuoted: syntax.DoubleQuoted,
	lex.ShellEscaped: syntax.ShellEscaped,
}

func (c *cursor) atWord() bool { return c.peek().Kind.IsPiece() }

// atInputName says whether a word is next, with < or <$ after it.
func (c *cursor) atInputName() bool {
	if !c.atWord() {
		return false
	}
	i := c.pos
	for i == c.pos || c.token(i).Joined {
		i = c.after(i)
	}
	return c.token(i).Kind == lex.InArrow
}

// argument is operand where (*xs) may stand.
func (c *cursor) argument() syntax.Arg {
	if end := c.after(c.pos); c.atKind(lex.ExprOpen) && !c.token(end).Joined {
		c.spreadAt = c.pos + 1
	}
	arg := c.operand()
	if function, ok := arg.(*syntax.Lambda); ok {
		if starred, ok := function.Body.(*syntax.Starred); ok {
			return &syntax.Spread{Span: function.Span, Items: &syntax.Lambda{Span: function.Span, Body: starred.X}}
		}
	}
	return arg
}

func (c *cursor) needNoSpread(arg syntax.Arg) {
	if _, isSpread := arg.(*syntax.Spread); isSpread {
		c.fail(arg, "a starred expression cannot stand alone; add a comma to make a tuple")
	}
}

// operand reads a word, or an expression that touches nothing.
func (c *cursor) operand() syntax.Arg {
	first := c.pos
	parts := c.parts()
	for c.peek().Joined {
		parts = append(parts, c.parts()...)
	}
	if len(parts) == 1 && c.tokens[first].Kind == lex.ExprOpen {
		return parts[0].Expr
	}
	namesFunction := len(parts) == 2 && parts[0].Quoting == syntax.Bare && strings.HasSuffix(parts[0].Text, "=")
	for _, part := range parts {
		if part.Expr != nil && !namesFunction {
			c.needNoParams(part.Expr)
		}
	}
	return &syntax.Word{Span: c.since(first), Parts: parts}
}

// parts reads one piece of a word.
func (c *cursor) parts() []syntax.Part {
	switch c.peek().Kind {
	case lex.CaptureOpen:
		return c.capture()
	case lex.ExprOpen:
		function := c.function()
		return []syntax.Part{{Span: function.Span, Quoting: syntax.Computed, Expr: function}}
	default:
		token := c.next()
		return []syntax.Part{{Span: c.spanAt(c.pos - 1), Quoting: quotings[token.Kind], Text: token.Text}}
	}
}

// stageHead reads a stage's first word. Unless ^ or @ marks it, one that holds
// an expression is the whole stage.
func (c *cursor) stageHead() syntax.Arg {
	before := c.token(c.pos - 1).Kind
	head := c.operand()
	if before == lex.Caret || before == lex.At || !isComputed(head) {
		return head
	}
	if endsOperand(before) {
		c.failIfJoined()
		c.fail(head, "NAME=value must be followed by a program; an assignment takes one value")
	}
	if c.atWord() || c.atKind(lex.PipelineOpen) {
		c.failIfJoined()
		advice := "is a | missing?"
		if _, isWord := head.(*syntax.Word); isWord {
			advice = "put a space between an operator and its (, or ^ before a program's computed name"
		}
		c.failHere("a stage that is an expression takes no arguments; %s", advice)
	}
	return head
}

func isComputed(arg syntax.Arg) bool {
	word, ok := arg.(*syntax.Word)
	return !ok || slices.ContainsFunc(word.Parts, func(part syntax.Part) bool { return part.Expr != nil })
}

// asWord makes a word of an operand, where only text will do.
func (c *cursor) asWord(arg syntax.Arg) *syntax.Word {
	function, ok := arg.(*syntax.Lambda)
	if !ok {
		return arg.(*syntax.Word)
	}
	c.needNoParams(function)
	part := syntax.Part{Span: function.Span, Quoting: syntax.Computed, Expr: function}
	return &syntax.Word{Span: function.Span, Parts: []syntax.Part{part}}
}

func (c *cursor) needNoParams(function *syntax.Lambda) {
	if len(function.Params) > 0 {
		c.fail(function, "a function with parameters cannot be part of a word; put spaces around it")
	}
}
