package ir

import (
	"math"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// CallingBack is the fast form of a builtin that may be given a function, to call on one value after
// another. A function that is known is compiled in line, in a loop. Any other call has the Forms.
type CallingBack struct {
	primitive.Forms
	// Parameter is the position of the function.
	Parameter int
	// Begin takes what the builtin's Body does, but with None for the function.
	Begin func(t *value.Thread, args []any) Callbacks
}

// Callbacks is one call of a builtin, which leaves calling the function to its user.
type Callbacks interface {
	// Next gives the function's next argument, or nil if there are no more.
	Next() any
	// Give takes the function's result.
	Give(result any)
	// Result is the builtin's.
	Result() any
}

// formsOf gives the Forms of a builtin, or nil.
func formsOf(b *value.Builtin) primitive.Forms {
	if calling, ok := b.Intrinsic.(*CallingBack); ok {
		return calling.Forms
	}
	forms, _ := b.Intrinsic.(primitive.Forms)
	return forms
}

// callingBack compiles a call of a builtin that is CallingBack, with its function in line, or else gives nil.
func (c *compiler) callingBack(b *value.Builtin, args arguments) operand {
	calling, ok := b.Intrinsic.(*CallingBack)
	if !ok {
		return nil
	}
	params, fit := c.bind(b.Signature(), args, nil)
	if !fit || !isFunction(params[calling.Parameter]) {
		return nil
	}
	function := params[calling.Parameter]
	params[calling.Parameter] = constant(nil)
	state := c.generic(func(t *value.Thread, args []any) any { return calling.Begin(t, args) }, params...)
	c.count(constant(math.MaxInt), func(*Instr) *Instr {
		argument := c.apply(primitive.Plain(func(state primitive.Value) primitive.Value {
			return primitive.ValueOf(state.Object().(Callbacks).Next())
		}), state)
		return c.and(c.not(c.identical(argument, constant(nil))), func() *Instr {
			c.apply(primitive.Of2(func(m *primitive.Machine, state, result primitive.Value) bool {
				state.Object().(Callbacks).Give(m.Box(result))
				return true
			}), state, c.box(c.applied(function, argument)))
			return constant(true)
		})
	})
	return c.apply(primitive.Plain(func(state primitive.Value) primitive.Value {
		return primitive.ValueOf(state.Object().(Callbacks).Result())
	}), state)
}

func isFunction(x operand) bool {
	v, _ := known(x)
	_, isNamed := v.(*engine.Function)
	_, isWritten := x.(*closure)
	return isNamed || isWritten
}
