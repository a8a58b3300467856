package ir

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// arguments are those of a call. The last ones are given by names.
type arguments struct {
	values []operand
	names  []string
}

func positional(values ...operand) arguments { return arguments{values: values} }

func (a arguments) count() int { return len(a.values) - len(a.names) }

// keyword gives an argument by its name, or nil.
func (a arguments) keyword(name string) operand {
	if i := slices.Index(a.names, name); i >= 0 {
		return a.values[a.count()+i]
	}
	return nil
}

// only says whether no argument is given by any other name than these.
func (a arguments) only(names ...string) bool {
	return !slices.ContainsFunc(a.names, func(name string) bool { return !slices.Contains(names, name) })
}

// call compiles a call. Drawn says that its result is only looped over, and so may be an *iterator.
func (c *compiler) call(e *syntax.Call, drawn bool) operand {
	if slices.ContainsFunc(e.Keywords, func(k syntax.Keyword) bool { return k.Name == "" }) {
		return c.fragment(e)
	}
	var callee operand
	if attribute, ok := e.Func.(*syntax.Attribute); ok {
		receiver := c.typed(attribute.X)
		field, fixed := fixedField(receiver, attribute.Name.ID)
		switch {
		case fixed:
			callee = field
		case slices.ContainsFunc(e.Args, isStarred):
			callee = c.attribute(receiver, attribute.Name)
		default:
			return c.methodCall(e, receiver, attribute.Name)
		}
	} else {
		callee = c.expr(e.Func)
	}
	if slices.ContainsFunc(e.Args, isStarred) {
		return c.starredCall(e, callee)
	}
	expansion := expansionOf(builtinOf(callee))
	if expansion != nil && expansion.lazy && !drawn {
		return c.genericCall(callee, c.arguments(e, nil))
	}
	if expansion != nil && expansion.written != nil {
		if result := expansion.written(c, e); result != nil {
			return result
		}
	}
	return c.invoke(callee, c.arguments(e, expansion), drawn)
}

// arguments compiles those of a call, with an *iterator where the expansion, if any, can take one.
func (c *compiler) arguments(e *syntax.Call, expansion *Expansion) (args arguments) {
	for i, arg := range e.Args {
		if expansion != nil && expansion.draws != nil && expansion.draws(i, len(e.Args)) {
			args.values = append(args.values, c.iterable(arg))
		} else {
			args.values = append(args.values, c.expr(arg))
		}
	}
	for _, keyword := range e.Keywords {
		args.values, args.names = append(args.values, c.expr(keyword.Value)), append(args.names, keyword.Name)
	}
	return args
}

func (c *compiler) starredCall(e *syntax.Call, callee operand) operand {
	all := c.spread(e.Args, false)
	args := c.arguments(&syntax.Call{Keywords: e.Keywords}, nil)
	if fixed, ok := asItems(all); ok {
		args.values = slices.Concat(fixed.items, args.values)
		return c.invoke(callee, args, false)
	}
	return c.generic(func(t *value.Thread, boxed []any) any {
		return primitive.CallWith(t, boxed[0], slices.Concat(boxed[1].(value.Tuple), value.Tuple(boxed[2:])),
			args.names)
	}, append([]operand{callee, all}, args.values...)...)
}

// invoke calls a function: in line, by its fast form, or as the VM does.
func (c *compiler) invoke(callee operand, args arguments, drawn bool) operand {
	if f, ok := callee.(*closure); ok && !slices.Contains(c.inlining, f.lambda) {
		if params, fit := c.bind(engine.SignatureOf(f.lambda), args, nil); fit {
			return c.inline(f.lambda, f.scope, params)
		}
	}
	v, _ := known(callee)
	if f, ok := v.(*engine.Function); ok && f.Globals() == c.env.Globals {
		params, fit := c.bind(f.Signature(), args, nil)
		if fit && slices.Contains(c.inlining, f.Syntax()) {
			return c.recurse(f, params, args)
		} else if fit {
			return c.inline(f.Syntax(), scopeOf(f), params)
		}
	}
	if builtin := builtinOf(callee); builtin != nil {
		return c.callBuiltin(callee, builtin, args, drawn)
	}
	if memo, remembers := v.(value.Memo); remembers {
		if result := c.remembered(memo, args); result != nil {
			return result
		}
	}
	return c.genericCall(callee, args)
}

// bind gives an operand for each parameter, just as a call binds values. Defaults, unless nil,
// stands in for the signature's.
func (c *compiler) bind(signature *value.Signature, args arguments, defaults func(i int) operand) ([]operand, bool) {
	if slices.Contains(signature.Kinds, syntax.RestKeywords) {
		return nil, false
	}
	var values []any
	var keywords []value.Keyword
	for i, x := range args.values {
		if i < args.count() {
			values = append(values, x)
		} else {
			keywords = append(keywords, value.Keyword{Name: args.names[i-args.count()], Value: x})
		}
	}
	bound := make([]any, len(signature.Names))
	if value.Try(func() { signature.Bind(bound, values, keywords) }) != nil {
		return nil, false
	}
	params := make([]operand, len(bound))
	for i, v := range bound {
		x, given := v.(operand)
		switch {
		case given:
			params[i] = x
		case signature.Kinds[i] == syntax.Rest:
			rest := c.tupleOf()
			for _, item := range v.(value.Tuple) {
				rest.items = append(rest.items, item.(operand))
			}
			params[i] = rest
		case defaults != nil:
			params[i] = defaults(i)
		default:
			params[i] = constantOperand(v)
		}
	}
	return params, true
}

// inline compiles a function's body in place, given an operand for each parameter.
func (c *compiler) inline(lambda *syntax.Lambda, outer *scope, params []operand) operand {
	var result operand
	c.inside(lambda, outer, params, func() { result = c.typed(lambda.Body) })
	return result
}

func (c *compiler) inside(lambda *syntax.Lambda, outer *scope, params []operand, body func()) {
	defer c.at(c.place)()
	c.inlining, c.scope = append(c.inlining, lambda), outer
	c.deeper()
	assigned := syntax.WalrusNames(lambda.Body)
	for _, name := range assigned {
		c.declare(lambda, name)
	}
	for i, written := range lambda.Params {
		if name := written.Name.ID; !slices.Contains(assigned, name) {
			c.declare(lambda, name).isParameter = true
		}
		c.assign(c.scope.find(written.Name.ID), params[i])
	}
	body()
	c.inlining = c.inlining[:len(c.inlining)-1]
}

func (c *compiler) genericCall(callee operand, args arguments) *Instr {
	if len(args.names) == 0 {
		return c.apply(primitive.CallValue(), c.boxAll(append([]operand{callee}, args.values...))...)
	}
	return c.generic(func(t *value.Thread, boxed []any) any {
		return primitive.CallWith(t, boxed[0], boxed[1:], args.names)
	}, append([]operand{callee}, args.values...)...)
}

// takesBack says whether speculative code may have a builtin's effect, and notes what that changes.
func (c *compiler) takesBack(b *value.Builtin) bool {
	forms := formsOf(b)
	if !c.rewinds || len(forms) == 0 || forms[0].State == nil {
		return false
	}
	if !slices.Contains(c.program.States, forms[0].State) {
		c.program.States = append(c.program.States, forms[0].State)
	}
	return true
}

// needEffect refuses a speculative program.
func (c *compiler) needEffect(callee string) {
	if !c.exact {
		refuse("it calls %s, which has side effects", callee)
	}
}
