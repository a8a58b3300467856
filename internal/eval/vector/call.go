package vector

import (
	"math"

	"marceau/internal/base/libm"
	"marceau/internal/eval/engine"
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
	base := e
	if attribute, ok := e.(*syntax.Attribute); ok {
		base = attribute.X
	}
	name, ok := base.(*syntax.Name)
	if !ok {
		return ""
	}
	if _, isModule := c.name(name.ID, s).value.(*value.Module); !isModule && base != e {
		return ""
	}
	return value.NameOfBuiltin(c.expr(e, s).value)
}

func (c *compiler) call(e *syntax.Call, s *scope) *term {
	require(len(e.Keywords) == 0)
	if attribute, ok := e.Func.(*syntax.Attribute); ok && c.builtinName(e.Func, s) == "" {
		return c.method(c.expr(attribute.X, s), attribute.Name.ID, c.exprs(e.Args, s))
	}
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

func (c *compiler) method(receiver *term, name string, args []*term) *term {
	if d, ok := receiver.value.(*value.Dict); ok {
		require(name == "get" && len(args) == 2 && !d.Record)
		return c.get(d, args[0], args[1])
	}
	require(name == "count" && len(args) == 1)
	return c.count(c.itemsOf(receiver), args[0])
}

func (c *compiler) apply(f *term, args ...*term) *term {
	name := value.NameOfBuiltin(f.value)
	if name == "" {
		c.depth++
		require(c.depth <= MaxDepth)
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
	if name == "math.hypot" && len(args) == 2 {
		return c.eachFloat(c.asFloats(args[0]), c.asFloats(args[1]), func(a, b float64) float64 { return libm.Hypot(a, b) })
	}
	if name == "divmod" && len(args) == 2 {
		return sequenceOf(false, []*term{c.binary(syntax.FloorDiv, args[0], args[1]), c.binary(syntax.Mod, args[0], args[1])})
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
