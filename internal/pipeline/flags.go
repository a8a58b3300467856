package pipeline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// binding matches a stage's arguments with the parameters of a block.
type binding struct {
	thread *value.Thread
	scope  *engine.Scope
	use    *syntax.Stage
	block  *engine.Pipeline
	params []*syntax.Parameter
	// rest is the position of *rest, or -1.
	rest int

	values []any
	given  []bool
	// loose has the arguments that no flag has claimed.
	loose []looseArgument
	// typed is for Scope.WithTyped.
	typed []*syntax.Word
}

type looseArgument struct {
	written syntax.Arg
	value   any
	isFlag  bool
}

// bindFlags is bindParameters where flags may stand anywhere, and defaults give types.
func bindFlags(t *value.Thread, scope *engine.Scope, use *syntax.Stage, p *engine.Pipeline) (*engine.Scope, error) {
	params := p.Syntax.Params
	b := binding{
		thread: t, scope: scope, use: use, block: p, params: params,
		rest:   slices.IndexFunc(params, func(param *syntax.Parameter) bool { return param.Rest }),
		values: make([]any, len(params)), given: make([]bool, len(params)),
	}
	for i := range params {
		b.values[i] = p.Default(i)
	}
	if err := b.takeFlags(use.Args); err != nil {
		return nil, err
	}
	if err := b.takeLoose(); err != nil {
		return nil, err
	}
	for i, param := range params {
		if !b.given[i] && param.IsPlain() && p.Syntax.HasDefaults() {
			return nil, diag.At(use, "the parameter %s must be given", param.ID).WithHint(b.usage())
		}
	}
	inside := p.Enter(b.values)
	if slices.ContainsFunc(b.typed, func(word *syntax.Word) bool { return word != nil }) {
		inside = inside.WithTyped(b.typed)
	}
	return inside, nil
}

func (b *binding) usage() string {
	name, _ := b.use.Name.Literal()
	return "usage: " + op.PipelineUsage(name, b.block)
}

// takeFlags evaluates the arguments in order, and binds those that come by name.
func (b *binding) takeFlags(args []syntax.Arg) (err error) {
	for ended := false; len(args) > 0 && err == nil; {
		arg := args[0]
		args = args[1:]
		spelling, attached := cutFlag(arg)
		position := b.positionOf(spelling)
		switch {
		case ended || spelling == "":
			err = b.addLoose(arg, false)
		case spelling == "--" && attached == nil:
			ended = true
			// A wrapper has no flags to end, so one that follows other arguments is meant for what it wraps.
			if len(b.params) == 1 && b.rest == 0 && len(b.loose) > 0 {
				err = b.addLoose(arg, true)
			}
		case position < 0 && b.rest >= 0:
			err = b.addLoose(arg, true)
		case position < 0:
			err = b.errUnknown(arg, spelling)
		case b.given[position]:
			err = diag.At(arg, "the parameter %s is given twice", b.params[position].ID)
		case attached != nil:
			err = b.evaluate(position, attached)
		case op.IsSwitch(b.block, position):
			b.values[position], b.given[position] = true, true
		case len(args) == 0 || b.isOwnFlag(args[0]):
			err = diag.At(arg, "%s must be followed by a value", spelling).WithHint(b.usage())
		default:
			err = b.evaluate(position, args[0])
			args = args[1:]
		}
	}
	return err
}

// cutFlag gives the spelling of an argument that is written like a flag, and what follows any = in it.
func cutFlag(arg syntax.Arg) (spelling string, attached syntax.Arg) {
	word, ok := arg.(*syntax.Word)
	if !ok || word.Parts[0].Quoting != syntax.Bare && word.Parts[0].Quoting != syntax.Given {
		return "", nil
	}
	first := word.Parts[0]
	spelling, after, found := strings.Cut(first.Text, "=")
	if len(spelling) < 2 || spelling[0] != '-' || strings.ContainsAny(spelling[1:2], "0123456789.") {
		return "", nil
	}
	switch others := word.Parts[1:]; {
	case !found && len(others) > 0:
		return "", nil
	case !found:
		return spelling, nil
	case after == "" && len(others) == 1 && others[0].Expr != nil && !strings.HasPrefix(others[0].Span.Text(), "$"):
		return spelling, others[0].Expr
	default:
		first.Text = after
		return spelling, &syntax.Word{Span: word.Span, Parts: append([]syntax.Part{first}, others...)}
	}
}

