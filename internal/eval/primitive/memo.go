package primitive

import "marceau/internal/value"

// Recall gives what a cache has for some arguments, or else Unbound.
func Recall(memo value.Memo) *Primitive {
	return Custom(func(c *Call) func() Value {
		args := newArgumentList(c.M, allArgs[Value](c))
		return func() Value {
			var result any
			var found bool
			allInts := args.evaluate()
			c.enter()
			if allInts {
				result, found = memo.RecallInts(args.ints)
			} else {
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
			if args.evaluate() {
				memo.RememberInts(args.ints, boxed)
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
	values   []Value
	ints     []int
	boxed    []any
}

func newArgumentList(m *Machine, operands []Operand[Value]) *argumentList {
	n := len(operands)
	return &argumentList{m, operands, make([]Value, n), make([]int, n), make([]any, n)}
}

// evaluate fills in ints if all the arguments are such, and otherwise boxed.
func (l *argumentList) evaluate() (allInts bool) {
	allInts = true
	for i, operand := range l.operands {
		v := operand.Get()
		n, isInt := v.Int()
		l.values[i], l.ints[i], allInts = v, n, allInts && isInt
	}
	if !allInts {
		for i, v := range l.values {
			l.boxed[i] = l.machine.Box(v)
		}
	}
	return allInts
}

// IsUnbound tests for Unbound.
func IsUnbound() *Primitive { return Plain(Value.IsUnbound).Means(UnboundTest).safe() }
