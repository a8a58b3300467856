package ir

import (
	"slices"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func isNumber(x operand) bool {
	in, ok := x.(*Instr)
	return ok && in.Type.IsNumber()
}

// asInt gives an int, or a bool as one.
func (c *compiler) asInt(x operand) *Instr {
	in := x.(*Instr)
	switch {
	case in.Type == intType:
		return in
	case in.Op == Const:
		return constant(value.ToInt(in.Value))
	}
	return c.apply(primitive.BoolToInt(), in)
}

// asFloat gives any number as a float.
func (c *compiler) asFloat(x operand) *Instr {
	in := x.(*Instr)
	switch {
	case in.Type == floatType:
		return in
	case in.Op == Const:
		return constant(value.ToFloat(in.Value))
	}
	return c.apply(primitive.IntToFloat(), c.asInt(in))
}

// fold computes now what is a function of constant scalars, or gives nil. One that raises is left for later.
func fold(f boxedForm, args ...operand) (result operand) {
	values := make([]any, len(args))
	for i, arg := range args {
		v, ok := known(arg)
		if !ok || !primitive.TypeOf(v).IsScalar() {
			return nil
		}
		values[i] = v
	}
	if value.Detached(func(t *value.Thread) { result = constantOperand(f(t, values)) }) != nil {
		return nil
	}
	return result
}

// cheapToFold keeps a huge power in a branch that never runs from being computed.
const cheapToFold = 1024

func (c *compiler) binary(op syntax.BinaryOp, x, y operand) operand {
	boxed := func(_ *value.Thread, args []any) any { return value.Binary(op, args[0], args[1]) }
	var special operand
	if isNumber(x) && isNumber(y) {
		special = c.numberBinary(op, x, y, boxed)
	} else if text, ok := is(x, strType); ok {
		special = c.textBinary(op, text, y)
	} else if isSequence(x) {
		special = c.sequenceBinary(op, x, y)
	}
	if special != nil {
		return special
	}
	return c.apply(primitive.Binary(op), c.box(x), c.box(y))
}

func (c *compiler) numberBinary(op syntax.BinaryOp, x, y operand, boxed boxedForm) operand {
	right, _ := knownInt(y)
	if right <= cheapToFold || op != syntax.Pow && op != syntax.ShiftLeft {
		if folded := fold(boxed, x, y); folded != nil {
			return folded
		}
	}
	fallback := &primitive.Fallback{Func: boxed}
	if has(x, floatType) || has(y, floatType) {
		if p := primitive.FloatBinary(op); p != nil {
			return c.checked(p, fallback, c.asFloat(x), c.asFloat(y))
		}
	} else if op < syntax.BitAnd || !has(x, boolType) || !has(y, boolType) {
		if p := primitive.IntBinary(op, right > 0); p != nil {
			return c.checked(p, fallback, c.asInt(x), c.asInt(y))
		}
	}
	return nil
}

func (c *compiler) textBinary(op syntax.BinaryOp, text *Instr, y operand) operand {
	in, _ := y.(*Instr)
	items, isTuple := y.(*aggregate)
	switch {
	case op == syntax.Add && has(y, strType):
		return c.apply(primitive.ConcatText(), text, in)
	case op == syntax.Mul && (has(y, intType) || has(y, boolType)):
		return c.apply(primitive.RepeatText(), text, c.asInt(y))
	case op == syntax.Mod && in != nil && in.Type.IsScalar():
		return c.apply(primitive.Percent(), text, c.slice(c.tupleOf(y), boxedType))
	case op == syntax.Mod && isTuple && items.kind == tupleKind && items.class == nil:
		return c.apply(primitive.Percent(), text, c.slice(y, boxedType))
	}
	return nil
}

// longestRepeated bounds a repetition that is not built at once, as a long one mostly is in the end.
const longestRepeated = 1 << 16

func (c *compiler) sequenceBinary(op syntax.BinaryOp, x, y operand) operand {
	k, _ := kindOf(x)
	head, headFixed := asItems(x)
	tail, tailFixed := asItems(y)
	if op == syntax.Add && headFixed && tailFixed && tail.kind == k &&
		len(head.items)+len(tail.items) <= longestOpened {
		return c.aggregateOf(layout{kind: k}, slices.Concat(head.items, tail.items)...)
	}
	if item, ok := alike(x, y); ok && op == syntax.Add {
		return c.sequenceOf(k,
			c.apply(primitive.SequenceOf(item.Sequence()).Concat(), c.slice(x, item), c.slice(y, item)))
	}
	count, _ := knownInt(y)
	if item := itemType(x, boxedType); op == syntax.Mul && has(y, intType) && item.IsNumber() &&
		count <= longestRepeated {
		return c.sequenceOf(k, c.apply(primitive.SequenceOf(item.Sequence()).Repeat(), c.slice(x, item), y.(*Instr)))
	}
	return nil
}

func (c *compiler) unary(op syntax.UnaryOp, x operand) operand {
	boxed := func(_ *value.Thread, args []any) any { return value.Unary(op, args[0]) }
	if folded := fold(boxed, x); folded != nil {
		return folded
	}
	if isNumber(x) {
		in := x.(*Instr)
		if in.Type == boolType {
			in = c.asInt(in)
		}
		if op == syntax.Pos {
			return in
		} else if p := primitive.NumberUnary(op, in.Type); p != nil {
			return c.checked(p, &primitive.Fallback{Func: boxed}, in)
		}
	}
	return c.apply(primitive.Unary(op), c.box(x))
}
