package vector

import (
	"math"
	"slices"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// apply lowers a primitive by its meaning. Terms have types of their own, so boxed and unboxed forms are alike here.
func (c *compiler) apply(in *ir.Instr, args []*term) *term {
	p := in.Primitive
	require(in.Effect == value.NoEffect)
	for i, arg := range in.Args {
		// A slice is neither a tuple nor a list.
		if arg.Type.IsSequence() && (p.Meaning == primitive.Arithmetic || p.Meaning == primitive.Comparison) {
			args[i] = sequenceOf(false, c.itemsOf(args[i]))
		}
	}
	switch p.Meaning {
	case primitive.Arithmetic:
		return c.arithmetic(p.Binary, args[0], args[1])
	case primitive.Residue:
		return c.residue(p.Binary, args[0], args[1], uint64(intOf(args[2])))
	case primitive.Sign:
		return c.unary(p.Unary, args[0])
	case primitive.Comparison:
		return c.compare(p.Compare, args[0], args[1])
	case primitive.Negation:
		return c.negate(args[0])
	case primitive.Truthiness:
		return c.truthOf(args[0])
	case primitive.Unchanged, primitive.Boxing, primitive.Unboxing, primitive.Opening:
		return c.unchanged(args[0], in.Type)
	case primitive.AsNumber:
		return c.asNumber(args[0], in.Type)
	case primitive.TypeTest:
		require(args[0].kind < opaque)
		return constantOf(args[0].scalarType() == primitive.Type(intOf(args[1])))
	case primitive.Assertion:
		return c.assertion(args[0])
	case primitive.SquareRoot:
		return c.squareRoot(c.asFloats(args[0]))
	case primitive.Opaque:
		return c.eachRow(p.Func, args)
	default:
		return c.ofSequence(p.Meaning, args)
	}
}

func (c *compiler) ofSequence(meaning primitive.Meaning, args []*term) *term {
	switch meaning {
	case primitive.Length:
		if values, ok := c.constantItems(args[0].value); ok {
			return constantOf(len(values))
		}
		return constantOf(len(c.itemsOf(args[0])))
	case primitive.RangeLength:
		return constantOf(value.Range{Start: intOf(args[0]), Stop: intOf(args[1]), Step: intOf(args[2])}.Len())
	case primitive.Subscript:
		return c.item(args[0], args[1])
	case primitive.Slicing:
		require(!slices.ContainsFunc(args[1:], func(bound *term) bool { return bound.kind != constant }))
		whole, wanted := c.opened(args[0]), &value.Slice{Start: args[1].value, Stop: args[2].value, Step: args[3].value}
		return sequenceOf(whole.kind == list, value.SliceItems(whole.items, wanted.Over(len(whole.items))))
	case primitive.Lookup:
		d, ok := args[0].value.(*value.Dict)
		require(ok && !d.Record)
		return c.get(d, args[1], args[2])
	case primitive.Occurrences:
		count := constantOf(0)
		for _, item := range c.itemsOf(args[0]) {
			count = c.binary(syntax.Add, count, c.compare(syntax.Equal, item, args[1]))
		}
		return count
	case primitive.Distinct:
		return c.distinct(c.itemsOf(args[0]))
	case primitive.TupleOf, primitive.ListOf, primitive.ItemsOf:
		return sequenceOf(meaning == primitive.ListOf, args)
	case primitive.AsTuple, primitive.AsList:
		return sequenceOf(meaning == primitive.AsList, c.itemsOf(args[0]))
	case primitive.Unpacking:
		items := c.itemsOf(args[0])
		require(len(items) == intOf(args[1]))
		return sequenceOf(false, items)
	case primitive.Choice:
		return args[1+intOf(args[0])]
	case primitive.GatherBegin:
		return constantOf(len(c.gathered))
	case primitive.GatherPush:
		c.gathered = append(c.gathered, args[0])
		return constantOf(true)
	default:
		require(meaning == primitive.GatherFinish)
		items := slices.Clone(c.gathered[intOf(args[0]):])
		c.gathered = c.gathered[:intOf(args[0])]
		return sequenceOf(false, items)
	}
}

func (c *compiler) arithmetic(op syntax.BinaryOp, x, y *term) *term {
	switch {
	case x.kind == total:
		require(op == syntax.Add && x.items == nil)
		return &term{kind: total, variable: x.variable, items: []*term{c.number(y)}}
	case x.kind == tuple || x.kind == list:
		require(op == syntax.Add && c.opened(y).kind == x.kind)
		return sequenceOf(x.kind == list, slices.Concat(x.items, c.opened(y).items))
	}
	return c.binary(op, x, y)
}

func (c *compiler) residue(op syntax.BinaryOp, x, y *term, modulus uint64) *term {
	if x.kind == total && modulus == 0 {
		return c.arithmetic(op, x, y)
	} else if x.kind == constant && y.kind == constant {
		return constantOf(primitive.ModularOperation(op, intOf(x), intOf(y), modulus))
	}
	out := c.newTerm(ints)
	return c.emit(out, eachInt(c.number(x).ints, c.number(y).ints, out.ints, func(a, b int) (int, bool) {
		return primitive.ModularOperation(op, a, b, modulus), true
	}))
}

// unchanged checks what a guard would.
func (c *compiler) unchanged(x *term, typ primitive.Type) *term {
	if typ.IsScalar() {
		require(x.scalarType() == typ)
	} else if _, isConstant := c.constantItems(x.value); typ.IsSequence() {
		require(isConstant || x.kind == tuple || x.kind == list || x.kind == picked)
	}
	return x
}

func (c *compiler) asNumber(x *term, typ primitive.Type) *term {
	switch {
	case x.kind == constant && typ == primitive.Float:
		return constantOf(value.ToFloat(x.value))
	case x.kind == constant:
		return constantOf(value.ToInt(x.value))
	case typ == primitive.Float:
		return c.asFloats(x)
	}
	require(x.kind == bools)
	return &term{kind: ints, ints: x.ints, life: x.life}
}

func (c *compiler) assertion(test *term) *term {
	if test.value == true {
		return test
	}
	require(test.kind == bools)
	return c.emit(constantOf(true), func(n int) bool { return !slices.Contains(test.ints[:n], 0) })
}

func (c *compiler) squareRoot(x *term) *term {
	result := c.newTerm(floats)
	in, out := x.floats, result.floats
	return c.emit(result, func(n int) bool {
		ok := true
		for i, a := range in[:n] {
			out[i], ok = math.Sqrt(a), ok && a >= 0
		}
		return ok
	})
}

// eachRow calls, for each row, the function of numbers that a primitive was made from. Such a
// function is given no machine.
func (c *compiler) eachRow(function any, args []*term) *term {
	type machine = *primitive.Machine
	switch f := function.(type) {
	case func(machine, float64) (float64, bool):
		out := c.newTerm(floats)
		return c.emit(out, eachOne(c.asFloats(args[0]).floats, out.floats, f))
	case func(machine, float64) (int, bool):
		out := c.newTerm(ints)
		return c.emit(out, eachOne(c.asFloats(args[0]).floats, out.ints, f))
	case func(machine, int) (int, bool):
		if args[0].kind == constant {
			n, ok := f(nil, intOf(args[0]))
			require(ok)
			return constantOf(n)
		}
		out := c.newTerm(ints)
		return c.emit(out, eachOne(c.number(args[0]).ints, out.ints, f))
	case func(int) int:
		return c.eachRow(func(_ machine, n int) (int, bool) { return f(n), true }, args)
	case func(machine, int, int) (int, bool):
		out := c.newTerm(ints)
		ofTwo := func(a, b int) (int, bool) { return f(nil, a, b) }
		return c.emit(out, eachInt(c.number(args[0]).ints, c.number(args[1]).ints, out.ints, ofTwo))
	case func(machine, float64, float64) (float64, bool):
		return c.eachFloat(c.asFloats(args[0]), c.asFloats(args[1]), func(a, b float64) float64 {
			result, ok := f(nil, a, b)
			require(ok)
			return result
		})
	}
	panic(errUnfit)
}

//go:noinline
func eachOne[From, To any](in *[BlockRows]From, out *[BlockRows]To,
	f func(*primitive.Machine, From) (To, bool)) operation {
	return func(n int) (ok bool) {
		for i, a := range in[:n] {
			out[i], ok = f(nil, a)
			if !ok {
				return false
			}
		}
		return true
	}
}

// opened gives a tuple or a list as a term that has its items.
func (c *compiler) opened(t *term) *term {
	if _, ok := c.constantItems(t.value); ok {
		_, isList := t.value.(*value.List)
		return sequenceOf(isList, c.itemsOf(t))
	}
	require(t.kind == tuple || t.kind == list)
	return t
}

func (c *compiler) itemsOf(t *term) []*term {
	var items []*term
	if r, ok := t.value.(value.Range); ok {
		require(r.Step != 0 && r.Count() <= maxItems)
		for i := range r.Len() {
			items = append(items, constantOf(r.At(i)))
		}
		return items
	}
	length := t.width
	if values, ok := c.constantItems(t.value); ok {
		length = len(values)
	} else if t.kind != picked {
		require(t.kind == tuple || t.kind == list)
		return t.items
	}
	require(length <= maxItems)
	for i := range length {
		items = append(items, c.item(t, constantOf(i)))
	}
	return items
}
