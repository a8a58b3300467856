package ir

import (
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// dictOf is the expansion of dict() for a loop. It guesses that the items are pairs that need not be built.
var dictOf = consumer(func(c *compiler, call builtinCall) operand {
	if !call.takes(1, 1) || !isIterator(call.values[0]) || !c.speculates() {
		return nil
	}
	const usualKeys = 6
	d := c.generic(func(*value.Thread, []any) any { return value.DictWithRoom(usualKeys) })
	c.each(call.values[0], func(item operand) *Instr {
		if !isSequence(item) {
			c.guard(constant(false))
			return constant(true)
		}
		c.guard(c.order(syntax.Equal, c.length(item), constant(2)))
		key, v := c.item(item, constant(0)), c.box(c.item(item, constant(1)))
		c.apply(primitive.AddToDict(), d, c.key(key), v)
		return constant(true)
	})
	return d
})
