package primitive

import "marceau/internal/syntax"

// Primitive is one operation on unboxed values.
type Primitive struct {
	// Params is nil if the number of arguments varies.
	Params []Type
	Result Type
	// Bind gives the code. It must evaluate every argument once, from left to right.
	Bind func(c *Call) Code
	// Checked is set if it leaves some arguments to a Fallback.
	Checked bool
	// Safe is set if it can neither fail nor have an effect, so that it is dropped when unused.
	Safe bool
	// Guess is set if what it leaves to the Fallback may have any type, so that it is only for speculative code.
	Guess bool
	// State, if set, is all that its effect changes.
	State State
	// List makes a sequence that it gives a list, rather than a tuple.
	List bool
	// Width, unless zero, is the length of every tuple that it gives.
	Width int
	// Key is the position, from 1, of a parameter that takes a borrowed key: see BorrowTuple.
	Key int

	// Meaning, with the operator that it needs, tells columns and machine code what the primitive does.
	Meaning Meaning
	Binary  syntax.BinaryOp
	Unary   syntax.UnaryOp
	Compare syntax.CompareOp
	Method  string
	// Func is the Go function that it was made from, if any.
	Func any
}

// State is something that no pure function can see, and whose changes can be taken back.
type State interface {
	// Save gives the function that brings back the present state, or nil if that could undo another's changes.
	Save() (restore func())
}

// Meaning is an operation of Python's, whatever the types of its operands.
type Meaning uint8

// The meanings.
const (
	Opaque Meaning = iota // Columns can only call Func for each row.
	Arithmetic
	Sign // A unary operator.
	Comparison
	Negation
	Truthiness
	Unchanged // The same value, held in another way.
	Boxing    // Unchanged, from a scalar to a Value.
	Unboxing  // Unchanged, from a Value to a scalar or to the items of a tuple or a list.
	Opening   // Unchanged, for a loop to go through.
	AsNumber  // The same number as an int or a float.
	TypeTest
	Assertion
	SquareRoot
	Length
	Subscript
	Slicing
	Lookup // dict.get
	Occurrences
	Distinct
	TupleOf
	ListOf
	ItemsOf // A sequence of its arguments, which is neither tuple nor list until it is built.
	AsTuple
	AsList
	Unpacking // Its second argument is the length that the first must have.
	Choice
	RangeLength
	Residue
	GatherBegin
	GatherPush
	GatherFinish
	CellValue  // What an *engine.Cell holds.
	MethodTest // Whether a value has the primitive's Method.
	Storing    // __setitem__
	Appending
	UnboundTest
	RoomTest // Whether the instruction's procedure can be called within the limit on depth.
)

// Forms is a builtin's fast forms. The first whose parameters fit the arguments is used, and an int
// fits a float. A call that no form takes as it is written is tried with all the builtin's parameters, by position.
// A method's form that takes its receiver as a Value must be Checked, and check its type.
type Forms []*Primitive

// IsIntrinsic implements value.Intrinsic.
func (Forms) IsIntrinsic() {}

// Means sets the primitive's Meaning.
func (p *Primitive) Means(meaning Meaning) *Primitive {
	p.Meaning = meaning
	return p
}

func (p *Primitive) safe() *Primitive {
	p.Safe = true
	return p
}

func (p *Primitive) keyed(position int) *Primitive {
	p.Key = position
	return p
}

// Guessing sets Guess, for a Checked primitive.
func (p *Primitive) Guessing() *Primitive {
	p.Guess = true
	return p
}

// AsList sets List.
func (p *Primitive) AsList() *Primitive {
	p.List = true
	return p
}

// Custom makes a primitive that writes its own closure.
func Custom[R any](bind func(c *Call) func() R, params ...Type) *Primitive {
	return &Primitive{Params: params, Result: TypeFor[R](), Bind: func(c *Call) Code { return Computed(bind(c)) }}
}

func (p *Primitive) from(f any) *Primitive {
	p.Func = f
	return p
}

func (p *Primitive) checked() *Primitive {
	p.Checked = true
	return p
}

// Of0 makes a primitive of a function, which raises just what the boxed form would.
func Of0[R any](f func(*Machine) R) *Primitive {
	return Custom(func(c *Call) func() R {
		return func() R { return f(c.enter()) }
	}, []Type{}...)
}

// Of1 is Of0 with one parameter.
func Of1[A, R any](f func(*Machine, A) R) *Primitive {
	return Custom(func(c *Call) func() R {
		x := Arg[A](c, 0)
		return func() R {
			a := x.Get()
			return f(c.enter(), a)
		}
	}, TypeFor[A]()).from(f)
}

