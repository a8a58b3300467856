package vector

import (
	"math"

	"marceau/internal/engine"
	"marceau/internal/libm"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// enter binds a function's parameters, and gives its body with the scope to compile it in.
func (c *compiler) enter(f *term, args []*term) (syntax.Expr, *scope) {
	lambda, s := f.lambda, f.scope
	if written, ok := f.value.(*engine.Function); ok {
		lambda, s = written.Syntax(), &scope{cells: written.Cells()}
	}
	require(lambda != nil && len(syntax.WalrusNames(lambda.Body)) == 0)
	for _, param := range lambda.Params {
		require(param.Default == nil && param.Kind <= syntax.Rest && (len(args) > 0 || param.Kind == syntax.Rest))
		s = &scope{outer: s, name: param.Name.ID}
		if param.Kind == syntax.Rest {
			s.term, args = sequenceOf(false, args), nil
		} else {
			s.term, args = args[0], args[1:]
		}
	}
	require(len(args) == 0)
	return lambda.Body, s
}

func (c *compiler) builtinName(e syntax.Expr, s *scope) string {
	if _, isCall := e.(*syntax.Call); isCall {
		return ""
	}
	return value.NameOfBuiltin(c.expr(e, s).value)
}

func (c *compiler) call(e *syntax.Call, s *scope) *term {
	require(len(e.Keywords) == 0)
	callee := c.expr(e.Func, s)
	name := value.NameOfBuiltin(callee.value)
	if name == "functools.reduce" && (len(e.Args) == 2 || len(e.Args) == 3) {
		f, items := c.expr(e.Args[0], s), c.iterable(e.Args[1], s)
		return c.fold(append(c.exprs(e.Args[2:], s), items...), func(acc, item *term) *term { return c.apply(f, acc, item) })
	}
	if len(e.Args) == 1 {
		if result := c.consume(name, e.Args[0], s); result != nil {
			return result
		}
	}
	return c.apply(callee, c.exprs(e.Args, s)...)
}

func (c *compiler) fold(items []*term, step func(acc, item *term) *term) *term {
	require(len(items) > 0)
	acc := items[0]
	for _, item := range items[1:] {
		acc = step(acc, item)
	}
	return acc
}

// consume compiles a builtin that takes an iterable, or gives nil.
func (c *compiler) consume(name string, over syntax.Expr, s *scope) *term {
	from := func(first any) []*term { return append([]*term{constantOf(first)}, c.iterable(over, s)...) }
	switch name {
	case "sum":
		return c.fold(from(0), func(acc, item *term) *term { return c.binary(syntax.Add, acc, item) })
	case "all", "any":
		return c.fold(from(name == "all"), func(acc, item *term) *term { return c.connect(name == "all", acc, c.truthOf(item)) })
	case "min", "max":
		return c.extreme(name, c.iterable(over, s))
	case "tuple", "list":
		return sequenceOf(name == "list", c.iterable(over, s))
	case "len":
		return c.length(over, s)
	}
	return nil
}

func (c *compiler) extreme(name string, items []*term) *term {
	better := syntax.Greater
	if name == "min" {
		better = syntax.Less
	}
	return c.fold(items, func(best, item *term) *term { return c.choose(c.compare(better, item, best), item, best) })
}

func (c *compiler) length(e syntax.Expr, s *scope) *term {
	switch e := e.(type) {
	case *syntax.Display:
		if e.Kind == syntax.SetKind {
			return c.distinct(c.exprs(e.Items, s))
		}
	case *syntax.Comprehension:
		if e.Kind == syntax.SetKind {
			return c.distinct(c.comprehension(e, s))
		}
	case *syntax.Call:
		if len(e.Args) == 1 && len(e.Keywords) == 0 && c.builtinName(e.Func, s) == "set" {
			return c.distinct(c.iterable(e.Args[0], s))
		}
	}
	return constantOf(len(c.itemsOf(c.expr(e, s))))
}

// iterator unrolls enumerate, zip or combinations of two.
func (c *compiler) iterator(e *syntax.Call, s *scope) (items []*term, ok bool) {
	pair := func(first, second *term) { items = append(items, sequenceOf(false, []*term{first, second})) }
	switch name := c.builtinName(e.Func, s); {
	case len(e.Keywords) > 0:
		return nil, false
	case name == "enumerate" && len(e.Args) == 1:
		for i, item := range c.iterable(e.Args[0], s) {
			pair(constantOf(i), item)
		}
	case name == "zip" && len(e.Args) == 2:
		left, right := c.iterable(e.Args[0], s), c.iterable(e.Args[1], s)
		for i := range min(len(left), len(right)) {
			pair(left[i], right[i])
		}
	case name == "itertools.combinations" && len(e.Args) == 2 && c.expr(e.Args[1], s).value == 2:
		pool := c.iterable(e.Args[0], s)
		for i, first := range pool {
			for _, second := range pool[i+1:] {
				pair(first, second)
			}
		}
	default:
		return nil, false
	}
	return items, true
}

func (c *compiler) apply(f *term, args ...*term) *term {
	name := value.NameOfBuiltin(f.value)
	if name == "" {
		c.depth++
		require(c.depth <= maxDepth)
		result := c.expr(c.enter(f, args))
		c.depth--
		return result
	}
	if folded := foldCall(name, f, args); folded != nil {
		return folded
	}
	if len(args) > 1 && (name == "min" || name == "max") {
		return c.extreme(name, args)
	}
	require(len(args) == 1)
	return c.ofNumber(name, c.number(args[0]))
}

// foldCall calls a quick builtin now, if its arguments are constants that cannot change.
func foldCall(name string, f *term, args []*term) (result *term) {
	if name != "range" && name != "int" && name != "float" && name != "abs" {
		return nil
	}
	values := make([]any, len(args))
	for i, arg := range args {
		if _, isText := arg.value.(string); !isText && !arg.isConstantNumber() {
			return nil
		}
		values[i] = arg.value
	}
	require(value.Detached(func(t *value.Thread) { result = constantOf(value.Call(t, f.value, values...)) }) == nil)
	return result
}

func (c *compiler) ofNumber(name string, x *term) *term {
	switch name {
	case "abs":
		return c.unary(syntax.Abs, x)
	case "bool":
		return c.truthOf(x)
	case "float":
		return c.asFloats(x)
	case "math.sqrt":
		in, out := c.asFloats(x).floats, c.newTerm(floats)
		return c.emit(out, func(n int) bool {
			ok := true
			for i, a := range in[:n] {
				out.floats[i], ok = math.Sqrt(a), ok && a >= 0
			}
			return ok
		})
	}
	if round, ok := libm.Roundings[name]; ok {
		return c.rounded(x, round)
	}
	function, ok := libm.Functions[name]
	require(ok)
	in, out := c.asFloats(x).floats, c.newTerm(floats)
	return c.emit(out, func(n int) bool {
		for i, a := range in[:n] {
			if out.floats[i] = function(a); !libm.IsFinite(out.floats[i]) {
				return false
			}
		}
		return true
	})
}

func (c *compiler) rounded(x *term, round func(float64) float64) *term {
	if x.kind != floats {
		return &term{kind: ints, ints: x.ints}
	}
	out := c.newTerm(ints)
	return c.emit(out, func(n int) bool {
		ok := true
		for i, a := range x.floats[:n] {
			out.ints[i], ok = int(round(a)), ok && math.Abs(a) < 1<<62
		}
		return ok
	})
}
