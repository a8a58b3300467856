package parser

import (
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// suspects gives the first word of each line that continues a command without looking
// as if it did, in the block that opens at some token.
func (c *cursor) suspects(opening int) []*syntax.Name {
	var found []*syntax.Name
	command := opening + 1
	for i := command; c.token(i).Kind != lex.End && c.token(i).Kind.Nesting() >= 0; i = c.after(i) {
		switch c.tokens[i-1].Kind {
		case lex.Semicolon, lex.And, lex.Or, lex.Colon, lex.PipelineOpen, lex.CaptureOpen:
			command = i
		case lex.Bar:
		default:
			if c.startsLineWithWord(i) && c.indentAt(i) <= c.indentAt(command) {
				found = append(found, c.nameAt(i))
			}
		}
	}
	return found
}

func (c *cursor) startsLineWithWord(index int) bool {
	token := c.tokens[index]
	if token.Joined || token.Kind != lex.Bare && token.Kind != lex.Variable && token.Kind != lex.EnvName {
		return false
	}
	return c.startsLine(index)
}

func (c *cursor) startsLine(index int) bool {
	gap := c.source.Text[c.tokens[index-1].End:c.tokens[index].Start]
	return strings.Contains(gap, "\n") && !strings.HasSuffix(strings.TrimSpace(gap), `\`)
}

// indentAt gives the width of the white space that starts a token's line.
func (c *cursor) indentAt(index int) int {
	const tabWidth = 8
	line, _ := c.spanAt(index).Line()
	width := 0
	for _, char := range line[:len(line)-len(strings.TrimLeftFunc(line, lex.IsSpace))] {
		width++
		if char == '\t' {
			width += (tabWidth - width%tabWidth) % tabWidth
		}
	}
	return width
}

func (c *cursor) failSuspect(word *syntax.Name) {
	panic(&syntax.Error{Span: word.Span, Message: syntax.MissingSemicolon(word.ID)})
}

// failIfJoined explains a fault at the cursor by a missing ; or space in its block, if that is likely.
func (c *cursor) failIfJoined() {
	opening := c.pos - 1
	for nesting := 0; opening >= 0; opening-- {
		nesting += c.tokens[opening].Kind.Nesting()
		if nesting > 0 {
			break
		}
	}
	if opening < 0 || c.atKind(lex.End) {
		return
	}
	if suspects := c.suspects(opening); len(suspects) > 0 && suspects[0].Start <= c.peek().Start {
		c.failSuspect(suspects[0])
	}
	if c.atWord() && c.startsLine(c.pos) {
		c.failHere("this line would continue the command above: end that with ;, or with | to pipe its rows")
	}
	if c.looksLikeDefault(opening + 1) {
		c.fail(c.spanAt(opening+1), "write a default as name=(8), with no spaces around = and one after the colon")
	}
}

// looksLikeDefault says whether a block starts with NAME = (...) and a colon, which was not read as a parameter.
func (c *cursor) looksLikeDefault(first int) bool {
	if c.token(first+1).Kind != lex.Equals || c.token(first+2).Kind != lex.ExprOpen {
		return false
	}
	after := c.token(c.after(first + 2))
	return after.Joined && after.Kind == lex.Bare && strings.ContainsAny(after.Text[:1], ":,")
}

// usesBlockForms says whether a block has anything that marcel lacks. If not, it
// may be an old one that relies on its lines being joined.
func usesBlockForms(block *syntax.Pipeline) bool {
	found := false
	syntax.Inspect(block, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Pipeline:
			found = found || node.IsBlock() || node.HasDefaults()
		case *syntax.Stage:
			found = found || isNamed(node, "if", "while", "repeat", "try", "defer", "fail")
		case *syntax.Word:
			for _, part := range node.Parts {
				if part.Dollar != nil {
					return false
				}
			}
		case *syntax.Spread, *syntax.Commands:
			found = true
		}
		return !found
	})
	return found
}
