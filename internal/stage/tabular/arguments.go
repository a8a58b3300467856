// Package tabular is the machinery of the operators that work on records by the names of their columns.
package tabular

import (
	"slices"
	"strings"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// cutName splits NAME=REST at its first = that is not quoted. Rest is an expression if that is all there is.
func cutName(c *op.Call, arg syntax.Arg) (name string, rest syntax.Arg, err error) {
	word, ok := arg.(*syntax.Word)
	if !ok {
		return "", nil, nil
	}
	i := slices.IndexFunc(word.Parts, func(part syntax.Part) bool {
		return part.Quoting == syntax.Bare && strings.Contains(part.Text, "=")
	})
	if i < 0 {
		return "", nil, nil
	}
	before, after := slices.Clone(word.Parts[:i+1]), slices.Clone(word.Parts[i:])
	before[i].Text, after[0].Text, _ = strings.Cut(word.Parts[i].Text, "=")
	if after[0].Text == "" {
		after = after[1:]
	}
	if i == 0 && before[0].Text == "" {
		return "", nil, diag.At(arg, "a column's name must come before =")
	}
	name, err = text(c, &syntax.Word{Span: word.Span, Parts: before})
	if len(after) == 1 && after[0].Quoting == syntax.Computed {
		return name, after[0].Expr, err
	}
	return name, &syntax.Word{Span: word.Span, Parts: after}, err
}

func text(c *op.Call, arg syntax.Arg) (string, error) {
	v, err := c.Resolve(arg, op.Text)
	written, _ := v.(string)
	return written, err
}

// RequireColumn gives the column that an argument names, which some piped record must have.
func RequireColumn(c *op.Call, name string, written syntax.Node) *op.Column {
	column := op.NewColumn(name, written, nil)
	c.Require(column)
	return column
}

// holdsExpression says whether an argument is an expression, or a word with one in it.
func holdsExpression(arg syntax.Arg) bool {
	word, ok := arg.(*syntax.Word)
	if !ok {
		_, isExpression := arg.(*syntax.Lambda)
		return isExpression
	}
	_, literal := word.Literal()
	return !literal
}

// definition splits NAME=(f). The expression is nil if the argument has no = in it.
func definition(c *op.Call, arg syntax.Arg) (name string, expression syntax.Arg, err error) {
	name, expression, err = cutName(c, arg)
	if err == nil && expression != nil && !holdsExpression(expression) {
		return "", nil, errNotDefinition(arg)
	}
	return name, expression, err
}

func errNotDefinition(arg syntax.Arg) error {
	return diag.At(arg, "wants NAME=(EXPRESSION)").
		WithHint("write it with parentheses and no space around =, as in total=(qty * price) or unit=('kg')")
}

// byName makes the function of an expression.
func byName(c *op.Call, expression syntax.Arg) (*op.ByName, error) {
	f, err := c.Resolve(expression, op.Function)
	if plain, hasParameters := f.(*engine.Function); hasParameters {
		return c.NewByName(plain), err
	}
	named, _ := f.(*op.ByName)
	return named, err
}

func errRepeated(written syntax.Node, name string) error {
	return diag.At(written, "two columns would be named %s", value.Repr(name))
}

// refuseFlags catches a flag that comes after an operand, which would be taken for a column.
func refuseFlags(c *op.Call, arguments []op.Argument) error {
	for _, argument := range arguments {
		if flag, ok := op.FlagText(argument.Syntax); ok {
			return diag.At(argument.Syntax, "%s is no column's name", flag).
				WithHint("flags come before operands, and a name like this needs quotes; usage: " + c.Op.Usage())
		}
	}
	return nil
}
