package parser

import (
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// function reads an expression in the shell's parentheses.
func (c *cursor) function() *syntax.Lambda {
	first := c.pos
	c.next()
	function := new(syntax.Lambda)
	if c.atParamList() {
		c.accept("lambda")
		function.Params = c.params()
	}
	bodyStart := c.pos
	function.Body = c.bareGroup()
	if c.atKind(lex.Conversion) || c.atKind(lex.SpecColon) {
		function.Body = c.formatted(function.Body, bodyStart)
	}
	if !c.atKind(lex.ExprClose) {
		c.failExpected(`an operator or ")"`)
	}
	// Checked while the ) is still next, so that a fault is never taken for
	// the result of unfinished input.
	c.check(function.Body)
	c.next()
	function.Span = c.since(first)
	return function
}

// atParamList looks for the shell's own short form of a parameter list: an
// optional lambda, names and *names with commas between them, and a colon.
func (c *cursor) atParamList() bool {
	i := c.pos
	skip := func(text string) bool {
		matched := symbol(c.token(i)) == text
		if matched {
			i++
		}
		return matched
	}
	skip("lambda")
	for !skip(":") {
		skip("*")
		if c.token(i).Kind != lex.Name {
			return false
		}
		i++
		if !skip(",") {
			return skip(":")
		}
	}
	return true
}

func (c *cursor) lambda() syntax.Expr {
	first := c.pos
	c.next()
	params := c.params()
	body := c.expression()
	return &syntax.Lambda{Span: c.since(first), Params: params, Body: body}
}

// paramList is a list of parameters while it is being read.
type paramList struct {
	params []syntax.Param
	seen   map[string]bool
	kind   syntax.ParamKind // of the next plain name
}

// params reads parameters and the colon after them.
func (c *cursor) params() []syntax.Param {
	list := paramList{seen: map[string]bool{}, kind: syntax.Ordinary}
	for !c.at(":") {
		c.paramItem(&list)
		if !c.accept(",") {
			break
		}
	}
	c.expect(":")
	return list.params
}

func (c *cursor) paramItem(list *paramList) {
	switch {
	case list.kind == syntax.RestKeywords:
		c.failHere("no parameter can follow the ** parameter")
	case c.at("/"):
		if len(list.params) == 0 || list.kind != syntax.Ordinary || list.params[0].Kind == syntax.PositionalOnly {
			c.failHere("/ may come once, after a parameter and before any *")
		}
		c.next()
		for i := range list.params {
			list.params[i].Kind = syntax.PositionalOnly
		}
	case c.at("*"):
		c.starParam(list)
	case c.accept("**"):
		list.kind = syntax.RestKeywords
		c.param(list, syntax.RestKeywords)
	default:
		c.param(list, list.kind)
	}
}

func (c *cursor) starParam(list *paramList) {
	if list.kind != syntax.Ordinary {
		c.failHere("* may come only once among parameters")
	}
	c.next()
	list.kind = syntax.KeywordOnly
	if !c.at(",") && !c.at(":") {
		c.param(list, syntax.Rest)
	} else if after := c.token(c.pos + 1).Kind; c.at(":") || after != lex.Name && after != lex.End {
		c.fail(c.spanAt(c.pos-1), "a named parameter must follow a bare *")
	}
}

func (c *cursor) param(list *paramList, kind syntax.ParamKind) {
	param := syntax.Param{Name: c.name("a parameter's name"), Kind: kind}
	c.declare(list.seen, param.Name, "parameter")
	switch count := len(list.params); {
	case c.at("=") && (kind == syntax.Rest || kind == syntax.RestKeywords):
		c.failHere("a * or ** parameter cannot have a default")
	case c.accept("="):
		param.Default = c.expression()
	case kind == syntax.Ordinary && count > 0 && list.params[count-1].Default != nil:
		c.fail(param.Name, "a parameter without a default follows one with a default")
	}
	list.params = append(list.params, param)
}

func (c *cursor) name(wanted string) *syntax.Name {
	if !c.acceptKind(lex.Name) {
		c.failExpected(wanted)
	}
	return c.nameAt(c.pos - 1)
}
