package parser

import (
	"math/big"
	"strconv"
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// numberValue converts a literal that the lexer has found valid.
func numberValue(text string) any {
	text = strings.ReplaceAll(text, "_", "")
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	if n, ok := new(big.Int).SetString(text, 0); ok {
		return narrowed(n)
	}
	f, _ := strconv.ParseFloat(text, 64) // Out of range is infinite, as in Python.
	return f
}

func narrowed(n *big.Int) any {
	if small := int(n.Int64()); n.IsInt64() && int64(small) == n.Int64() {
		return small
	}
	return n
}

// negated gives -x if x is a constant number.
func negated(x syntax.Expr) (any, bool) {
	if constant, ok := x.(*syntax.Constant); ok {
		switch n := constant.Value.(type) {
		case int:
			return narrowed(new(big.Int).Neg(big.NewInt(int64(n)))), true
		case *big.Int:
			return narrowed(new(big.Int).Neg(n)), true
		case float64:
			return -n, true
		}
	}
	return nil, false
}

func (c *cursor) atString() bool {
	return c.atKind(lex.String) || c.atKind(lex.Bytes) || c.atKind(lex.FStringOpen)
}

// adjacentStrings reads string literals that follow each other, as one.
func (c *cursor) adjacentStrings() syntax.Expr {
	first, isBytes := c.pos, c.atKind(lex.Bytes)
	var parts stringParts
	for c.atString() {
		if c.atKind(lex.Bytes) != isBytes {
			c.failHere("bytes and string literals cannot be joined")
		}
		if !c.acceptKind(lex.FStringOpen) {
			c.addText(&parts)
			continue
		}
		c.formatParts(&parts)
		if !c.acceptKind(lex.FStringClose) {
			c.failExpected("the end of the f-string")
		}
	}
	switch span := c.since(first); {
	case isBytes:
		return &syntax.Bytes{Span: span, Value: parts.text.String()}
	case parts.done == nil:
		return &syntax.Constant{Span: span, Value: parts.text.String()}
	default:
		return &syntax.FString{Span: span, Parts: parts.flush()}
	}
}

// stringParts gathers the parts of an f-string, merging texts that touch.
type stringParts struct {
	done []syntax.Expr
	text strings.Builder
	span syntax.Span // of text
}

func (p *stringParts) flush() []syntax.Expr {
	if p.text.Len() > 0 {
		p.done = append(p.done, &syntax.Constant{Span: p.span, Value: p.text.String()})
		p.text.Reset()
	}
	return p.done
}

// addText reads the next token as text.
func (c *cursor) addText(parts *stringParts) {
	if parts.text.Len() == 0 {
		parts.span = c.spanAt(c.pos)
	}
	parts.span.End = c.peek().End
	parts.text.WriteString(c.next().Text)
}

// formatParts reads the texts and fields of an f-string or a format spec.
func (c *cursor) formatParts(parts *stringParts) {
	for {
		switch {
		case c.atKind(lex.FormatText):
			c.addText(parts)
		case c.atKind(lex.FieldOpen):
			c.field(parts)
		default:
			return
		}
	}
}

func (c *cursor) field(parts *stringParts) {
	first := c.pos
	c.next()
	value := c.bareGroup()
	echoes := c.atKind(lex.Echo)
	if echoes {
		c.addText(parts)
	}
	field := c.formatted(value, first)
	if echoes && field.Conversion == 0 && field.Spec == nil {
		field.Conversion = 'r'
	}
	if !c.acceptKind(lex.FieldClose) {
		c.failExpected(`an operator or "}"`)
	}
	field.Span = c.since(first)
	parts.done = append(parts.flush(), field)
}

// formatted reads the conversion and the spec, if any, that follow a value.
func (c *cursor) formatted(value syntax.Expr, first int) *syntax.Formatted {
	field := &syntax.Formatted{Value: value}
	if c.atKind(lex.Conversion) {
		field.Conversion = c.next().Text[1]
	}
	if colon := c.pos; c.acceptKind(lex.SpecColon) {
		var spec stringParts
		c.formatParts(&spec)
		field.Spec = &syntax.FString{Span: c.since(colon), Parts: spec.flush()}
	}
	field.Span = c.since(first)
	return field
}
