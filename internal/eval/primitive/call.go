package primitive

import "marceau/internal/value"

// Fallback is the boxed form of an operation, which the VM would use.
type Fallback struct {
	Func func(t *value.Thread, args []any) any
	// Method, if Func is nil, names a method of the first argument. Lookup is blamed if there is none.
	Method string
	Lookup *Site
	// Keywords names the last arguments of the method.
	Keywords []string
}

// Call is one use of a primitive in one instance of compiled code.
type Call struct {
	M    *Machine
	Site *Site
	Args []Code
	// Constants has the value of each argument that is a constant scalar, and nil for the others.
	Constants []any
	Effect    value.Effect
	Fallback  *Fallback

	widened bool
	method  value.MethodSite
	cursor  value.StrCursor
}

// Arg gives one of a call's arguments.
func Arg[T any](c *Call, i int) Operand[T] { return c.Args[i].(Operand[T]) }

// enter is called once the arguments have been evaluated.
func (c *Call) enter() *Machine {
	c.M.Site = c.Site
	if c.Effect != value.NoEffect {
		c.M.thread.Affect(c.Effect)
	}
	return c.M
}

// RunFallback runs the boxed form. It may change args.
func (c *Call) RunFallback(args []any) any {
	m, f := c.M, c.Fallback
	if f.Func != nil {
		m.Site = c.Site
		return f.Func(m.Thread(), args)
	}
	m.Site, c.method.Name = f.Lookup, f.Method
	function, wantsSelf := c.method.Find(m.Thread(), args[0])
	m.Site = c.Site
	return CallWith(m.thread, function, args[1-value.BoolToInt(wantsSelf):], f.Keywords)
}

// CallWith calls a function, giving the last of its arguments by these names.
func CallWith(t *value.Thread, function any, args []any, names []string) any {
	if len(names) == 0 {
		return value.ToCallable(function).Call(t, args, nil)
	}
	positional := len(args) - len(names)
	keywords := make([]value.Keyword, len(names))
	for i, name := range names {
		keywords[i] = value.Keyword{Name: name, Value: args[positional+i]}
	}
	return value.ToCallable(function).Call(t, args[:positional], keywords)
}

// fall does what a Checked primitive could not. The boxed form may raise, or give the usual type.
// Or it gives another, as after an overflow: then the code gives up, unless Widen is waiting for it.
//
//go:noinline
func fall[R any](c *Call, args ...any) (result R) {
	m := c.M
	loan := m.thread.Borrow(len(args))
	for i, arg := range args {
		loan[i] = m.boxAny(arg)
	}
	v := c.RunFallback(loan)
	m.thread.Return(loan)
	if held, ok := any(&result).(*Value); ok {
		*held = ValueOf(v)
		return result
	}
	result, ok := v.(R)
	if !ok && c.widened {
		m.wide = v
	} else if !ok {
		m.Generalise(c.Site.Place)
	}
	return result
}

func allArgs[T any](c *Call) []Operand[T] {
	operands := make([]Operand[T], len(c.Args))
	for i := range operands {
		operands[i] = Arg[T](c, i)
	}
	return operands
}

// Generic makes a primitive that takes any number of Values, and always runs its Fallback.
func Generic() *Primitive {
	return Custom(func(c *Call) func() Value {
		m, operands := c.M, allArgs[Value](c)
		return func() Value {
			t := m.thread
			loan := t.Borrow(len(operands))
			for i, operand := range operands {
				loan[i] = m.Box(operand.Get())
			}
			result := c.RunFallback(loan)
			t.Return(loan)
			return ValueOf(result)
		}
	})
}

// CallValue calls its first argument with the others.
func CallValue() *Primitive {
	return Custom(func(c *Call) func() Value {
		m, callee, operands := c.M, Arg[Value](c, 0), allArgs[Value](c)[1:]
		return func() Value {
			t, function := m.thread, m.Box(callee.Get())
			loan := t.Borrow(len(operands))
			for i, operand := range operands {
				loan[i] = m.Box(operand.Get())
			}
			m.Site = c.Site
			result := value.ToCallable(function).Call(m.Thread(), loan, nil)
			t.Return(loan)
			return ValueOf(result)
		}
	})
}
