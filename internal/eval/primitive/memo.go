package primitive

import "marceau/internal/value"

// Recall gives what a cache has for some arguments, or else Unbound.
func Recall(memo value.Memo) *Primitive {
	return Custom(func(c *Call) func() Value {
		args := newArgumentList(c.M, allArgs[Value](c))
		return func() Value {
			var result any
			var found bool
			if n, isInt := args.evaluate(); isInt {
				c.enter()
				result, found = memo.RecallInt(n)
			} else {
				c.enter()
				result, found = memo.Recall(args.boxed)
			}
			if !found {
				return Unbound
			}
			return ValueOf(result)
		}
	})
}

// Remember puts its first argument in a cache, as the result for the others.
func Remember(memo value.Memo) *Primitive {
	return Custom(func(c *Call) func() bool {
		result, args := Arg[Value](c, 0), newArgumentList(c.M, allArgs[Value](c)[1:])
		return func() bool {
			boxed := c.M.Box(result.Get())
			if n, isInt := args.evaluate(); isInt {
				memo.RememberInt(n, boxed)
			} else {
				memo.Remember(args.boxed, boxed)
			}
			return true
		}
	})
}

// argumentList is for operands that call no procedure, which could use the list itself.
type argumentList struct {
	machine  *Machine
	operands []Operand[Value]
	boxed    []any
}

func newArgumentList(m *Machine, operands []Operand[Value]) *argumentList {
	return &argumentList{m, operands, make([]any, len(operands))}
}

// evaluate gives the only argument if that is an int, and otherwise boxes them all.
func (l *argumentList) evaluate() (only int, isInt bool) {
	for i, operand := range l.operands {
		v := operand.Get()
		if n, isInt := v.Int(); isInt && len(l.operands) == 1 {
			return n, true
		}
		l.boxed[i] = l.machine.Box(v)
	}
	return 0, false
}

// IsUnbound tests for Unbound.
func IsUnbound() *Primitive { return Plain(Value.IsUnbound).Means(UnboundTest).safe() }
