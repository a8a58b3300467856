package vector

import (
	"slices"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// maxTable bounds a constant container that is copied into a program.
const maxTable = 1 << 14

// constantItems gives the items of a constant tuple or list.
func (c *compiler) constantItems(v any) (items []any, ok bool) {
	switch v := v.(type) {
	case value.Tuple:
		return v, true
	case *value.List:
		c.copied = true
		return v.Items, true
	}
	return nil, false
}

// item is whole[key].
func (c *compiler) item(whole, key *term) *term {
	if d, ok := whole.value.(*value.Dict); ok {
		values, at := c.lookUp(d, key)
		return c.pick(values, c.position(at, len(values)))
	}
	if whole.kind == picked {
		return c.pick(whole.table, c.binary(syntax.Add, whole.items[0], c.position(key, whole.width)))
	}
	if values, ok := c.constantItems(whole.value); ok {
		return c.pick(values, c.position(key, len(values)))
	}
	require(whole.kind == tuple || whole.kind == list)
	at := c.position(key, len(whole.items))
	if at.kind == constant {
		return whole.items[at.value.(int)]
	}
	return c.across(whole.items, at.ints)
}

// position makes a key an index from 0, or fails if it is out of range.
func (c *compiler) position(key *term, length int) *term {
	if key.kind == constant {
		return constantOf(value.Position(key.value, length, "sequence"))
	}
	require(key.kind == ints || key.kind == bools)
	result := c.newTerm(ints)
	in, out := key.ints, result.ints
	return c.emit(result, func(n int) bool {
		signs := 0
		for i, a := range in[:n] {
			a += a >> 63 & length
			signs, out[i] = signs|a|(length-1-a), a
		}
		return signs >= 0
	})
}

// across gives, for each row, the term at its position.
func (c *compiler) across(items []*term, at *[BlockRows]int) *term {
	require(len(items) > 0)
	result, columns := c.newTerm(ints), make([]*[BlockRows]int, len(items))
	for j, item := range items {
		item = c.number(item)
		require(item.kind == ints)
		columns[j] = item.ints
	}
	out := result.ints
	return c.emit(result, func(n int) bool {
		for i, j := range at[:n] {
			out[i] = columns[j][i]
		}
		return true
	})
}

// pick gives, for each row, the value at its position. The values must be numbers
// of one type, or else sequences of one length.
func (c *compiler) pick(values []any, at *term) *term {
	if at.kind == constant {
		return constantOf(values[at.value.(int)])
	}
	require(len(values) > 0)
	c.spend(len(values))
	switch values[0].(type) {
	case int:
		out := c.newTerm(ints)
		return c.emit(out, gather(unboxAll(values, func(n int) int { return n }), at.ints, out.ints))
	case bool:
		out := c.newTerm(bools)
		return c.emit(out, gather(unboxAll(values, value.BoolToInt), at.ints, out.ints))
	case float64:
		out := c.newTerm(floats)
		return c.emit(out, gather(unboxAll(values, func(f float64) float64 { return f }), at.ints, out.floats))
	}
	first, _ := c.constantItems(values[0])
	rows := &term{kind: picked, width: len(first)}
	for _, v := range values {
		items, ok := c.constantItems(v)
		require(ok && len(items) == rows.width && len(rows.table)+len(items) <= maxTable)
		rows.table = append(rows.table, items...)
	}
	rows.items = []*term{c.binary(syntax.Mul, at, constantOf(rows.width))}
	return rows
}

// spend counts the copying of a container against the limits.
func (c *compiler) spend(size int) {
	const itemsPerTerm = BlockRows
	c.terms += size / itemsPerTerm
	require(size <= maxTable && c.terms <= maxTerms)
}

func unboxAll[From, To any](values []any, convert func(From) To) []To {
	unboxed := make([]To, len(values))
	for i, v := range values {
		typed, ok := v.(From)
		require(ok)
		unboxed[i] = convert(typed)
	}
	return unboxed
}

//go:noinline
func gather[T any](table []T, at *[BlockRows]int, out *[BlockRows]T) operation {
	return func(n int) bool {
		for i, position := range at[:n] {
			out[i] = table[position]
		}
		return true
	}
}

// lookUp gives a dict's values, and where a key's is among them: see find.
func (c *compiler) lookUp(d *value.Dict, key *term) (values []any, at *term) {
	c.copied = true
	require(d.Len() <= maxTable)
	var keys []any
	for k, v := range d.All() {
		keys, values = append(keys, k), append(values, v)
	}
	return values, c.find(keys, key)
}

// get is d.get(key, otherwise).
func (c *compiler) get(d *value.Dict, key, otherwise *term) *term {
	require(otherwise.kind == constant)
	values, at := c.lookUp(d, key)
	return c.pick(append(values, otherwise.value), at)
}

// contains compiles "key in container" for a constant one of ints, or gives nil.
func (c *compiler) contains(container any, key *term) *term {
	var keys []any
	switch held := container.(type) {
	case *value.Dict:
		values, at := c.lookUp(held, key)
		return c.compare(syntax.Less, at, constantOf(len(values)))
	case *value.Set:
		c.copied = true
		require(held.Len() <= maxTable)
		for k := range held.All() {
			keys = append(keys, k)
		}
	default:
		const quickerToCompare = 3
		keys, _ = c.constantItems(container)
		if len(keys) <= quickerToCompare || key.isFloat() {
			return nil
		}
	}
	return c.compare(syntax.Less, c.find(keys, key), constantOf(len(keys)))
}

// find gives a key's position among some ints, or their count if it is not one of them.
func (c *compiler) find(boxedKeys []any, key *term) *term {
	require(len(boxedKeys) > 0 && len(boxedKeys) <= maxTable && !key.isFloat())
	keys := unboxAll(boxedKeys, func(n int) int { return n })
	low, high := slices.Min(keys), slices.Max(keys)
	require(uint(high-low) < maxTable-1)
	// The last slot stands for every key out of range.
	slots := slices.Repeat([]int{len(keys)}, high-low+2)
	c.spend(len(slots))
	for i, k := range keys {
		slots[k-low] = i
	}
	result := c.newTerm(ints)
	in, out := c.number(key).ints, result.ints
	return c.emit(result, func(n int) bool {
		for i, a := range in[:n] {
			out[i] = slots[min(uint(a-low), uint(len(slots)-1))]
		}
		return true
	})
}
