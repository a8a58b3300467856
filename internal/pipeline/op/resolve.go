package op

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Evaluate gives what an assignment stores: a word's string, a pipeline, a
// function if the expression has parameters, and otherwise its value.
func Evaluate(t *value.Thread, scope *engine.Scope, arg syntax.Arg) (result any, err error) {
	switch arg := arg.(type) {
	case *syntax.Pipeline:
		p := &engine.Pipeline{Syntax: arg, Scope: scope}
		return p, EvaluateDefaults(t, p)
	case *syntax.Item:
		return arg.Value, nil
	case *syntax.Lambda:
		f := scope.Function(arg)
		if len(arg.Params) > 0 {
			return f, nil
		}
		err = t.Try(func() { result = f.Call(t, nil, nil) })
	case *syntax.Word:
		var text strings.Builder
		for _, part := range arg.Parts {
			partText, err := PartText(t, scope, part)
			if err != nil {
				return nil, err
			}
			text.WriteString(partText)
		}
		result = text.String()
	}
	return result, err
}

// EvaluateDefaults finishes the making of a pipeline.
func EvaluateDefaults(t *value.Thread, p *engine.Pipeline) (err error) {
	if !p.Syntax.HasDefaults() {
		return nil
	}
	p.Defaults = make([]any, len(p.Syntax.Params))
	for i, param := range p.Syntax.Params {
		p.Defaults[i], err = Evaluate(t, p.Scope, param.Default)
		if err != nil {
			return err
		}
	}
	return nil
}

// PartText gives the text of one part of a word. A File gives its path.
func PartText(t *value.Thread, scope *engine.Scope, part syntax.Part) (text string, err error) {
	if part.Quoting != syntax.Computed {
		return part.Text, nil
	}
	sign, function := "", part.Expr
	if IsDollarSign(scope, part) {
		sign, function = "$", part.Dollar
	}
	err = t.Try(func() { text = WordText(scope.Function(function).Call(t, nil, nil)) })
	return sign + text, err
}

// IsDollarSign says whether $(...) is a dollar sign and a value, outside a program's arguments. It
// is not if it starts as a command would: with a name that is undefined, a pipeline's, or that of
// a builtin which is not being used as one, as in $(id -u).
func IsDollarSign(scope *engine.Scope, part syntax.Part) bool {
	if part.Dollar == nil {
		return false
	}
	text := strings.TrimSpace(part.Dollar.Text()[len("("):])
	rest := strings.TrimLeftFunc(text, func(c rune) bool { return syntax.IsIdentifier("_" + string(c)) })
	name := text[:len(text)-len(rest)]
	if !slices.Contains(syntax.FreeNames(part.Dollar), name) || strings.IndexAny(rest, `'"`) == 0 {
		return true
	}
	cell := scope.Cell(name)
	switch v, defined := cell.Value(); v.(type) {
	case *engine.Pipeline:
		return false
	case value.Callable:
		return !cell.IsGlobal() || scope.Globals().Assigned(name) || strings.IndexAny(rest, "(.") == 0
	default:
		return defined
	}
}

// WordText is a value as it stands in a word: its str or, for a File, its path.
func WordText(v any) string {
	if path, ok := v.(value.PathLike); ok {
		return path.FSPath()
	}
	return value.Str(v)
}

// Resolve turns an argument into a value of some kind.
func (c *Call) Resolve(arg syntax.Arg, kind Kind) (any, error) {
	v, err := c.resolve(arg, kind)
	if f, ok := v.(*engine.Function); ok && kind == Function {
		c.functions = append(c.functions, f)
		return c.byName(f), err
	}
	return v, err
}

// Functions gives the users' functions among the arguments.
func (c *Call) Functions() []*engine.Function {
	functions := slices.Clone(c.functions)
	for _, f := range c.wanted.functions {
		functions = append(functions, f.functions()...)
	}
	return functions
}

func (c *Call) resolve(arg syntax.Arg, kind Kind) (any, error) {
	lambda, isExpression := arg.(*syntax.Lambda)
	switch {
	case kind == Path || kind == Written:
		return nil, nil
	case kind == Function && (isExpression || isJoined(arg)):
		scope, written := AsLambda(c.Scope, arg)
		return scope.Function(written), nil
	}
	v, err := Evaluate(c.Thread, c.Scope, arg)
	if err != nil || kind == Value {
		return v, err
	}
	if word, ok := arg.(*syntax.Word); ok {
		return c.resolveWord(word, v.(string), kind)
	}
	if converted, ok := convert(v, kind); ok {
		return converted, nil
	}
	failure := errWrongKind(arg, kind, v)
	if isExpression && (kind == Integer || kind == Number) {
		failure.Hint = engine.NumberHint(lambda.Span, c.Scope.Function(lambda).Cells())
	}
	return nil, failure
}

