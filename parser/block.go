package parser

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// buildBlock builds what stands in (| |) or $( ).
func (c *cursor) buildBlock(rule *blockRule) *syntax.Pipeline {
	first, end := rule.Pos.Offset, rule.EndPos.Offset
	block := &syntax.Pipeline{Span: c.span(first, end), Params: c.buildParams(rule.Params)}
	block.Chains = []*syntax.Chain{c.buildChain(&rule.First)}
	for i, next := range rule.Rest {
		if next.Chain != nil {
			block.Chains = append(block.Chains, c.buildChain(next.Chain))
		} else if i < len(rule.Rest)-1 {
			c.fail(block.Chains[len(block.Chains)-1], "only one ; can follow a command")
		}
	}
	links := block.Chains[0].Links
	lone, isPipeline := links[0].Command.(*syntax.Pipeline)
	if isPipeline && len(links) == 1 && len(rule.Rest) == 0 && c.tokens[first].Kind == lex.PipelineOpen {
		block.Stages, block.Chains = lone.Stages, nil
	}
	noteEffects(block)
	block.Suspects = c.suspects(first)
	if len(block.Suspects) > 0 && usesBlockForms(block) {
		c.failSuspect(block.Suspects[0])
	}
	return block
}

func (c *cursor) buildParams(rules []paramRule) []*syntax.Parameter {
	var params []*syntax.Parameter
	seen, hasRest := map[string]bool{}, false
	for _, rule := range rules {
		name := c.nameAt(rule.Token.Pos.Offset)
		c.declare(seen, name, "parameter")
		switch {
		case rule.Rest && rule.Default != nil:
			c.fail(name, "a * parameter cannot have a default")
		case rule.Rest && hasRest:
			c.fail(name, "* may come only once among parameters")
		}
		hasRest = hasRest || rule.Rest
		params = append(params, &syntax.Parameter{Name: *name, Default: rule.Default, Rest: rule.Rest})
	}
	return params
}

// noteEffects finds what a block assigns, and whether it defers.
func noteEffects(block *syntax.Pipeline) {
	assign := func(name string) {
		if block.Param(name) == nil && !slices.Contains(block.Assigned, name) {
			block.Assigned = append(block.Assigned, name)
		}
	}
	syntax.Inspect(block, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assignment:
			assign(node.Name.ID)
			return false
		case *syntax.Stage:
			block.Defers = block.Defers || isNamed(node, "defer")
			for _, arg := range node.Args {
				if operand, ok := arg.(*syntax.Pipeline); ok && operand.Operand {
					block.Defers = block.Defers || operand.Defers
					for _, name := range operand.Assigned {
						assign(name)
					}
				}
			}
			return false
		case *syntax.Parameter:
			return false
		}
		return true
	})
}

func isNamed(stage *syntax.Stage, names ...string) bool {
	name, _ := stage.Name.Literal()
	return stage.Form == syntax.Named && slices.Contains(names, name)
}

// commands reads (| ... |) or $(...) as an expression.
func (c *cursor) commands() *syntax.Commands {
	commands := &syntax.Commands{Captured: c.atKind(lex.CaptureOpen)}
	commands.Pipeline = c.block()
	commands.Span = commands.Pipeline.Span
	for _, use := range syntax.Uses(commands.Pipeline) {
		commands.Names = append(commands.Names, &syntax.Name{Span: commands.Span, ID: use.Name})
	}
	return commands
}

// capture reads $(...) in a word. What is Python but no command is a dollar sign and an expression.
func (c *cursor) capture() []syntax.Part {
	first, end := c.pos, c.after(c.pos)
	span := c.span(first, end)
	dollar := c.asPython(span)
	var commands *syntax.Commands
	err := c.attempt(func() { commands = c.commands() })
	switch {
	case err == nil:
		function := &syntax.Lambda{Span: span, Body: commands}
		return []syntax.Part{{Span: span, Quoting: syntax.Computed, Expr: function, Dollar: dollar}}
	case dollar == nil:
		panic(err)
	}
	c.pos = end
	sign := syntax.Span{Source: c.source, Start: span.Start, End: span.Start + 1}
	return []syntax.Part{{Span: sign, Text: "$"}, {Span: dollar.Span, Quoting: syntax.Computed, Expr: dollar}}
}

// asPython reads the brackets of $(...) as an expression in a word, or gives nil.
func (c *cursor) asPython(span syntax.Span) *syntax.Lambda {
	python := newCursor(c.source, func(source *syntax.Source) ([]lex.Token, *syntax.Error) {
		return lex.Embedded(source, span.Start+len("$"), span.End)
	})
	if python.lexError != nil {
		return nil
	}
	function, err := parse(python, (*cursor).function)
	if err != nil || len(function.Params) > 0 {
		return nil
	}
	return function
}
