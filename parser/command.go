package parser

import (
	"strings"

	"marceau/internal/syntax"
)

// buildChain and the functions under it turn what the grammar matched into the
// syntax tree, spelling out the shorthands.
func (c *cursor) buildChain(rule *chainRule) *syntax.Chain {
	first := c.buildCommand(&rule.First)
	chain := &syntax.Chain{Span: first.Where(), Links: []syntax.Link{{Command: first}}}
	for _, next := range rule.Rest {
		link := syntax.Link{When: syntax.OnSuccess, Command: c.buildCommand(&next.Command)}
		if next.Joint == "||" {
			link.When = syntax.OnFailure
		}
		chain.Links = append(chain.Links, link)
		chain.Span = chain.To(link.Command.Where())
	}
	return chain
}

func (c *cursor) buildCommand(rule *commandRule) syntax.Command {
	span := c.span(rule.Pos.Offset, rule.EndPos.Offset)
	if rule.Value != nil {
		assigned := c.buildArg(rule.Value)
		c.needNoSpread(assigned)
		return &syntax.Assignment{Span: span, Name: c.nameAt(rule.Pos.Offset), Value: assigned}
	}
	return c.buildPipeline(rule.Pipeline, span)
}

func (c *cursor) buildArg(rule *argRule) syntax.Arg {
	if rule.Block != nil {
		return c.buildBlock(rule.Block)
	}
	return rule.Operand
}

func (c *cursor) buildPipeline(rule *pipelineRule, span syntax.Span) *syntax.Pipeline {
	pipeline := &syntax.Pipeline{Span: span, Params: c.buildParams(rule.Params)}
	if rule.Input != nil {
		pipeline.Stages = append(pipeline.Stages, c.buildInput(rule.Input))
	}
	for i := range rule.Stages {
		pipeline.Stages = append(pipeline.Stages, c.buildStage(&rule.Stages[i]))
	}
	if rule.Output != nil {
		output := c.buildOutput(rule.Output)
		if last := len(pipeline.Stages) - 1; last >= 0 && pipeline.Stages[last].Stdin == nil {
			// In prog > out < in, the input is the program's.
			pipeline.Stages[last].Stdin, output.Stdin = output.Stdin, nil
		}
		if output.Stdin != nil {
			c.fail(output.Stdin, "one program must come before < FILE, and takes only one")
		}
		pipeline.Stages = append(pipeline.Stages, output)
	}
	return pipeline
}

func (c *cursor) buildInput(rule *inputRule) *syntax.Stage {
	operator, arrow := "read", c.spanAt(rule.Arrow.Pos.Offset)
	if rule.Arrow.Value == "<$" {
		operator = "load"
	}
	stage := shorthand(operator, arrow, rule.Name)
	stage.Span = rule.Name.Where().To(arrow)
	return stage
}

func (c *cursor) buildOutput(rule *outputRule) *syntax.Stage {
	operator := "write"
	if strings.HasSuffix(rule.Arrow, "$") {
		operator = "store"
	}
	stage := shorthand(operator, c.spanAt(rule.Pos.Offset), rule.Name)
	stage.Span = c.span(rule.Pos.Offset, rule.EndPos.Offset)
	stage.Append = strings.Contains(rule.Arrow, ">>")
	stage.Absorbs = strings.Contains(rule.Arrow, "&")
	if strings.HasPrefix(rule.Arrow, "&") {
		stage.Stderr = []syntax.StderrRedirect{{Span: stage.Name.Span}}
	}
	c.addRedirects(stage, rule.Redirects)
	return stage
}

func (c *cursor) buildStage(rule *stageRule) *syntax.Stage {
	var stage *syntax.Stage
	switch {
	case rule.Mark.Value == "@":
		stage = shorthand("remote", c.spanAt(rule.Mark.Pos.Offset), rule.Head)
	case rule.Mark.Value == "^":
		stage = &syntax.Stage{Form: syntax.Executable, Name: c.asWord(rule.Head)}
	case isComputed(rule.Head):
		stage = shorthand("map", rule.Head.Where(), rule.Head)
	default:
		stage = &syntax.Stage{Form: syntax.Named, Name: c.asWord(rule.Head)}
	}
	stage.Span = c.span(rule.Pos.Offset, rule.EndPos.Offset)
	for i := range rule.Args {
		arg := c.buildArg(&rule.Args[i])
		if block, ok := arg.(*syntax.Pipeline); ok {
			block.Operand = !isNamed(stage, "assign")
		}
		stage.Args = append(stage.Args, arg)
	}
	for _, env := range rule.Env {
		span := c.spanAt(env.Name.Pos.Offset).To(env.Value.Where())
		stage.Env = append(stage.Env, syntax.EnvSetting{Span: span, Name: env.Name.Value, Value: c.asWord(env.Value)})
	}
	c.addRedirects(stage, rule.Redirects)
	return stage
}

func (c *cursor) addRedirects(stage *syntax.Stage, rules []redirectRule) {
	for _, rule := range rules {
		span := c.span(rule.Pos.Offset, rule.EndPos.Offset)
		switch {
		case rule.Arrow != "<":
			stage.Stderr = append(stage.Stderr,
				syntax.StderrRedirect{Span: span, Append: rule.Arrow == "2>>", Target: rule.Target})
		case stage.Stdin != nil:
			c.fail(span, "a program takes only one < FILE")
		default:
			stage.Stdin = rule.Target
		}
	}
}

// shorthand makes the stage for an operator that was written as the given sign.
func shorthand(operator string, sign syntax.Span, arg syntax.Arg) *syntax.Stage {
	name := &syntax.Word{Span: sign, Parts: []syntax.Part{{Span: sign, Text: operator}}}
	return &syntax.Stage{Form: syntax.Shorthand, Name: name, Args: []syntax.Arg{arg}}
}