// Of2 is Of0 with two parameters.
func Of2[A, B, R any](f func(*Machine, A, B) R) *Primitive {
	return Custom(func(c *Call) func() R {
		x, y := Arg[A](c, 0), Arg[B](c, 1)
		return func() R {
			a, b := x.Get(), y.Get()
			return f(c.enter(), a, b)
		}
	}, TypeFor[A](), TypeFor[B]()).from(f)
}

// Of3 is Of0 with three parameters.
func Of3[A, B, C, R any](f func(*Machine, A, B, C) R) *Primitive {
	return Custom(func(c *Call) func() R {
		x, y, z := Arg[A](c, 0), Arg[B](c, 1), Arg[C](c, 2)
		return func() R {
			a, b, third := x.Get(), y.Get(), z.Get()
			return f(c.enter(), a, b, third)
		}
	}, TypeFor[A](), TypeFor[B](), TypeFor[C]())
}

// Plain makes a primitive of a function that needs no Machine.
func Plain[A, R any](f func(A) R) *Primitive {
	return Custom(func(c *Call) func() R {
		x, m, site := Arg[A](c, 0), c.M, c.Site
		return func() R {
			a := x.Get()
			m.Site = site
			return f(a)
		}
	}, TypeFor[A]()).from(f)
}

// Checked1 makes a primitive of a function that may decline, before it has had any effect. The
// boxed form runs then, and must raise or give an R, unless R is int.
func Checked1[A, R any](f func(*Machine, A) (R, bool)) *Primitive {
	return Custom(func(c *Call) func() R {
		x := Arg[A](c, 0)
		return func() R {
			a := x.Get()
			if result, ok := f(c.enter(), a); ok {
				return result
			}
			return fall[R](c, a)
		}
	}, TypeFor[A]()).from(f).checked()
}

// Checked2 is Checked1 with two parameters.
func Checked2[A, B, R any](f func(*Machine, A, B) (R, bool)) *Primitive {
	return Custom(func(c *Call) func() R {
		x, y := Arg[A](c, 0), Arg[B](c, 1)
		return func() R {
			a, b := x.Get(), y.Get()
			if result, ok := f(c.enter(), a, b); ok {
				return result
			}
			return fall[R](c, a, b)
		}
	}, TypeFor[A](), TypeFor[B]()).from(f).checked()
}

// Checked3 is Checked1 with three parameters.
func Checked3[A, B, C, R any](f func(*Machine, A, B, C) (R, bool)) *Primitive {
	return Custom(func(c *Call) func() R {
		x, y, z := Arg[A](c, 0), Arg[B](c, 1), Arg[C](c, 2)
		return func() R {
			a, b, third := x.Get(), y.Get(), z.Get()
			if result, ok := f(c.enter(), a, b, third); ok {
				return result
			}
			return fall[R](c, a, b, third)
		}
	}, TypeFor[A](), TypeFor[B](), TypeFor[C]()).checked()
}

// Checked4 is Checked1 with four parameters.
func Checked4[A, B, C, D, R any](f func(*Machine, A, B, C, D) (R, bool)) *Primitive {
	return Custom(func(c *Call) func() R {
		w, x, y, z := Arg[A](c, 0), Arg[B](c, 1), Arg[C](c, 2), Arg[D](c, 3)
		return func() R {
			a, b, third, fourth := w.Get(), x.Get(), y.Get(), z.Get()
			if result, ok := f(c.enter(), a, b, third, fourth); ok {
				return result
			}
			return fall[R](c, a, b, third, fourth)
		}
	}, TypeFor[A](), TypeFor[B](), TypeFor[C](), TypeFor[D]()).checked()
}

// Checked5 is Checked1 with five parameters.
func Checked5[A, B, C, D, E, R any](f func(*Machine, A, B, C, D, E) (R, bool)) *Primitive {
	return Custom(func(c *Call) func() R {
		v, w, x, y, z := Arg[A](c, 0), Arg[B](c, 1), Arg[C](c, 2), Arg[D](c, 3), Arg[E](c, 4)
		return func() R {
			a, b, third, fourth, fifth := v.Get(), w.Get(), x.Get(), y.Get(), z.Get()
			if result, ok := f(c.enter(), a, b, third, fourth, fifth); ok {
				return result
			}
			return fall[R](c, a, b, third, fourth, fifth)
		}
	}, TypeFor[A](), TypeFor[B](), TypeFor[C](), TypeFor[D](), TypeFor[E]()).checked()
}

// perCall makes a primitive anew for each use, so that it can remember things.
func perCall(build func() *Primitive) *Primitive {
	p := build()
	p.Func = nil
	p.Bind = func(c *Call) Code { return build().Bind(c) }
	return p
}
