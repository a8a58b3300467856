package ir

import (
	"slices"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// The expansions of the builtins that are operators, or that make a container.
var (
	Len = &Expansion{written: unbuiltLength, expand: func(c *compiler, call builtinCall) operand {
		if !call.takes(1, 1) {
			return nil
		}
		return c.length(call.values[0])
	}}
	DivMod = &Expansion{expand: divMod}
	Pow    = &Expansion{expand: pow}
	Record = &Expansion{expand: func(c *compiler, call builtinCall) operand {
		if call.count() > 0 || len(slices.Compact(slices.Sorted(slices.Values(call.names)))) < len(call.names) {
			return nil
		}
		return c.aggregateOf(layout{kind: recordKind, keys: call.names}, call.values...)
	}}

	boolOf = &Expansion{expand: func(c *compiler, call builtinCall) operand {
		if !call.takes(1, 1) {
			return nil
		}
		return c.truth(call.values[0])
	}}
	strOf   = primitive.StrForms()
	rangeOf = &Expansion{expand: makeRange}
)

// Binary is the expansion of a function that is a binary operator.
func Binary(op syntax.BinaryOp) *Expansion {
	return &Expansion{expand: func(c *compiler, call builtinCall) operand {
		if !call.takes(2, 2) {
			return nil
		}
		values := c.narrowAll(call.values)
		return c.binary(op, values[0], values[1])
	}}
}

// Unary is the expansion of a function that is a unary operator.
func Unary(op syntax.UnaryOp) *Expansion {
	return &Expansion{expand: func(c *compiler, call builtinCall) operand {
		if !call.takes(1, 1) {
			return nil
		}
		return c.unary(op, c.narrowAll(call.values)[0])
	}}
}

func divMod(c *compiler, call builtinCall) operand {
	values := c.narrowAll(call.values)
	if !call.takes(2, 2) || !has(values[0], intType) || !has(values[1], intType) {
		return nil
	}
	// Its message for a zero is not that of either operator.
	if divisor, _ := knownInt(values[1]); divisor == 0 && c.exact {
		return nil
	}
	return c.tupleOf(c.binary(syntax.FloorDiv, values[0], values[1]), c.binary(syntax.Mod, values[0], values[1]))
}

func pow(c *compiler, call builtinCall) operand {
	if call.takes(2, 2) {
		return Binary(syntax.Pow).expand(c, call)
	}
	function, _ := known(call.callee)
	fallback := primitive.Fallback{Func: func(t *value.Thread, args []any) any {
		return value.Call(t, function, args...)
	}}
	return c.applyForms(primitive.Forms{primitive.Checked3(primitive.ModularPower)}, value.NoEffect, fallback,
		call.arguments, func() operand { return c.genericCall(call.callee, call.arguments) })
}

func makeRange(c *compiler, call builtinCall) operand {
	if !call.takes(1, 3) {
		return nil
	}
	// A bound that is no int is one that the builtin converts, or raises for.
	bound := &primitive.Fallback{Func: func(t *value.Thread, args []any) any {
		return value.Call(t, value.RangeType, args[0]).(value.Range).Stop
	}}
	bounds := []operand{constant(0), nil, constant(1)}
	for i, x := range c.narrowAll(call.values) {
		if !has(x, intType) {
			in := c.apply(primitive.Checked1(func(_ *primitive.Machine, v primitive.Value) (int, bool) {
				return v.Int()
			}).Means(primitive.Unboxing), c.box(x))
			in.Fallback, x = bound, in
		}
		bounds[i+value.BoolToInt(len(call.values) == 1)] = x
	}
	c.or(c.truth(bounds[2]), func() *Instr {
		c.genericCall(call.callee, positional(constant(0), constant(0), constant(0)))
		return constant(true)
	})
	return c.aggregateOf(layout{kind: rangeKind}, bounds...)
}

func (c *compiler) length(x operand) *Instr {
	switch x := x.(type) {
	case *sequence:
		return c.apply(primitive.SequenceOf(x.items.Type).Length(), x.items)
	case *aggregate:
		if x.kind != rangeKind {
			return constant(len(x.items))
		}
		return c.apply(primitive.Of3(func(_ *primitive.Machine, start, stop, step int) int {
			return value.Range{Start: start, Stop: stop, Step: step}.Len()
		}).Means(primitive.RangeLength), x.bounds()...)
	case *Instr:
		if text, ok := knownStr(x); ok {
			return constant(value.StrLen(text))
		} else if x.Type == strType {
			return c.apply(primitive.TextLength(), x)
		}
	}
	return c.apply(primitive.Len(), c.box(x))
}

// unbuiltLength compiles the length of a list, or of a small set, that need not be built.
func unbuiltLength(c *compiler, e *syntax.Call) operand {
	if len(e.Args) != 1 || len(e.Keywords) > 0 || !c.speculates() {
		return nil
	}
	switch arg := e.Args[0].(type) {
	case *syntax.Display:
		if arg.Kind == syntax.SetKind && !slices.ContainsFunc(arg.Items, isStarred) {
			items := c.tupleOf()
			for _, item := range arg.Items {
				items.items = append(items.items, c.typed(item))
			}
			return c.distinct(items)
		}
	case *syntax.Comprehension:
		if arg.Kind == syntax.SetKind {
			first := c.openFirst(arg)
			return c.distinct(&iterator{each: func(body loopBody) *Instr {
				return c.loops(arg, first, func() *Instr { return body(c.typed(arg.Value)) })
			}})
		} else if arg.Kind == syntax.ListKind {
			first, count := c.openFirst(arg), c.newVar(constant(0))
			c.loops(arg, first, func() *Instr {
				c.expr(arg.Value)
				c.store(count, c.wrapping(syntax.Add, c.load(count), constant(1)))
				return constant(true)
			})
			return c.load(count)
		}
	case *syntax.Call:
		if items, ok := c.setArgument(arg); ok {
			return c.distinct(c.iterable(items))
		}
	case *syntax.Binary:
		if chars, ok := c.combinedChars(arg); ok {
			return c.countChars(chars)
		}
	}
	return nil
}

// distinct counts the different items of an iterable.
func (c *compiler) distinct(x operand) *Instr {
	var items *Instr
	switch {
	case isSequence(x):
		items = c.slice(x, itemType(x, intType))
	case has(x, strType):
		c.guard(c.order(syntax.LessEqual, c.length(x), constant(longestRepeated)))
		items = c.apply(primitive.Characters(), x.(*Instr))
	case has(x, boxedType):
		return c.length(c.genericCall(constant(value.SetType), positional(x)))
	default:
		over := c.open(x)
		items = c.gather(true, func(body loopBody) { c.each(over, body) })
	}
	return c.apply(primitive.CountDistinct(items.Type), items)
}
