package builtins

import (
	"cmp"
	"slices"
	"strings"

	"marceau/internal/eval/ir"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() { register("operator", newOperator) }

func newOperator() *value.Module {
	m := value.NewModule("operator",
		value.Pure("not_(a, /)", "The same as not a.", func(_ *value.Thread, args []any) any {
			return !value.Truth(args[0])
		}),
		value.Pure("truth(a, /)", "The same as bool(a).", func(_ *value.Thread, args []any) any {
			return value.Truth(args[0])
		}),
		value.Pure("index(a, /)", "An integer as an int; anything else is refused.",
			func(_ *value.Thread, args []any) any { return toInteger(args[0]) }),
		value.Pure("call(obj, /, *args, **kwargs)", "The same as obj(*args, **kwargs).",
			func(t *value.Thread, args []any) any {
				return callNested(t, value.ToCallable(args[0]), args[1].(value.Tuple),
					value.Keywords(args[2].(*value.Dict)))
			}),
	)
	addArithmeticOperators(m)
	addSequenceOperators(m)
	m.Types(
		value.NewClass("operator.itemgetter(item, /, *items)", "A function that gives some items of its argument.",
			newItemGetter),
		value.NewClass("operator.attrgetter(attr, /, *attrs)",
			"A function that gives some attributes of its argument.", newAttrGetter),
		value.NewClass("operator.methodcaller(name, /, *args, **kwargs)",
			"A function that calls a method of its argument.", newMethodCaller),
	)
	return m
}

func addArithmeticOperators(m *value.Module) {
	for name, op := range map[string]syntax.BinaryOp{
		"add": syntax.Add, "sub": syntax.Sub, "mul": syntax.Mul, "truediv": syntax.Div, "floordiv": syntax.FloorDiv,
		"mod": syntax.Mod, "pow": syntax.Pow, "matmul": syntax.MatMul, "lshift": syntax.ShiftLeft,
		"rshift": syntax.ShiftRight, "and_": syntax.BitAnd, "or_": syntax.BitOr, "xor": syntax.BitXor,
	} {
		m.Functions(
			value.Pure(name+"(a, b, /)", "The same as a "+op.String()+" b.", func(_ *value.Thread, args []any) any {
				return value.Binary(op, args[0], args[1])
			}).With(ir.Binary(op)),
			inPlaceOperator("i"+strings.TrimSuffix(name, "_"), op),
		)
	}
	for name, op := range map[string]syntax.CompareOp{
		"lt": syntax.Less, "le": syntax.LessEqual, "gt": syntax.Greater, "ge": syntax.GreaterEqual,
		"eq": syntax.Equal, "ne": syntax.NotEqual, "is_": syntax.Is, "is_not": syntax.IsNot,
	} {
		m.Functions(value.Pure(name+"(a, b, /)", "The same as a "+op.String()+" b.",
			func(t *value.Thread, args []any) any {
				return value.Compare(t, op, args[0], args[1])
			}))
	}
	for name, op := range map[string]syntax.UnaryOp{
		"neg": syntax.Neg, "pos": syntax.Pos, "inv": syntax.Invert, "invert": syntax.Invert, "abs": syntax.Abs,
	} {
		m.Functions(value.Pure(name+"(a, /)", "The same as "+op.String()+".", func(_ *value.Thread, args []any) any {
			return value.Unary(op, args[0])
		}).With(ir.Unary(op)))
	}
}

func inPlaceOperator(name string, op syntax.BinaryOp) *value.Builtin {
	return value.Pure(name+"(a, b, /)", "The same as a "+op.String()+"= b, which changes a container.",
		func(t *value.Thread, args []any) any {
			target := args[0]
			if extend := value.TypeOf(target).Method("extend"); extend != nil && op == syntax.Add {
				value.Call(t, extend, args...)
				return target
			}
			return overwrite(t, target, value.Binary(op, target, args[1]))
		})
}

// overwrite moves a result into the target, if that is a changeable container.
func overwrite(t *value.Thread, target, result any) any {
	if value.TypeOf(target).Method("clear") == nil || value.TypeOf(result) != value.TypeOf(target) {
		return result
	}
	refill := cmp.Or(value.TypeOf(target).Method("extend"), value.TypeOf(target).Method("update"))
	value.Call(t, value.Attr(t, target, "clear"))
	value.Call(t, refill, target, result)
	return target
}

func addSequenceOperators(m *value.Module) {
	viaMethod := func(method string) value.Body {
		return func(t *value.Thread, args []any) any {
			change, ok := value.FindAttr(t, args[0], method)
			if !ok {
				panic(value.TypeError.New("the items of a '%s' object cannot be changed", value.TypeName(args[0])))
			}
			return value.Call(t, change, args[1:]...)
		}
	}
	viaList := func(method string) value.Body {
		return func(t *value.Thread, args []any) any {
			return value.Call(t, value.ListType.Method(method), &value.List{Items: value.Collect(t, args[0])}, args[1])
		}
	}
	m.Functions(
		value.Pure("getitem(a, b, /)", "The same as a[b].", func(t *value.Thread, args []any) any {
			return value.Item(t, args[0], args[1])
		}),
		value.Mutating("setitem(a, b, c, /)", "Set a[b] to c.", viaMethod("__setitem__")),
		value.Mutating("delitem(a, b, /)", "Remove a[b].", viaMethod("__delitem__")),
		value.Pure("contains(a, b, /)", "The same as b in a.", func(t *value.Thread, args []any) any {
			return value.Contains(t, args[0], args[1])
		}),
		value.Pure("countOf(a, b, /)", "How many items of a equal b.", viaList("count")),
		value.Pure("indexOf(a, b, /)", "The position of the first item of a that equals b.", viaList("index")),
		value.Pure("concat(a, b, /)", "The same as a + b, for sequences.", func(_ *value.Thread, args []any) any {
			if !value.IsIterable(args[0]) {
				panic(value.TypeError.New("'%s' object can't be concatenated", value.TypeName(args[0])))
			}
			return value.Binary(syntax.Add, args[0], args[1])
		}),
		inPlaceOperator("iconcat", syntax.Add),
	)
}

// getter is what itemgetter, attrgetter and methodcaller make.
type getter struct {
	typ      *value.Type
	args     []any
	keywords []value.Keyword
	get      func(t *value.Thread, from any) any
}

func (g *getter) Type() *value.Type     { return g.typ }
func (g *getter) Repr(p *value.Printer) { printCall(p, g.typ, g.args, g.keywords) }

func (g *getter) Duplicate(c *value.Copier) any {
	return g.typ.Call(c.Thread, c.CopyAll(g.args), copyKeywords(c, g.keywords))
}

func (g *getter) Call(t *value.Thread, args []any, keywords []value.Keyword) any {
	if len(args) != 1 || len(keywords) > 0 {
		panic(value.TypeError.New("%s expected 1 argument, got %d", g.typ.Name, len(args)+len(keywords)))
	}
	t.Enter()
	result := g.get(t, args[0])
	t.Leave()
	return result
}

// partGetter gives one part as it is, and several as a tuple.
func partGetter(typ *value.Type, args []any, part func(t *value.Thread, from, key any) any) *getter {
	keys := slices.Concat(args[:1], args[1].(value.Tuple))
	return &getter{typ: typ, args: keys, get: func(t *value.Thread, from any) any {
		if len(keys) == 1 {
			return part(t, from, keys[0])
		}
		parts := make(value.Tuple, len(keys))
		for i, key := range keys {
			parts[i] = part(t, from, key)
		}
		return parts
	}}
}

func newItemGetter(_ *value.Thread, typ *value.Type, args []any) any {
	return partGetter(typ, args, value.Item)
}

func newAttrGetter(_ *value.Thread, typ *value.Type, args []any) any {
	g := partGetter(typ, args, func(t *value.Thread, from, path any) any {
		for name := range strings.SplitSeq(path.(string), ".") {
			from = value.Attr(t, from, name)
		}
		return from
	})
	for _, path := range g.args {
		attributeName(path)
	}
	return g
}

func newMethodCaller(_ *value.Thread, typ *value.Type, args []any) any {
	name := value.ToStr(args[0], "method name")
	rest := args[1].(value.Tuple)
	keywords := value.Keywords(args[2].(*value.Dict))
	return &getter{typ, slices.Concat(args[:1], rest), keywords, func(t *value.Thread, from any) any {
		return value.ToCallable(value.Attr(t, from, name)).Call(t, rest, keywords)
	}}
}
