// Package value holds the shell's values and Python's semantics for them.
//
// A value is an any that holds nil (None), a bool, an int, a *big.Int that no
// int can hold, a float64, a string, or an Object. An Object joins the
// language by having the methods of the capability interfaces in this file.
//
// Python's exceptions travel as panics, because expr's virtual machine gives a
// primitive no other way to fail. Any function here may raise, and whoever
// enters the value layer from outside does so through Try or Thread.Try.
package value

import (
	"math/big"

	"marceau/internal/syntax"
)

// Object is any value that is not a Go primitive. Unless it is Comparable, it
// must be a pointer, and equals only itself.
type Object interface{ Type() *Type }

// The capabilities of an Object.
type (
	// Representable writes its repr.
	Representable interface{ Repr(p *Printer) }
	// Printable has a str that differs from its repr.
	Printable interface{ Str() string }
	// Formattable takes a format spec.
	Formattable interface{ Format(spec string) string }
	// Testable can be false although it has no length.
	Testable interface{ Truth() bool }
	// Sized has a length, and is false when empty.
	Sized interface{ Len() int }
	// Comparable decides what it equals.
	Comparable interface {
		Equal(other any, depth Nesting) bool
	}
	// Hashable is a Comparable that can be a key.
	Hashable interface{ Hash(depth Nesting) int }
	// Ordered answers <, <=, > and >=, or declines the other's type.
	Ordered interface {
		Compare(op syntax.CompareOp, other any, depth Nesting) (result, ok bool)
	}
	// Operand takes part in a binary operation, or declines. It is the right
	// operand when reflected is set.
	Operand interface {
		Binary(op syntax.BinaryOp, other any, reflected bool) (result any, ok bool)
	}
	// UnaryOperand takes a unary operator, or declines.
	UnaryOperand interface {
		Unary(op syntax.UnaryOp) (result any, ok bool)
	}
	// Iterable can be looped over.
	Iterable interface{ Iter(t *Thread) *Iterator }
	// Reversible can be looped over backwards.
	Reversible interface{ Reversed(t *Thread) *Iterator }
	// Container answers "in" without a loop.
	Container interface{ Contains(item any) bool }
	// Indexable answers x[key].
	Indexable interface{ Item(t *Thread, key any) any }
	// HasFields has attributes of its own, which win over those of its type.
	HasFields interface {
		Field(name string) (field any, ok bool)
		FieldNames() []string
	}
	// Callable can be called. It borrows args and keywords: the caller reuses
	// both slices, so it must copy them to keep them.
	Callable interface {
		Call(t *Thread, args []any, keywords []Keyword) any
	}
	// PathLike stands for a file's path wherever one is wanted.
	PathLike interface{ FSPath() string }
	// Real is a number that float() and the math module accept.
	Real interface{ Float() float64 }
)

// TypeOf is type(v).
func TypeOf(v any) *Type {
	switch v := v.(type) {
	case string:
		return StrType
	case int, *big.Int:
		return IntType
	case float64:
		return FloatType
	case bool:
		return BoolType
	case nil:
		return NoneType
	case Object:
		return v.Type()
	}
	panic(SystemError.New("a Go value of type %T is no shell value", v))
}

// TypeName is the name of v's type, for messages.
func TypeName(v any) string { return TypeOf(v).Name }

// Truth is bool(v).
func Truth(v any) bool {
	switch v := v.(type) {
	case bool:
		return v
	case nil:
		return false
	case int:
		return v != 0
	case string:
		return v != ""
	case float64:
		return v != 0
	case Testable:
		return v.Truth()
	case Sized:
		return v.Len() > 0
	}
	return true
}

// Len is len(v).
func Len(v any) int {
	switch v := v.(type) {
	case string:
		return StrLen(v)
	case Sized:
		return v.Len()
	}
	panic(TypeError.New("object of type '%s' has no len()", TypeName(v)))
}

// Sentinel is a value with nothing to it but its identity.
type Sentinel struct {
	name string
	kind *Type
}

// The sentinels. Absent is what a Builtin gets for a parameter marked "=?"
// that had no argument; it never reaches a user.
var (
	Absent         = &Sentinel{"<absent>", ObjectType}
	Ellipsis       = &Sentinel{"Ellipsis", NewType("ellipsis", nil)}
	NotImplemented = &Sentinel{"NotImplemented", NewType("NotImplementedType", nil)}
)

// NewSentinel is object().
func NewSentinel() *Sentinel { return &Sentinel{"<object object>", ObjectType} }

// Type implements Object.
func (s *Sentinel) Type() *Type { return s.kind }

// Repr implements Representable.
func (s *Sentinel) Repr(p *Printer) { p.Text(s.name) }
