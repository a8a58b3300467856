package codec

import (
	"reflect"

	"marceau/internal/value"
)

// Kind is how the values of one Go type are encoded. Any package may register one.
type Kind[T any] struct {
	// Name is written with each value, so it and the parts are part of the format.
	Name string
	// Code is set unless the values are mere data, which it is safe to take from
	// another machine. They then need Options.Session.
	Code bool
	// Split gives a value's parts, which are shell values.
	Split func(v T) []any
	// Join makes the value again, and must take every part. It raises if one is wrong.
	Join func(p *Parts) T
}

// kind is a Kind of any type.
type kind struct {
	name  string
	code  bool
	split func(any) []any
	join  func(*Parts) any
}

var (
	kindsByType = map[reflect.Type]*kind{}
	kindsByName = map[string]*kind{}
)

// Register adds a kind. Call it from init.
func Register[T any](k Kind[T]) {
	erased := &kind{k.Name, k.Code, func(v any) []any { return k.Split(v.(T)) }, func(p *Parts) any {
		return k.Join(p)
	}}
	kindsByType[reflect.TypeFor[T]()], kindsByName[k.Name] = erased, erased
}

// Parts is the parts of a value that have not been taken yet. Taking one raises
// if it is missing or is not what was asked for.
type Parts struct {
	Options
	items []any
}

// Next takes a part of any type.
func (p *Parts) Next() any {
	if len(p.items) == 0 {
		panic(malformed("a part is missing"))
	}
	item := p.items[0]
	p.items = p.items[1:]
	return item
}

// Rest takes all the parts.
func (p *Parts) Rest() []any {
	rest := p.items
	p.items = nil
	return rest
}

// Int takes an int from low to high.
func (p *Parts) Int(low, high int) int {
	n := Part[int](p)
	if n < low || n > high {
		panic(malformed("the number %d is out of range", n))
	}
	return n
}

// Strings takes what value.ListOf made of some strings.
func (p *Parts) Strings() []string {
	list := Parts{items: Part[*value.List](p).Items}
	texts := make([]string, len(list.items))
	for i := range texts {
		texts[i] = Part[string](&list)
	}
	return texts
}

// Part takes a T.
func Part[T any](p *Parts) T {
	item := p.Next()
	part, ok := item.(T)
	if !ok {
		panic(malformed("a part should not be of type %s", value.TypeName(item)))
	}
	return part
}

// PartOrNone takes a T or None, for which it gives the zero T.
func PartOrNone[T any](p *Parts) (part T) {
	if len(p.items) > 0 && p.items[0] == nil {
		p.Next()
		return part
	}
	return Part[T](p)
}

// orNone keeps a nil pointer from becoming a part that is not None.
func orNone[T any](pointer *T) any {
	if pointer == nil {
		return nil
	}
	return pointer
}
