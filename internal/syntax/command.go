package syntax

import (
	"slices"
	"strings"
)

// Script is the commands of a source, in order. Line ends and ";" both
// separate its chains.
type Script struct {
	Chains []*Chain
}

// Chain is commands joined by && and ||.
type Chain struct {
	Span
	Links      []Link
	Background bool // It ends in &, which Span leaves out.
}

// Skips says whether a link does not run, after commands that have left some status.
func (l Link) Skips(status int) bool {
	return l.When != Always && (l.When == OnSuccess) != (status == 0)
}

// Mends says whether a failure of one link would be met by a later ||.
func (c *Chain) Mends(link int) bool {
	return slices.ContainsFunc(c.Links[link+1:], func(later Link) bool { return later.When == OnFailure })
}

// Link is one command of a chain.
type Link struct {
	When    Condition
	Command Command
}

// Condition says which outcome of the commands before it lets a link run.
type Condition int

// The conditions of a link.
const (
	Always    Condition = iota // the first link
	OnSuccess                  // after &&
	OnFailure                  // after ||
)

// Command is an *Assignment or a *Pipeline.
type Command interface {
	Node
	command()
}

// Assignment is NAME = ARG.
type Assignment struct {
	Span
	Name  *Name
	Value Arg
}

// Pipeline is stages joined by bars or, between brackets, a block of commands.
// As an Arg, its span includes the brackets.
type Pipeline struct {
	Span
	Params []*Parameter
	// A lone pipeline has Stages, and a block has Chains.
	Stages []*Stage
	Chains []*Chain

	// Operand is set if it is written as a stage's argument, and so shares the
	// variables of the text around it.
	Operand bool
	// Assigned lists the variables that it assigns, and Defers says whether it
	// uses defer. Both take in the operands inside it.
	Assigned []string
	Defers   bool
	// Suspects has the first word of each line that may have been meant as a new command.
	Suspects []*Name
}

// Parameter is a parameter of a pipeline.
type Parameter struct {
	Name
	Default Arg  // Nil for none.
	Rest    bool // *name
}

func (*Assignment) command() {}
func (*Pipeline) command()   {}

// Stage is one step of a pipeline.
type Stage struct {
	Span
	Form StageForm
	// Name is what was typed, without ^. A Shorthand has a made-up word that
	// names its operator and spans the arrow, the @ or the expression.
	Name   *Word
	Append bool // The arrow was >> or >>$.
	Args   []Arg
	Env    []EnvSetting
	// Stderr holds redirections in the order written. One that follows an
	// output arrow (x > f 2>&1) belongs to the arrow's stage.
	Stderr []StderrRedirect
	// Stdin is the FILE of "program ARG < FILE", or nil.
	Stdin Arg
	// Absorbs is set for the arrows >&2 and &>, which pass no rows on even in a stored pipeline.
	Absorbs bool
}

// StageForm says how a stage's name is looked up.
type StageForm int

// The forms of a stage.
const (
	// Named is a stored pipeline, else an operator, else an executable.
	Named StageForm = iota
	// Executable is ^name.
	Executable
	// Shorthand is always an operator, and its Args are never flags: a lone
	// expression (map), @ (remote), or an arrow (read, write, load, store).
	Shorthand
)

// EnvSetting is NAME=value before a program.
type EnvSetting struct {
	Span
	Name  string
	Value *Word
}

// StderrRedirect is 2> FILE, 2>> FILE or, with no Target, 2>&1.
type StderrRedirect struct {
	Span
	Append bool
	Target Arg
}

// Arg is a *Word, a *Pipeline, a *Lambda, a *Spread or an *Item. Every expression in
// parentheses is a Lambda, with or without parameters, and its span includes the parentheses.
type Arg interface {
	Node
	arg()
}

func (*Word) arg()     {}
func (*Pipeline) arg() {}
func (*Lambda) arg()   {}
func (*Spread) arg()   {}
func (*Item) arg()     {}

// Spread is (*xs). Before a stage starts, it is replaced by an argument for each item.
type Spread struct {
	Span
	Items *Lambda
}

// Item is an argument that came out of a Spread, and is no string.
type Item struct {
	Span
	Value any
}

// Word is pieces of text and expressions that touch. They stay apart because
// only whoever uses the word knows whether *, ~ and $ mean anything.
type Word struct {
	Span
	Parts []Part
}

// Part is one piece of a word.
type Part struct {
	Span
	Quoting Quoting
	// Text has lost its quotes and escapes. Inside double quotes, \$ and \`
	// are parts of their own, quoted ShellEscaped.
	Text string
	// Expr is set when Quoting is Computed. Only in NAME=(f) can it have parameters. Its
	// body is a *Formatted if a conversion or a format follows the value, and for $(...)
	// a *Commands.
	Expr *Lambda
	// Dollar is set if $(...) can also be read as a dollar sign and this expression.
	Dollar *Lambda
}

// Quoting says how a part of a word was written.
type Quoting int

// The ways to write a part.
const (
	Bare Quoting = iota
	Escaped
	SingleQuoted
	DoubleQuoted
	// ShellEscaped is \$ or \` inside double quotes. Text keeps the backslash,
	// as operators do; an executable's argument drops it, as in sh.
	ShellEscaped
	Computed
	// Given is a string that came out of a Spread. It may be a flag, but is never expanded.
	Given
)

// Literal gives the text of a word that holds no expression.
func (w *Word) Literal() (text string, ok bool) {
	var joined strings.Builder
	for _, part := range w.Parts {
		if part.Quoting == Computed {
			return "", false
		}
		joined.WriteString(part.Text)
	}
	return joined.String(), true
}

// Plain gives the text of a word that has no quotes, escapes or expressions.
// Only such a word can be a flag.
func (w *Word) Plain() (text string, ok bool) {
	if len(w.Parts) != 1 || w.Parts[0].Quoting != Bare && w.Parts[0].Quoting != Given {
		return "", false
	}
	return w.Parts[0].Text, true
}
