// Package primitive holds the operations that compiled code is made of, each written once over
// unboxed values. Package ir chooses among them, and the back ends run them. A builtin's fast
// form is declared with the constructors here: see Forms.
//
// Small functions that make closures are marked go:noinline, here and in the back ends, because Go
// inlines nothing into a closure whose maker was inlined.
package primitive

import (
	"math"
	"unsafe"

	"marceau/internal/value"
)

// Type is how compiled code holds a value.
type Type uint8

// The types. The last four are the items of a tuple or a list that is not built.
const (
	Boxed Type = iota // A Value, which may be anything.
	Int
	Float
	Bool
	Str
	Ints
	Floats
	Strs
	Items
)

func (t Type) String() string {
	return [...]string{"boxed", "int", "float", "bool", "str", "ints", "floats", "strs", "items"}[t]
}

// IsScalar says whether the type is int, float, bool or str.
func (t Type) IsScalar() bool { return Int <= t && t <= Str }

// IsNumber says whether the type is int, float or bool.
func (t Type) IsNumber() bool { return Int <= t && t <= Bool }

// IsSequence says whether the type is a slice.
func (t Type) IsSequence() bool { return t >= Ints }

// Sequence is the type of a slice that can hold values of this type.
func (t Type) Sequence() Type {
	switch t {
	case Int:
		return Ints
	case Float:
		return Floats
	case Str:
		return Strs
	default:
		return Items
	}
}

// Item is the type of the items of a sequence.
func (t Type) Item() Type {
	return [...]Type{Ints: Int, Floats: Float, Strs: Str, Items: Boxed}[t]
}

// TypeOf is the narrowest type that holds a value.
func TypeOf(v any) Type {
	switch v.(type) {
	case int:
		return Int
	case float64:
		return Float
	case bool:
		return Bool
	case string:
		return Str
	}
	return Boxed
}

// TypeFor is the Type that a Go type stands for.
func TypeFor[T any]() Type {
	var zero T
	switch any(zero).(type) {
	case []int:
		return Ints
	case []float64:
		return Floats
	case []string:
		return Strs
	case []any:
		return Items
	}
	return TypeOf(zero)
}

// Value is any shell value. An int or a float that has just been computed needs no box, which
// is what makes code without type feedback quick. Machine.Box gives the ordinary form.
type Value struct {
	bits int
	ref  any
}

// The marks that stand in ref for a number in bits, and for a variable without a value.
type (
	intMark     struct{}
	floatMark   struct{}
	unboundMark struct{}
)

// Unbound is what a variable holds before it is assigned.
var Unbound = Value{ref: unboundMark{}}

// ValueOf holds an ordinary value.
func ValueOf(v any) Value { return Value{ref: v} }

// IntValue holds an int.
func IntValue(n int) Value { return Value{n, intMark{}} }

// FloatValue holds a float.
func FloatValue(f float64) Value { return Value{int(math.Float64bits(f)), floatMark{}} }

// Int gives the value if it is an int, and no bool.
func (v Value) Int() (int, bool) {
	if _, computed := v.ref.(intMark); computed {
		return v.bits, true
	}
	n, ok := v.ref.(int)
	return n, ok
}

// Float gives the value if it is a float.
func (v Value) Float() (float64, bool) {
	if _, computed := v.ref.(floatMark); computed {
		return math.Float64frombits(uint64(v.bits)), true
	}
	f, ok := v.ref.(float64)
	return f, ok
}

// Object is the value for a type assertion to anything but an int or a float.
func (v Value) Object() any { return v.ref }

// IsUnbound says whether v is Unbound.
func (v Value) IsUnbound() bool {
	_, unbound := v.ref.(unboundMark)
	return unbound
}

// Type is the narrowest type that holds the value.
func (v Value) Type() Type {
	switch v.ref.(type) {
	case intMark:
		return Int
	case floatMark:
		return Float
	}
	return TypeOf(v.ref)
}

// Truth is bool(v).
func (v Value) Truth() bool {
	switch held := v.ref.(type) {
	case bool:
		return held
	case nil:
		return false
	case intMark:
		return v.bits != 0
	case floatMark:
		return v.bits<<1 != 0
	case *value.List:
		return len(held.Items) > 0
	}
	return value.Truth(v.ref)
}

// Code is an Operand of the Go type that some Type stands for.
type Code interface {
	// Discard gives a statement that evaluates it. Statements give true, so that they can be loops' bodies.
	Discard() func() bool
	// Address is that of the variable that it reads, if it is one.
	Address() unsafe.Pointer
}

// Operand is code that gives a T. A constant or a variable is read without a call.
type Operand[T any] struct {
	At   *T
	Eval func() T
}

// Get evaluates the operand.
func (o Operand[T]) Get() T {
	if o.At != nil {
		return *o.At
	}
	return o.Eval()
}

// Address implements Code.
func (o Operand[T]) Address() unsafe.Pointer { return unsafe.Pointer(o.At) }

// Discard implements Code.
func (o Operand[T]) Discard() func() bool { return discard(o.Eval) }

//go:noinline
func discard[T any](eval func() T) func() bool { return func() bool { eval(); return true } }

// Computed is an operand that makes a call.
func Computed[T any](eval func() T) Operand[T] { return Operand[T]{Eval: eval} }

// Reading is an operand that reads a variable.
func Reading[T any](at *T) Operand[T] { return Operand[T]{at, func() T { return *at }} }
