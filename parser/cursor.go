package parser

import (
	"fmt"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// cursor is a position in the tokens of a source. Its rules never backtrack,
// and give up by panicking with a *syntax.Error.
type cursor struct {
	source *syntax.Source
	tokens []lex.Token // The last is lex.End.
	pos    int
	// lexError is why the tokens end, unless the text does. It waits until the
	// parser gets there, because an earlier fault is the one to report, and
	// makes unfinished input wrong.
	lexError *syntax.Error
	depth    int // of the recursion in an expression
	// spreadAt is the token after the latest parenthesis that opened a whole argument.
	spreadAt int
	// grammar is borrowed, and fed made, when the first command is met.
	grammar *grammar
	fed     *lexer.PeekingLexer
}

func newCursor(source *syntax.Source, read func(*syntax.Source) ([]lex.Token, *syntax.Error)) *cursor {
	tokens, err := read(source)
	tokens = slices.DeleteFunc(tokens, func(t lex.Token) bool { return t.Kind == lex.Comment })
	end := lex.Token{Kind: lex.End}
	if len(tokens) > 0 {
		end.Start = tokens[len(tokens)-1].End
		end.End = end.Start
	}
	return &cursor{source: source, tokens: append(tokens, end), lexError: err}
}

func (c *cursor) peek() *lex.Token { return &c.tokens[c.pos] }

// token gives the token at an index, or lex.End if there is none.
func (c *cursor) token(index int) *lex.Token {
	if index < 0 || index >= len(c.tokens) {
		index = len(c.tokens) - 1
	}
	return &c.tokens[index]
}

func (c *cursor) next() *lex.Token {
	c.pos++
	return &c.tokens[c.pos-1]
}

func (c *cursor) atKind(kind lex.Kind) bool { return c.peek().Kind == kind }

func (c *cursor) acceptKind(kind lex.Kind) bool { return c.advanceIf(c.atKind(kind)) }

// symbol gives the text of a Python operator or keyword, and "" for any other token.
func symbol(t *lex.Token) string {
	if t.Kind == lex.Operator || t.Kind == lex.Keyword {
		return t.Text
	}
	return ""
}

func (c *cursor) at(text string) bool { return symbol(c.peek()) == text }

func (c *cursor) accept(text string) bool { return c.advanceIf(c.at(text)) }

func (c *cursor) advanceIf(matched bool) bool {
	if matched {
		c.pos++
	}
	return matched
}

func (c *cursor) expect(text string) {
	if !c.accept(text) {
		c.failExpected(`"` + text + `"`)
	}
}

// span covers the tokens from first up to, but without, end.
func (c *cursor) span(first, end int) syntax.Span {
	return syntax.Span{Source: c.source, Start: c.tokens[first].Start, End: c.tokens[end-1].End}
}

func (c *cursor) spanAt(index int) syntax.Span { return c.span(index, index+1) }

// since covers the tokens read from first on.
func (c *cursor) since(first int) syntax.Span { return c.span(first, c.pos) }

func (c *cursor) nameAt(index int) *syntax.Name {
	return &syntax.Name{Span: c.spanAt(index), ID: c.tokens[index].Text}
}

// fail gives up. At the end of the tokens the lexer's error, if any, is the cause.
func (c *cursor) fail(culprit syntax.Node, format string, args ...any) {
	err := &syntax.Error{Span: culprit.Where(), Message: fmt.Sprintf(format, args...)}
	if c.atKind(lex.End) && c.lexError != nil {
		err = c.lexError
	}
	panic(err)
}

// attempt runs a rule, and gives the error with which it gives up, if any.
func (c *cursor) attempt(rule func()) (err *syntax.Error) {
	defer func() { err = lex.Recovered(recover()) }()
	rule()
	return nil
}

// after gives the index that follows a token or, for an opening bracket, its closing one.
func (c *cursor) after(index int) int {
	for nesting := 0; index < len(c.tokens)-1; {
		nesting += c.tokens[index].Kind.Nesting()
		index++
		if nesting <= 0 {
			break
		}
	}
	return index
}

// failHere blames the next token.
func (c *cursor) failHere(format string, args ...any) { c.fail(c.spanAt(c.pos), format, args...) }

// found describes the next token for a message.
func (c *cursor) found() string {
	switch c.peek().Kind {
	case lex.End:
		return "the end of the text"
	case lex.Newline:
		return "the end of the line"
	case lex.String, lex.Bytes, lex.FStringOpen:
		return "a string"
	default:
		return fmt.Sprintf("%.40q", c.peek().Text)
	}
}

// declare adds a name to a set, in which it must be new.
func (c *cursor) declare(seen map[string]bool, name *syntax.Name, what string) {
	if seen[name.ID] {
		c.fail(name, "duplicate %s %s", what, name.ID)
	}
	seen[name.ID] = true
}