// positionOf finds the parameter that a flag sets, or gives -1.
func (b *binding) positionOf(spelling string) int {
	if spelling == "" {
		return -1
	}
	name := strings.ReplaceAll(strings.TrimPrefix(spelling[1:], "-"), "-", "_")
	return slices.IndexFunc(b.params, func(param *syntax.Parameter) bool { return param.ID == name && !param.Rest })
}

func (b *binding) isOwnFlag(arg syntax.Arg) bool {
	spelling, _ := cutFlag(arg)
	return b.positionOf(spelling) >= 0
}

func (b *binding) errUnknown(arg syntax.Arg, spelling string) error {
	var known []string
	for _, param := range b.params {
		known = append(known, op.ParameterFlag(param))
	}
	return diag.At(arg, "there is no parameter named %s", strings.TrimLeft(spelling, "-")).
		WithHint(cmp.Or(textual.Suggest(spelling, known), b.usage()))
}

func (b *binding) addLoose(arg syntax.Arg, isFlag bool) error {
	v, err := op.Evaluate(b.thread, b.scope, arg)
	b.loose = append(b.loose, looseArgument{arg, v, isFlag})
	return err
}

func (b *binding) evaluate(position int, arg syntax.Arg) error {
	v, err := op.Evaluate(b.thread, b.scope, arg)
	if err != nil {
		return err
	}
	return b.set(position, arg, v)
}

// takeLoose binds the other arguments by position.
func (b *binding) takeLoose() error {
	position := 0
	for _, arg := range b.loose {
		_, isBool := arg.value.(bool)
		for !arg.isFlag && position < len(b.params) && position != b.rest &&
			(b.given[position] || op.IsSwitch(b.block, position) && !isBool) {
			position++
		}
		switch {
		case arg.isFlag || position == b.rest:
			surplus := b.values[b.rest].(*value.List)
			surplus.Items = append(surplus.Items, arg.value)
			b.typed = append(b.typed, expandable(arg.written))
		case position == len(b.params):
			return diag.At(arg.written, "too many arguments").WithHint(b.usage())
		default:
			if err := b.set(position, arg.written, arg.value); err != nil {
				return err
			}
		}
	}
	return nil
}

// set binds a parameter. A word is converted to the type of its default.
func (b *binding) set(position int, arg syntax.Arg, v any) error {
	word, isWord := arg.(*syntax.Word)
	if isWord {
		converted, wanted := b.convert(word, v.(string), b.values[position])
		if converted == nil {
			return diag.At(arg, "the parameter %s wants %s, not %s", b.params[position].ID, wanted, value.Repr(v))
		}
		v = converted
	}
	b.values[position], b.given[position] = v, true
	return nil
}

// convert gives a word as a value like another or, if it is none, nil and what was wanted.
func (b *binding) convert(word *syntax.Word, text string, like any) (converted any, wanted string) {
	typ := value.TypeOf(like)
	_, isPath := like.(value.PathLike)
	switch {
	case typ == value.BoolType:
		if truth, err := strconv.ParseBool(text); err == nil {
			return truth, ""
		}
		return nil, "true or false"
	case typ == value.IntType:
		wanted = "an integer"
	case typ == value.FloatType:
		wanted = "a number"
	case isPath:
		wanted = "a file's name"
		if word.Parts[0].Quoting == syntax.Bare && strings.HasPrefix(word.Parts[0].Text, "~") {
			text = account.ExpandTilde(b.thread.Host.Environ(), text)
		}
	default:
		return text, ""
	}
	if text == "" || b.thread.Try(func() { converted = value.Call(b.thread, typ, text) }) != nil {
		return nil, wanted
	}
	return converted, wanted
}

// takesHelp says whether the --help among a stage's arguments is the pipeline's own affair.
func takesHelp(p *syntax.Pipeline, use *syntax.Stage) bool {
	if p.Param("help") != nil || slices.ContainsFunc(p.Params, func(param *syntax.Parameter) bool { return param.Rest }) {
		return true
	}
	first := slices.IndexFunc(use.Args, func(arg syntax.Arg) bool {
		text, _ := op.FlagText(arg)
		return text == "--" || text == "--help"
	})
	text, _ := op.FlagText(use.Args[first])
	return text == "--" && (p.IsBlock() || p.HasDefaults())
}