// isJoined says whether an argument is text and expressions that touch.
func isJoined(arg syntax.Arg) bool {
	word, ok := arg.(*syntax.Word)
	if !ok {
		return false
	}
	_, literal := word.Literal()
	return !literal
}

// joinerName is the variable that holds joiner. No user can write it.
const joinerName = "<word>"

var joiner = sync.OnceValue(func() *value.Builtin {
	return value.Pure("word(*parts)", "The text of a word.", func(_ *value.Thread, args []any) any {
		var text strings.Builder
		for _, part := range args[0].(value.Tuple) {
			text.WriteString(WordText(part))
		}
		return text.String()
	})
})

// AsLambda gives the expression that an argument is, and the scope to make its function in. Text and expressions
// that touch stand for one without parameters.
func AsLambda(scope *engine.Scope, arg syntax.Arg) (*engine.Scope, *syntax.Lambda) {
	word, ok := arg.(*syntax.Word)
	if !ok {
		return scope, arg.(*syntax.Lambda)
	}
	call := &syntax.Call{Span: word.Span, Func: &syntax.Name{Span: word.Span, ID: joinerName}}
	for _, part := range word.Parts {
		switch {
		case IsDollarSign(scope, part):
			call.Args = append(call.Args, &syntax.Constant{Span: part.Span, Value: "$"}, part.Dollar.Body)
		case part.Quoting == syntax.Computed:
			call.Args = append(call.Args, part.Expr.Body)
		default:
			call.Args = append(call.Args, &syntax.Constant{Span: part.Span, Value: part.Text})
		}
	}
	return scope.With(joinerName, joiner()), &syntax.Lambda{Span: word.Span, Body: call}
}

func convert(v any, kind Kind) (any, bool) {
	switch kind {
	case Integer:
		if n, ok := value.AsBig(v); ok {
			return value.FromBig(n), true
		}
		return nil, false
	case Number:
		return value.AsFloat(v)
	case Function:
		_, ok := v.(value.Callable)
		return v, ok
	case Pipeline:
		_, ok := v.(*engine.Pipeline)
		return v, ok
	default:
		_, ok := v.(string)
		return v, ok
	}
}

func (c *Call) resolveWord(word *syntax.Word, text string, kind Kind) (result any, err error) {
	switch kind {
	case Integer, Number:
		typ := value.IntType
		if kind == Number {
			typ = value.FloatType
		}
		if c.Thread.Try(func() { result = value.Call(c.Thread, typ, text) }) != nil {
			return nil, c.errNotNumber(word, kind, text)
		}
		return result, nil
	case Function:
		if f := c.Shell.Operators().Reducer(text); f != nil {
			return f, nil
		}
		return c.resolveVariable(word, text, kind)
	case Pipeline:
		return c.resolveVariable(word, text, kind)
	default:
		return text, nil
	}
}

func (c *Call) errNotNumber(word *syntax.Word, kind Kind, text string) error {
	if flag, ok := FlagText(word); ok && len(c.Op.Flags) == 0 {
		return diag.At(word, "%w %s", ErrUnknownFlag, flag).WithHint("usage: " + c.Op.Usage())
	}
	failure := errWrongKind(word, kind, text)
	if _, defined := c.Scope.Cell(text).Value(); defined {
		failure.Hint = fmt.Sprintf("for the variable, write (%s)", text)
	}
	return failure
}

// resolveVariable finds a function or a pipeline by name.
func (c *Call) resolveVariable(word *syntax.Word, name string, kind Kind) (any, error) {
	v, defined := c.Scope.Cell(name).Value()
	if !defined {
		hint := textual.Suggest(name, c.Shell.VariableNames())
		if hint == "" && kind == Function && syntax.IsIdentifier(name) {
			hint = "for a column, write (" + name + ")"
		}
		return nil, diag.At(word, "wants %s, but there is no variable named %s", kind.description(), value.Repr(name)).
			WithHint(hint)
	}
	if _, ok := convert(v, kind); !ok {
		return nil, diag.At(word, "wants %s, but %s holds a value of type %s", kind.description(), name,
			value.TypeName(v))
	}
	return v, nil
}

func errWrongKind(arg syntax.Arg, kind Kind, v any) *diag.Error {
	arrived := "a value of type " + value.TypeName(v)
	switch v.(type) {
	case string, float64, int, bool:
		arrived = "the " + value.TypeName(v) + " " + value.Repr(v)
	}
	return diag.At(arg, "wants %s, not %s", kind.description(), arrived)
}

func (k Kind) description() string {
	return [...]string{Text: "a string", Integer: "an integer", Number: "a number", Function: "a function",
		Pipeline: "a pipeline"}[k]
}
