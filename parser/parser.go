// Package parser turns the text of a script into a syntax tree. It needs no
// variables and no PATH, so a text always has the same tree.
package parser

import (
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// Parse reads a whole script. Its error is a *syntax.Error, which says whether
// more input could complete the script.
func Parse(source *syntax.Source) (*syntax.Script, error) {
	c := newCursor(source, lex.Script)
	script, err := parse(c, (*cursor).script)
	if sh := c.shSyntax(err); sh != nil {
		return nil, sh
	}
	return script, err
}

// ParseExpression reads plain Python, with no parentheses needed around it.
// Its error is a *syntax.Error.
func ParseExpression(source *syntax.Source) (syntax.Expr, error) {
	return parse(newCursor(source, lex.Expression), (*cursor).wholeExpression)
}

// parse runs a rule, and returns the error with which it gives up.
func parse[T any](c *cursor, rule func(*cursor) T) (tree T, err error) {
	defer func() {
		if c.grammar != nil {
			c.grammar.giveBack()
		}
		if failure := lex.Recovered(recover()); failure != nil {
			err = failure
		}
	}()
	parsed := rule(c)
	if c.lexError != nil {
		return tree, c.lexError
	}
	return parsed, nil
}
