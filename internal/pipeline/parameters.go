package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// bindParameters gives the scope in which a stored pipeline runs for a stage.
func bindParameters(t *value.Thread, scope *engine.Scope, use *syntax.Stage, p *engine.Pipeline) (*engine.Scope, error) {
	if len(p.Syntax.Params) == 0 && len(use.Args) == 0 {
		return p.Enter(nil), nil
	}
	if p.Syntax.IsBlock() || p.Syntax.HasDefaults() {
		return bindFlags(t, scope, use, p)
	}
	written, err := matchParameters(use, p.Syntax)
	if err != nil {
		return nil, err
	}
	values := make([]any, len(written))
	for _, arg := range use.Args {
		if i := slices.Index(written, arg); i >= 0 {
			values[i], err = op.Evaluate(t, scope, arg)
			if err != nil {
				return nil, err
			}
		}
	}
	return p.Enter(values), nil
}

// matchParameters gives each parameter's argument, or nil, by marcel's rules for a lone pipeline.
func matchParameters(use *syntax.Stage, p *syntax.Pipeline) ([]syntax.Arg, error) {
	names := make([]string, len(p.Params))
	for i, param := range p.Params {
		names[i] = param.ID
	}
	usage := "its parameters are: " + strings.Join(names, ", ")
	if len(names) == 0 {
		usage = "it has no parameters"
	}
	written := make([]syntax.Arg, len(names))
	positional := 0
	for args := use.Args; len(args) > 0; args = args[1:] {
		i := positional
		switch name := parameterFlag(args[0]); {
		case name == "":
			positional++
		case !slices.Contains(names, name):
			return nil, diag.At(args[0], "there is no parameter named %s", name).
				WithHint(cmp.Or(textual.Suggest(name, names), usage))
		case positional > 0:
			return nil, diag.At(args[0], "arguments by name must come before the others")
		case len(args) == 1 || parameterFlag(args[1]) != "":
			continue
		default:
			i, args = slices.Index(names, name), args[1:]
		}
		if i >= len(names) {
			return nil, diag.At(args[0], "too many arguments").WithHint(usage)
		}
		if written[i] != nil {
			return nil, diag.At(args[0], "the parameter %s is given twice", names[i])
		}
		written[i] = args[0]
	}
	return written, nil
}

// parameterFlag gives the name in --name or -name, or "".
func parameterFlag(arg syntax.Arg) string {
	text, ok := op.FlagText(arg)
	if !ok {
		return ""
	}
	name := strings.TrimPrefix(text[1:], "-")
	if !syntax.IsIdentifier(name) {
		return ""
	}
	return name
}

// bindCall gives the value of each parameter of a pipeline that an expression calls. It raises.
func bindCall(p *engine.Pipeline, args []any, keywords []value.Keyword) []any {
	signature := &value.Signature{Function: "pipeline"}
	kind := syntax.Ordinary
	for i, param := range p.Syntax.Params {
		switch {
		case param.Rest:
			signature.Add(param.ID, syntax.Rest, value.Required)
			kind = syntax.KeywordOnly
		case param.IsPlain() && p.Syntax.HasDefaults():
			signature.Add(param.ID, kind, value.Required)
		default:
			signature.Add(param.ID, kind, p.Default(i))
		}
	}
	values := make([]any, len(p.Syntax.Params))
	signature.Bind(values, args, keywords)
	if i := slices.Index(signature.Kinds, syntax.Rest); i >= 0 {
		values[i] = &value.List{Items: values[i].(value.Tuple)}
	}
	return values
}
