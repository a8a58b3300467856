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
		if c.token(i).Kind == lex.ExprOpen {
			i += max(0, slices.IndexFunc(c.tokens[i:], func(t lex.Token) bool { return t.Kind == lex.ExprClose }))
		}
		i++
	}
	return c.token(i).Kind == lex.InArrow
}

// operand reads a word, or an expression that touches nothing.
func (c *cursor) operand() syntax.Arg {
	first := c.pos
	parts := []syntax.Part{c.part()}
	for c.peek().Joined {
		parts = append(parts, c.part())
	}
	if len(parts) == 1 && parts[0].Expr != nil {
		return parts[0].Expr
	}
	for _, part := range parts {
		if part.Expr != nil {
			c.needNoParams(part.Expr)
		}
	}
	return &syntax.Word{Span: c.since(first), Parts: parts}
}

func (c *cursor) part() syntax.Part {
	if !c.atKind(lex.ExprOpen) {
		token := c.next()
		return syntax.Part{Span: c.spanAt(c.pos - 1), Quoting: quotings[token.Kind], Text: token.Text}
	}
	if before := c.token(c.pos - 1); c.peek().Joined && before.Kind == lex.Bare && strings.HasSuffix(before.Text, "$") {
		c.substitution = syntax.Span{Source: c.source, Start: before.End - 1, End: c.peek().End}
	}
	function := c.function()
	c.substitution = syntax.Span{}
	return syntax.Part{Span: function.Span, Quoting: syntax.Computed, Expr: function}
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
		c.fail(head, "NAME=value must be followed by a program; an assignment takes one value")
	}
	if c.atWord() || c.atKind(lex.PipelineOpen) {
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
