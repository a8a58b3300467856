package parser

import (
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// failCommand says why the grammar of commands cannot take the next token.
func (c *cursor) failCommand() {
	c.failIfJoined()
	last := c.token(c.pos - 1)
	switch last.Kind {
	case lex.Bar, lex.And, lex.Or:
		if c.atKind(lex.End) && c.lexError == nil {
			panic(&syntax.Error{Span: c.spanAt(c.pos - 1), Message: "a command must follow " + last.Text,
				Unfinished: true})
		}
	case lex.Equals:
		c.failAfter("a value")
	case lex.OutArrow, lex.StderrArrow, lex.StdinArrow:
		if last.Text[len(last.Text)-1] == '$' {
			c.failAfter("a variable's name")
		}
		c.failAfter("a file's name")
	case lex.Caret:
		c.failAfter("a program's name")
	case lex.At:
		c.failAfter("a cluster's name")
	default:
	}
	c.failHere("%s", c.misplaced())
}

// failAfter says what the last token needs after it.
func (c *cursor) failAfter(wanted string) {
	c.fail(c.spanAt(c.pos-1), "expected %s after %s, found %s", wanted, c.tokens[c.pos-1].Text, c.found())
}

// misplaced explains a token that is wrong where it stands.
func (c *cursor) misplaced() string {
	next, last := c.peek(), c.token(c.pos-1)
	switch {
	case next.Kind == lex.Variable:
		return "an assignment must be a command of its own, outside any pipeline"
	case next.Kind == lex.PipelineClose && last.Kind == lex.PipelineOpen:
		return "a pipeline cannot be empty"
	case next.Kind == lex.CaptureClose && last.Kind == lex.CaptureOpen:
		return "$( ) cannot be empty"
	case next.Kind == lex.Bar && last.Kind == lex.InArrow:
		return "no | is needed after " + last.Text
	case next.Kind == lex.InArrow:
		return "one name comes before " + next.Text + ", at the start of the pipeline: NAME " + next.Text + " COMMAND"
	case next.Kind == lex.PipelineOpen && !endsOperand(last.Kind):
		return "a pipeline in (| |) cannot be a stage; assign it to a name, or leave the brackets out"
	case !endsOperand(last.Kind):
		return "expected a command, found " + c.found()
	}
	return c.surplus()
}

func endsOperand(kind lex.Kind) bool {
	return kind.IsPiece() && kind.Nesting() == 0 || kind.Nesting() < 0 || kind == lex.StderrMerge
}

// surplus explains a token that follows something complete.
func (c *cursor) surplus() string {
	if c.atKind(lex.Background) {
		return "& cannot be used inside a block; start the whole block in the background, or use fork"
	}
	for i, nesting := c.pos-1, 0; i >= 0; i-- {
		token := c.tokens[i]
		nesting += token.Kind.Nesting()
		switch {
		case nesting == 0 && token.Kind == lex.OutArrow:
			return token.Text + " takes one name and ends the pipeline, but " + c.found() + " follows"
		case nesting == 0 && token.Kind == lex.Equals:
			return "an assignment takes one value; quote text that has spaces, and put a pipeline in (| |)"
		}
	}
	return "unexpected " + c.found()
}

// failExpected says why an expression cannot go on with the next token.
func (c *cursor) failExpected(wanted string) {
	switch text := symbol(c.peek()); text {
	case "yield", "await", "async":
		c.failHere("%s is not supported", text)
	case "assert", "break", "class", "continue", "def", "del", "elif", "except", "finally", "from",
		"global", "import", "nonlocal", "pass", "raise", "return", "try", "while", "with", ";":
		c.failHere("%q belongs to a Python statement, and statements are not supported", text)
	case "=":
		c.failHere("= is not supported in an expression: compare with ==, bind with :=, " +
			"and put lambda before parameters that have defaults")
	case ":=":
		c.failHere(":= needs a plain name on its left, and parentheses around both sides")
	case "|", "&":
		if symbol(c.token(c.pos-1)) == text {
			c.fail(c.span(c.pos-1, c.pos+1), `Python writes "and" and "or", not && and ||`)
		}
	}
	c.failHere("expected %s, found %s", wanted, c.found())
}
