package ir

import (
	"math"
	"slices"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (c *compiler) index(e *syntax.Index) operand {
	x := c.typed(e.X)
	if bounds, ok := e.Key.(*syntax.Slice); ok {
		return c.sliced(x, bounds)
	}
	return c.item(x, c.typed(e.Key))
}

// item is x[key].
func (c *compiler) item(x, key operand) operand {
	if a, ok := x.(*aggregate); ok {
		if position := a.position(key); position >= 0 {
			return a.items[position]
		}
	}
	index, isInt := is(key, intType)
	text, isText := is(x, strType)
	_, isNamed := knownStr(key)
	switch {
	case isNamed && has(key, strType):
		return c.apply(primitive.ItemNamed(), c.box(x), key.(*Instr))
	case !isInt:
		container := c.box(x)
		return c.apply(primitive.Item(), container, c.key(key))
	case isText:
		return c.apply(primitive.TextItem(), text, index)
	case isSequence(x) && !isBuilt(x):
		k, _ := kindOf(x)
		return c.itemOfSlice(k, c.slice(x, itemType(x, boxedType)), index)
	}
	return c.apply(primitive.ItemAt(), c.box(x), index)
}

// isBuilt says whether an aggregate is a constant, which costs nothing to box.
func isBuilt(x operand) bool {
	a, ok := x.(*aggregate)
	return ok && a.built != nil && a.built.Op == Const
}

func (c *compiler) itemOfSlice(k kind, items, index *Instr) *Instr {
	outOfRange := func(t *value.Thread, args []any) any { return value.Item(t, rebuilt(k, args[0]), args[1]) }
	return c.checked(primitive.SequenceOf(items.Type).Item(), &primitive.Fallback{Func: outOfRange}, items, index)
}

// rebuilt gives a slice that a fallback got as a tuple its own kind again.
func rebuilt(k kind, tuple any) any {
	if k == listKind {
		return &value.List{Items: tuple.(value.Tuple)}
	}
	return tuple
}

// position finds the item that a constant key names, or gives -1.
func (a *aggregate) position(key operand) int {
	if i, ok := knownInt(key); ok && (a.kind == tupleKind || a.kind == listKind) {
		if -len(a.items) <= i && i < len(a.items) {
			return (i + len(a.items)) % len(a.items)
		}
	} else if name, ok := knownStr(key); ok && a.class != nil && a.class.IsTable() {
		return a.class.Column(name)
	} else if ok {
		return slices.Index(a.keys, name)
	}
	return -1
}

func (c *compiler) sliced(x operand, e *syntax.Slice) operand {
	bounds := []operand{constant(nil), constant(nil), constant(nil)}
	for i, bound := range []syntax.Expr{e.Low, e.High, e.Step} {
		if bound != nil {
			bounds[i] = c.typed(bound)
		}
	}
	text, isText := is(x, strType)
	if ints, ok := intBounds(bounds); ok && isText {
		return c.apply(primitive.TextSlice(), append([]*Instr{text}, ints...)...)
	} else if ok && isSequence(x) {
		k, _ := kindOf(x)
		items := c.slice(x, itemType(x, intType))
		return c.made(c.sequenceOf(k,
			c.apply(primitive.SequenceOf(items.Type).Slice(), append([]*Instr{items}, ints...)...)))
	}
	return c.apply(primitive.Slice(), c.boxAll(append([]operand{x}, bounds...))...)
}

// intBounds gives the bounds of a slice as value.Positions takes them, if they are ints or left out.
func intBounds(bounds []operand) ([]*Instr, bool) {
	step, fixed := knownInt(bounds[2])
	omitted := []int{0, math.MaxInt, 1}
	if step < 0 {
		omitted[0], omitted[1] = math.MaxInt, math.MinInt
	}
	ints := make([]*Instr, len(bounds))
	for i, bound := range bounds {
		in, isInt := is(bound, intType)
		switch {
		case isInt:
			ints[i] = in
		case isNone(bound) && (fixed || isNone(bounds[2])):
			ints[i] = constant(omitted[i])
		default:
			return nil, false
		}
	}
	return ints, true
}
