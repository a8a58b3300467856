package ir

import (
	"marceau/internal/eval/engine"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// remembered compiles a call of a function with a cache, as a look in the cache and a call of a procedure.
// It gives nil if what has the cache is not a function that can be compiled.
func (c *compiler) remembered(memo value.Memo, args arguments) operand {
	c.needEffect("a function with a cache")
	f, written := memo.Wrapped().(*engine.Function)
	if !written || f.Globals() != c.env.Globals || len(args.names) > 0 {
		return nil
	}
	params, fit := c.bind(f.Signature(), args, nil)
	if !fit {
		return nil
	}
	for _, x := range args.values {
		share(x) // The key has the very values that the function gets.
	}
	key := c.boxAll(args.values)
	found := c.apply(primitive.Recall(memo), key...)
	found.Effect = value.IOEffect
	return c.choose(c.apply(primitive.IsUnbound(), found), func() operand {
		defer c.at(c.place)()
		c.deeper()
		result := c.box(c.recurse(f, params, args))
		c.apply(primitive.Remember(memo), append([]*Instr{result}, key...)...)
		return result
	}, func() operand { return found })
}
