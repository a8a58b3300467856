package kernel

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// closure is a function written inside the one being compiled. It only becomes a
// value if it is passed to something that is not inlined.
type closure struct {
	c      *compiler
	lambda *syntax.Lambda
	scope  *scope
}

// box would make another function at each use, so the next compilation makes it once, where it is written.
func (f *closure) box() func() any {
	f.c.lessons.boxLambda(f.lambda)
	return f.c.fragment(f.lambda, f.scope).box()
}

func (f *closure) discard() func()                          { return nil }
func (f *closure) newVariable(c *compiler) node             { return reading(newCell[any](c)) }
func (f *closure) assign(node) func()                       { return nil }
func (f *closure) choose(*compiler, func() bool, node) node { return nil }

func (f *closure) assignThen(node, func() bool) func() bool { return nil }

func (f *closure) after(setup func()) node { return boxed(f).after(setup) }

func holdsClosure(n node) bool {
	g, _ := n.(*group)
	_, isClosure := n.(*closure)
	return isClosure || g != nil && slices.ContainsFunc(g.items, holdsClosure)
}

func (c *compiler) lambda(e *syntax.Lambda, s *scope) node {
	hasDefault := slices.ContainsFunc(e.Params, func(p syntax.Param) bool { return p.Default != nil })
	if hasDefault || c.lessons.boxedLambdas[e] {
		return c.fragment(e, s)
	}
	return &closure{c, e, s}
}

func (c *compiler) call(e *syntax.Call, s *scope) node {
	if slices.ContainsFunc(e.Args, isStarred) ||
		slices.ContainsFunc(e.Keywords, func(k syntax.Keyword) bool { return k.Name == "" }) {
		return c.fragment(e, s)
	}
	var callee node
	if attribute, ok := e.Func.(*syntax.Attribute); ok {
		receiver := c.typed(attribute.X, s)
		v, _ := known(receiver)
		field, ok := constantField(v, attribute.Name.ID)
		if !ok {
			return c.methodCall(e, receiver, attribute.Name.ID, s)
		}
		callee = constantOf(field)
	} else {
		callee = c.expr(e.Func, s)
	}
	name := builtinName(callee)
	if !c.lessons.general[e] {
		if consumed := c.consumer(name, e, s); consumed != nil {
			return consumed
		}
	}
	args := c.arguments(e, s, takesAllItems[name])
	if len(e.Keywords) > 0 {
		return c.sharedCall(callee, args, e, s)
	}
	return c.apply(e, callee, args)
}

// takesAllItems names the builtins that draw every item of a first argument at
// once, and so cannot tell a generator from a tuple.
var takesAllItems = map[string]bool{
	"sorted": true, "set": true, "frozenset": true, "dict": true, "sum": true, "min": true, "max": true,
	"collections.Counter": true, "math.fsum": true, "math.prod": true,
	"statistics.mean": true, "statistics.fmean": true, "statistics.median": true,
}

func (c *compiler) arguments(e *syntax.Call, s *scope, eager bool) []node {
	args := make([]node, len(e.Args))
	for i, arg := range e.Args {
		if generator, ok := arg.(*syntax.Comprehension); ok && eager && len(e.Args) == 1 && generator.Kind == syntax.GeneratorKind {
			args[i] = c.collect(arg, s, false)
		} else {
			args[i] = c.typed(arg, s)
		}
	}
	return args
}

// builtinName gives the qualified name of a constant builtin function or type, or "".
func builtinName(callee node) string {
	v, _ := known(callee)
	if b, ok := v.(*value.Builtin); ok && b.Effect != value.NoEffect {
		refuse("it calls %s(), which has side effects", b.QualifiedName())
	}
	return value.NameOfBuiltin(v)
}

// apply calls a function with positional arguments.
func (c *compiler) apply(site syntax.Node, callee node, args []node) node {
	if f, ok := callee.(*closure); ok && fits(f.lambda, len(args)) && !c.isInlining(f.lambda) {
		return c.inline(f.lambda, f.scope, args)
	}
	v, _ := known(callee)
	if f, ok := v.(*engine.Function); ok {
		if all, ok := withDefaults(f, args); ok {
			return c.callFunction(f, all)
		}
	}
	if name := builtinName(callee); name != "" && !c.lessons.general[site] {
		if special := c.builtin(site, name, args); special != nil {
			return special
		}
	}
	return c.sharedCall(callee, args, &syntax.Call{}, nil)
}

func (c *compiler) isInlining(lambda *syntax.Lambda) bool { return slices.Contains(c.inlining, lambda) }

func (c *compiler) callFunction(f *engine.Function, args []node) node {
	if c.isInlining(f.Syntax()) {
		return c.callProcedure(f, args)
	}
	return c.inline(f.Syntax(), rootScope(f.Cells(), f.Globals()), args)
}

