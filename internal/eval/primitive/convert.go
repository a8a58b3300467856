package primitive

import "marceau/internal/value"

// Box gives the primitive that holds a scalar as a Value.
func Box(from Type) *Primitive {
	var bind func(c *Call) func() Value
	switch from {
	case Int:
		bind = boxInt
	case Float:
		bind = boxFloat
	case Bool:
		bind = boxBool
	default:
		bind = boxStr
	}
	return Custom(bind, from).Means(Boxing).safe()
}

func boxInt(c *Call) func() Value {
	x := Arg[int](c, 0)
	return func() Value { return IntValue(x.Get()) }
}

func boxFloat(c *Call) func() Value {
	x := Arg[float64](c, 0)
	return func() Value { return FloatValue(x.Get()) }
}

func boxBool(c *Call) func() Value {
	x := Arg[bool](c, 0)
	return func() Value { return ValueOf(x.Get()) }
}

func boxStr(c *Call) func() Value {
	x, m := Arg[string](c, 0), c.M
	return func() Value { return ValueOf(m.boxes.Str(x.Get())) }
}

// Unbox gives the guard that a Value has a scalar type.
func Unbox(to Type) *Primitive {
	switch to {
	case Int:
		return Custom(unboxInt, Boxed).Means(Unboxing)
	case Float:
		return Custom(unboxFloat, Boxed).Means(Unboxing)
	case Bool:
		return Custom(unboxObject[bool], Boxed).Means(Unboxing)
	default:
		return Custom(unboxObject[string], Boxed).Means(Unboxing)
	}
}

func (c *Call) surprise(v Value) {
	c.M.Observed = append(c.M.Observed, Observation{Place: c.Site.Place, Type: v.Type()})
	GiveUp()
}

func unboxInt(c *Call) func() int {
	x := Arg[Value](c, 0)
	return func() int {
		v := x.Get()
		n, ok := v.Int()
		if !ok {
			c.surprise(v)
		}
		return n
	}
}

func unboxFloat(c *Call) func() float64 {
	x := Arg[Value](c, 0)
	return func() float64 {
		v := x.Get()
		f, ok := v.Float()
		if !ok {
			c.surprise(v)
		}
		return f
	}
}

func unboxObject[T any](c *Call) func() T {
	x := Arg[Value](c, 0)
	return func() T {
		v := x.Get()
		typed, ok := v.ref.(T)
		if !ok {
			c.surprise(v)
		}
		return typed
	}
}

// warmUp is how many values may be observed before the run starts again with what they show.
const warmUp = 200

// Observe records the types of a Value for which there is no feedback yet.
func Observe() *Primitive {
	return Custom(func(c *Call) func() Value {
		x, m := Arg[Value](c, 0), c.M
		var seen [Str + 1]bool
		return func() Value {
			v := x.Get()
			if typ := v.Type(); !seen[typ] {
				seen[typ] = true
				m.Observed = append(m.Observed, Observation{Place: c.Site.Place, Type: typ})
			}
			// A branch that is rare in a long run is not worth doing all that again.
			m.probes++
			if m.probes > warmUp+m.Work()/4 && len(m.Observed) > 0 {
				GiveUp()
			}
			return v
		}
	}, Boxed).Means(Unchanged)
}

// HasType tests the type of a Value. Its second argument is the Type.
func HasType() *Primitive {
	return Custom(func(c *Call) func() bool {
		x, typ := Arg[Value](c, 0), Type(c.Constants[1].(int))
		return func() bool { return x.Get().Type() == typ }
	}, Boxed, Int).Means(TypeTest).safe()
}

// Widen makes a Checked primitive give a Value in place of an int, so that it cannot fail.
func Widen(p *Primitive) *Primitive {
	wider := *p
	wider.Result = Boxed
	wider.Bind = func(c *Call) Code {
		c.widened = true
		return Computed(widen(c.M, p.Bind(c).(Operand[int]).Eval))
	}
	return &wider
}

//go:noinline
func widen(m *Machine, eval func() int) func() Value {
	return func() Value {
		n := eval()
		if m.wide == nil {
			return IntValue(n)
		}
		v := ValueOf(m.wide)
		m.wide = nil
		return v
	}
}

// Assert is the guard that something is true.
func Assert() *Primitive {
	return Custom(func(c *Call) func() bool {
		holds := Arg[bool](c, 0)
		return func() bool {
			if !holds.Get() {
				c.M.Generalise(c.Site.Place)
			}
			return true
		}
	}, Bool).Means(Assertion)
}

// BoolToInt is int(b).
func BoolToInt() *Primitive {
	return Custom(func(c *Call) func() int {
		x := Arg[bool](c, 0)
		return func() int { return value.BoolToInt(x.Get()) }
	}, Bool).Means(AsNumber).safe()
}

// IntToFloat is float(n).
func IntToFloat() *Primitive {
	return Custom(func(c *Call) func() float64 {
		x := Arg[int](c, 0)
		return func() float64 { return float64(x.Get()) }
	}, Int).Means(AsNumber).safe()
}

// Not is "not b".
func Not() *Primitive {
	return Custom(func(c *Call) func() bool {
		x := Arg[bool](c, 0)
		return func() bool { return !x.Get() }
	}, Bool).Means(Negation).safe()
}

// Truth is bool(v).
func Truth() *Primitive {
	return Custom(func(c *Call) func() bool {
		x := Arg[Value](c, 0)
		return func() bool { return x.Get().Truth() }
	}, Boxed).Means(Truthiness).safe()
}
