// Package check finds what is wrong with a script without running it.
package check

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
	"marceau/parser"
)

// Script gives the faults of a script in the order of its text, or else its syntax error.
func Script(t *value.Thread, shell op.Shell, source *syntax.Source) ([]*diag.Error, error) {
	script, err := parser.Parse(source)
	if err != nil {
		return nil, err
	}
	c := &checker{thread: t, shell: shell, globals: map[string]bool{"__file__": true}, sourced: map[string]bool{}}
	c.define(script)
	for _, chain := range script.Chains {
		c.check(chain, surroundings{})
	}
	slices.SortStableFunc(c.faults, func(a, b *diag.Error) int { return a.Span.Start - b.Span.Start })
	return c.faults, nil
}

type checker struct {
	thread *value.Thread
	shell  op.Shell
	// globals has what the script and its libraries define, wherever they do.
	globals map[string]bool
	// unknowable is set if they may also define names that cannot be read from their text.
	unknowable bool
	sourced    map[string]bool
	faults     []*diag.Error
}

// surroundings is what encloses a piece of a script.
type surroundings struct {
	locals []string
	// piped is set if rows are known to be piped in, and columns if a name may be one of theirs.
	piped, columns bool
}

func (s surroundings) with(names ...string) surroundings {
	s.locals = slices.Concat(s.locals, names)
	return s
}

func (c *checker) check(node syntax.Node, around surroundings) {
	switch node := node.(type) {
	case *syntax.Pipeline:
		c.checkPipeline(node, around)
	case *syntax.Lambda:
		c.checkFunction(node, around)
	case *syntax.Word:
		for _, part := range node.Parts {
			if part.Expr != nil && part.Dollar == nil {
				c.checkFunction(part.Expr, around)
			}
		}
	default:
		for _, child := range syntax.Inside(node) {
			c.check(child, around)
		}
	}
}

func (c *checker) checkPipeline(p *syntax.Pipeline, around surroundings) {
	for _, word := range p.Suspects {
		c.faults = append(c.faults, diag.At(word, "%s", syntax.MissingSemicolon(word.ID)))
	}
	inside := around
	for _, param := range p.Params {
		c.check(param, around)
		inside = inside.with(param.ID)
	}
	if !p.Operand {
		inside = inside.with(p.Assigned...)
	}
	for _, chain := range p.Chains {
		c.check(chain, inside)
	}
	for i, stage := range p.Stages {
		inside.piped = inside.piped || i > 0
		c.checkStage(stage, inside)
	}
}

func (c *checker) checkStage(stage *syntax.Stage, around surroundings) {
	operator := c.operatorOf(stage, around)
	if operator != nil {
		c.checkArguments(stage, operator)
	}
	takesRows := operator != nil && !operator.OwnFlags && (around.piped || operator.Place == op.Downstream)
	for _, child := range syntax.Inside(stage) {
		inside := around
		if block, isBlock := child.(*syntax.Pipeline); isBlock {
			inside.piped = takesRows && len(block.Params) == 0
		} else if takesRows && !operator.Control && takesFunction(operator) {
			inside.columns = true
		}
		c.check(child, inside)
	}
}

// operatorOf gives the operator that a stage runs, unless a variable may hide it.
func (c *checker) operatorOf(stage *syntax.Stage, around surroundings) *op.Op {
	name, _ := stage.Name.Literal()
	hidden := c.globals[name] || slices.Contains(around.locals, name)
	if stage.Form == syntax.Executable || stage.Form == syntax.Named && hidden {
		return nil
	}
	return c.shell.Operators().Find(name)
}

func takesFunction(operator *op.Op) bool {
	mayBe := func(kind op.Kind) bool { return kind == op.Function || kind == op.Written }
	return slices.ContainsFunc(operator.Operands, func(operand op.Operand) bool { return mayBe(operand.Kind) }) ||
		slices.ContainsFunc(operator.Flags, func(flag op.Flag) bool { return mayBe(flag.Kind) })
}

func (c *checker) checkArguments(stage *syntax.Stage, operator *op.Op) {
	for _, arg := range stage.Args {
		_, isSpread := arg.(*syntax.Spread)
		if flag, _ := op.FlagText(arg); isSpread || flag == "--help" {
			return
		}
	}
	call := c.call(stage, operator)
	if err := call.Match(); err != nil {
		c.faults = append(c.faults, call.Locate(err))
	}
}

func (c *checker) call(stage *syntax.Stage, operator *op.Op) *op.Call {
	return &op.Call{Op: operator, Syntax: stage, Shell: c.shell, Thread: c.thread, Scope: c.shell.Globals().Scope()}
}

func (c *checker) checkFunction(function *syntax.Lambda, around surroundings) {
	free := syntax.FreeNames(function)
	around.columns = around.columns && len(function.Params) == 0
	syntax.Inspect(function, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Name:
			if i := slices.Index(free, node.ID); i >= 0 && !around.columns && !c.unknowable {
				free[i] = "" // Once is enough.
				c.checkName(node, around)
			}
		case *syntax.Commands:
			inside := around.with(boundIn(function)...)
			inside.piped = false
			c.checkPipeline(node.Pipeline, inside)
			return false
		}
		return true
	})
}

// boundIn lists the names that a function binds, anywhere in it.
func boundIn(function *syntax.Lambda) []string {
	var names []string
	syntax.Walk(function, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Lambda:
			for _, param := range e.Params {
				names = append(names, param.Name.ID)
			}
		case *syntax.Comprehension:
			for _, loop := range e.Loops {
				names = append(names, syntax.TargetNames(loop.Target)...)
			}
		case *syntax.Walrus:
			names = append(names, e.Name.ID)
		}
		return true
	})
	return names
}

func (c *checker) checkName(name *syntax.Name, around surroundings) {
	_, predefined := c.shell.Variable(name.ID)
	if predefined || c.globals[name.ID] || slices.Contains(around.locals, name.ID) {
		return
	}
	own := slices.Concat(around.locals, slices.Sorted(maps.Keys(c.globals)))
	c.faults = append(c.faults, &diag.Error{
		Span: name.Span, Cause: errors.New("NameError: name '" + name.ID + "' is not defined"),
		Hint: cmp.Or(textual.Suggest(name.ID, own), c.shell.Globals().Advise(name.ID)),
	})
}