// positionalCount gives a function's number of plain parameters, and whether it
// has *rest. It gives -1 if the function has parameters of other kinds.
func positionalCount(lambda *syntax.Lambda) (n int, rest bool) {
	for _, param := range lambda.Params {
		switch param.Kind {
		case syntax.PositionalOnly, syntax.Ordinary:
			n++
		case syntax.Rest:
			rest = true
		default:
			return -1, false
		}
	}
	return n, rest
}

func fits(lambda *syntax.Lambda, args int) bool {
	n, rest := positionalCount(lambda)
	return n == args || rest && n < args
}

// withDefaults completes the arguments of a call, and says whether they then fit.
func withDefaults(f *engine.Function, args []node) ([]node, bool) {
	n, _ := positionalCount(f.Syntax())
	args = slices.Clone(args)
	for len(args) < n && f.Syntax().Params[len(args)].Default != nil {
		args = append(args, constantOf(f.Signature().Defaults[len(args)]))
	}
	return args, fits(f.Syntax(), len(args))
}

// inline compiles a function's body in place, for arguments that fit.
func (c *compiler) inline(lambda *syntax.Lambda, s *scope, args []node) node {
	if n, rest := positionalCount(lambda); rest {
		args = append(args[:n:n], c.groupOf(tupleForm, args[n:]...))
	}
	return c.body(lambda, s, args)
}

// body compiles a function's body, given a node for each parameter.
func (c *compiler) body(lambda *syntax.Lambda, s *scope, params []node) node {
	c.inlining = append(c.inlining, lambda)
	defer c.deeper(1)()
	var setups []func()
	assigned := syntax.WalrusNames(lambda.Body)
	for _, name := range assigned {
		s = s.with(name, walrusTarget)
		flag := newCell[bool](c)
		s.site, s.assigned = lambda, flag
		setups = append(setups, func() { *flag = false })
	}
	for i, param := range lambda.Params {
		if name := param.Name.ID; slices.Contains(assigned, name) {
			setups = append(setups, c.assignWalrus(s.find(name), params[i]).discard())
		} else {
			s = s.with(name, parameter)
			setups = append(setups, c.bind(s, params[i]))
		}
	}
	result := c.typed(lambda.Body, s)
	c.inlining = c.inlining[:len(c.inlining)-1]
	if _, isFunction := result.(*closure); isFunction {
		result = boxed(result)
	}
	return result.after(inOrder(setups...))
}

// sharedCall goes through the primitive that tier 1 uses, with the keywords of e.
func (c *compiler) sharedCall(callee node, args []node, e *syntax.Call, s *scope) node {
	r, function := c.run, boxed(callee).operand
	positional, keywords := boxAll(args), c.keywords(e, s)
	return computed(func() any {
		f := value.ToCallable(function.get())
		loan := r.thread.Borrow(len(positional))
		for i, arg := range positional {
			loan[i] = arg()
		}
		result := f.Call(r.thread, loan, keywords())
		r.thread.Return(loan)
		return result
	})
}

func (c *compiler) keywords(e *syntax.Call, s *scope) func() []value.Keyword {
	values := make([]func() any, len(e.Keywords))
	for i, keyword := range e.Keywords {
		values[i] = c.expr(keyword.Value, s).box()
	}
	return func() []value.Keyword {
		if len(values) == 0 {
			return nil
		}
		keywords := make([]value.Keyword, len(values))
		for i, eval := range values {
			keywords[i] = value.Keyword{Name: e.Keywords[i].Name, Value: eval()}
		}
		return keywords
	}
}

func (c *compiler) methodCall(e *syntax.Call, receiver node, name string, s *scope) node {
	text, isText := receiver.(*of[string])
	if isText && name == "join" && len(e.Args) == 1 && len(e.Keywords) == 0 {
		return c.join(text, c.collect(e.Args[0], s, false))
	}
	args := c.arguments(e, s, false)
	if len(e.Keywords) == 0 && !c.lessons.general[e] {
		if special := c.method(receiver, name, args); special != nil {
			return special
		}
	}
	r, self, site := c.run, boxed(receiver).operand, &value.MethodSite{Name: name}
	positional, keywords := boxAll(args), c.keywords(e, s)
	return computed(func() any {
		loan := r.thread.Borrow(1 + len(positional))
		loan[0] = self.get()
		function, wantsSelf := site.Find(r.thread, loan[0])
		for i, arg := range positional {
			loan[1+i] = arg()
		}
		result := value.ToCallable(function).Call(r.thread, loan[1-value.BoolToInt(wantsSelf):], keywords())
		r.thread.Return(loan)
		return result
	})
}
