package op

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Argument is a flag or an operand that was given.
type Argument struct {
	// Syntax is the argument as written; for a flag without a value, the flag.
	Syntax syntax.Arg
	// Value is what the declared Kind makes of it. It is nil for a Path, for
	// something Written and for a flag without a value.
	Value any

	name     string
	kind     Kind
	hasValue bool
}

// ErrUnknownFlag is the cause of the error for a flag that is not declared.
var ErrUnknownFlag = errors.New("unknown flag")

// Bind checks the stage's arguments against the declaration, and evaluates them.
func (c *Call) Bind() (err error) {
	if err := c.Match(); err != nil {
		return err
	}
	for i := range c.arguments {
		if argument := &c.arguments[i]; argument.hasValue {
			argument.Value, err = c.Resolve(argument.Syntax, argument.kind)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Match is the part of Bind that evaluates nothing.
func (c *Call) Match() error {
	operands, err := c.bindFlags(c.Syntax.Args)
	if err != nil {
		return err
	}
	if err := c.checkExclusive(); err != nil {
		return err
	}
	return c.bindOperands(operands)
}

// FlagText gives the text of an argument that is written like a flag.
func FlagText(arg syntax.Arg) (string, bool) {
	word, ok := arg.(*syntax.Word)
	if !ok {
		return "", false
	}
	text, plain := word.Plain()
	return text, plain && len(text) >= 2 && text[0] == '-'
}

func (c *Call) bindFlags(args []syntax.Arg) (operands []syntax.Arg, err error) {
	if c.Syntax.Append {
		c.arguments = append(c.arguments, Argument{name: "append", Syntax: c.Syntax.Name})
	}
	for len(args) > 0 && len(c.Op.Flags) > 0 && !c.Op.OwnFlags && c.Syntax.Form != syntax.Shorthand {
		text, ok := FlagText(args[0])
		if !ok || c.Op.takesAsNumber(text) {
			break
		}
		spellings := []string{text}
		if text[1] != '-' {
			spellings = nil
			for _, letter := range text[1:] {
				spellings = append(spellings, "-"+string(letter))
			}
		}
		word := args[0]
		args = args[1:]
		for i, spelling := range spellings {
			args, err = c.bindFlag(word, spelling, i == len(spellings)-1, args)
			if err != nil {
				return nil, err
			}
		}
	}
	return args, nil
}

// takesAsNumber says whether a word that is written like a flag is a negative operand.
func (o *Op) takesAsNumber(text string) bool {
	first, _ := utf8.DecodeRuneInString(text[1:])
	return len(o.Operands) > 0 && o.Operands[0].Signed && unicode.IsDigit(first)
}

func (c *Call) bindFlag(word syntax.Arg, spelling string, last bool, rest []syntax.Arg) ([]syntax.Arg, error) {
	i := slices.IndexFunc(c.Op.Flags, func(f Flag) bool { return slices.Contains(f.Spellings(), spelling) })
	if i < 0 {
		hint := textual.Suggest(spelling, c.Op.FlagSpellings())
		if hint == "" || len(spelling) == 2 {
			hint = "usage: " + c.Op.Usage()
		}
		return nil, diag.At(word, "%w %s", ErrUnknownFlag, spelling).WithHint(hint)
	}
	flag := c.Op.Flags[i]
	if c.Has(flag.Long) {
		return nil, diag.At(word, "--%s is given twice", flag.Long)
	}
	argument := Argument{name: flag.Long, kind: flag.Kind, Syntax: word}
	switch {
	case flag.Value == "":
	case last && len(rest) > 0 && !(flag.Optional && isFlag(rest[0])):
		argument.Syntax = rest[0]
		argument.hasValue = true
		rest = rest[1:]
	case !flag.Optional:
		return nil, diag.At(word, "%s must be followed by its %s", spelling, flag.Value)
	}
	c.arguments = append(c.arguments, argument)
	return rest, nil
}

func isFlag(arg syntax.Arg) bool {
	_, is := FlagText(arg)
	return is
}

func (c *Call) checkExclusive() error {
	for _, group := range c.Op.Exclusive {
		given := slices.DeleteFunc(slices.Clone(group), func(name string) bool { return !c.Has(name) })
		if len(given) > 1 {
			return c.UsageError("--%s cannot go together", strings.Join(given, " and --"))
		}
	}
	return nil
}

func (c *Call) bindOperands(args []syntax.Arg) error {
	for i, operand := range c.Op.Operands {
		if len(args) == 0 && !operand.Optional {
			return c.UsageError("%s is missing", operand.Name)
		}
		count := min(len(args), 1)
		if operand.Many {
			count = max(count, len(args)-len(c.Op.Operands[i+1:]))
		}
		for _, arg := range args[:count] {
			c.arguments = append(c.arguments,
				Argument{Syntax: arg, name: operand.Name, kind: operand.Kind, hasValue: true})
		}
		args = args[count:]
	}
	if len(args) == 0 {
		return nil
	}
	if text, ok := FlagText(args[0]); ok && !slices.Contains(c.Op.FlagSpellings(), text) {
		return diag.At(args[0], "%w %s", ErrUnknownFlag, text).WithHint("usage: " + c.Op.Usage())
	}
	hint := "usage: " + c.Op.Usage()
	if len(c.Op.Flags) > 0 && slices.ContainsFunc(c.Syntax.Args[1:], isFlag) {
		hint = "flags come before operands; " + hint
	}
	if c.Syntax.Form == syntax.Named && c.Shell.Operators().IsProgram(c.Shell, c.Op.Name) {
		hint += "; for the executable of that name, write ^" + c.Op.Name
	}
	return diag.At(args[0], "too many operands").WithHint(hint)
}

// UsageError is a command error that shows how the operator is used.
func (c *Call) UsageError(format string, args ...any) error {
	return diag.At(c.Syntax, format, args...).WithHint("usage: " + c.Op.Usage())
}

// All gives the arguments of an operand, or the one of a flag, by name.
func (c *Call) All(name string) []Argument {
	var found []Argument
	for _, argument := range c.arguments {
		if argument.name == name {
			found = append(found, argument)
		}
	}
	return found
}

// Arg gives the first of All, or the zero Argument.
func (c *Call) Arg(name string) Argument {
	for _, argument := range c.arguments {
		if argument.name == name {
			return argument
		}
	}
	return Argument{}
}

// Has says whether a flag or an operand was given.
func (c *Call) Has(name string) bool { return c.Arg(name).Syntax != nil }

// Text gives a Text argument, or "".
func (c *Call) Text(name string) string {
	text, _ := c.Arg(name).Value.(string)
	return text
}

// Int gives an Integer argument, or a default. One that no int can hold counts
// as the largest or the smallest.
func (c *Call) Int(name string, byDefault int) int {
	if v := c.Arg(name).Value; v != nil {
		return value.SliceBound(v)
	}
	return byDefault
}

// Function gives a Function argument, or nil.
func (c *Call) Function(name string) value.Callable {
	f, _ := c.Arg(name).Value.(value.Callable)
	return f
}

// Pipeline gives a Pipeline argument, or nil.
func (c *Call) Pipeline(name string) *engine.Pipeline {
	p, _ := c.Arg(name).Value.(*engine.Pipeline)
	return p
}
