package value

import (
	"bytes"
	"slices"

	"marceau/internal/syntax"
)

// ByteArray is a bytearray. Whatever does not change it is left to Bytes.
type ByteArray struct{ Data []byte }

// ByteArrayType is bytearray.
var ByteArrayType = NewType("bytearray", nil)

var byteArrayKind = textKind{binary: true, wrap: func(s string) any { return &ByteArray{[]byte(s)} }}

// Type implements Object.
func (a *ByteArray) Type() *Type { return ByteArrayType }

// Len implements Sized.
func (a *ByteArray) Len() int { return len(a.Data) }

// Equal implements Comparable.
func (a *ByteArray) Equal(other any, _ Nesting) bool {
	that, ok := AsBytes(other)
	return ok && string(a.Data) == that
}

// Compare implements Ordered.
func (a *ByteArray) Compare(op syntax.CompareOp, other any, depth Nesting) (result, ok bool) {
	return Bytes(a.Data).Compare(op, other, depth)
}

// Contains implements Container.
func (a *ByteArray) Contains(item any) bool { return Bytes(a.Data).Contains(item) }

// Item implements Indexable.
func (a *ByteArray) Item(_ *Thread, key any) any {
	if slice, ok := key.(*Slice); ok {
		return &ByteArray{SliceItems(a.Data, slice.Over(len(a.Data)))}
	}
	return int(a.Data[Position(key, len(a.Data), "bytearray")])
}

// Binary implements Operand.
func (a *ByteArray) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	result, ok := Bytes(a.Data).Binary(op, other, reflected)
	if !ok {
		return nil, false
	}
	return &ByteArray{[]byte(result.(Bytes))}, true
}

// Iter implements Iterable.
func (a *ByteArray) Iter(t *Thread) *Iterator { return Bytes(a.Data).Iter(t) }

// Repr implements Representable.
func (a *ByteArray) Repr(p *Printer) { p.Items("bytearray(", []any{Bytes(a.Data)}, ")") }

func init() {
	ByteArrayType.Define(byteArrayKind.define)
	ByteArrayType.Define(byteArrayKind.defineBinary)
	ByteArrayType.Define(defineByteArray)
}

func defineByteArray(m *Members) {
	m.Methods(
		Pure("copy(self, /)", "A separate bytearray of the same bytes.", func(_ *Thread, args []any) any {
			return &ByteArray{slices.Clone(args[0].(*ByteArray).Data)}
		}),
		byteArrayEdit("append(self, item, /)", "Add a byte at the end.", func(data []byte, args []any) []byte {
			return append(data, ToByte(args[1]))
		}),
		byteArrayEdit("insert(self, index, item, /)", "Add a byte before a position.",
			func(data []byte, args []any) []byte {
				return slices.Insert(data, Positions(ToInt(args[1]), 0, 1, len(data)).Start, ToByte(args[2]))
			}),
		byteArrayEdit("remove(self, value, /)", "Remove the first byte with a value.",
			func(data []byte, args []any) []byte {
				i := bytes.IndexByte(data, ToByte(args[1]))
				if i < 0 {
					panic(ValueError.New("value not found in bytearray"))
				}
				return slices.Delete(data, i, i+1)
			}),
		Mutating("__setitem__(self, key, value, /)", "Replace a byte, or a slice.", setBytes),
		byteArrayEdit("clear(self, /)", "Remove every byte.", func([]byte, []any) []byte { return nil }),
		byteArrayEdit("reverse(self, /)", "Reverse the bytes in place.", func(data []byte, _ []any) []byte {
			slices.Reverse(data)
			return data
		}),
		Mutating("extend(self, iterable_of_ints, /)", "Add bytes at the end.", func(t *Thread, args []any) any {
			a, more := args[0].(*ByteArray), collectBytes(t, args[1])
			CheckSize(len(a.Data)+len(more), 1)
			t.Affect(ValueEffect) // Collecting may have given way to readers.
			a.Data = append(a.Data, more...)
			return nil
		}),
		Mutating("pop(self, index=-1, /)", "Remove a byte and give it.", func(_ *Thread, args []any) any {
			a := args[0].(*ByteArray)
			i := Position(args[1], len(a.Data), "pop")
			popped := a.Data[i]
			a.Data = slices.Delete(a.Data, i, i+1)
			return int(popped)
		}),
	)
}

func setBytes(t *Thread, args []any) any {
	a := args[0].(*ByteArray)
	slice, ok := args[1].(*Slice)
	if !ok {
		item := ToByte(args[2])
		a.Data[Position(args[1], len(a.Data), "bytearray")] = item
		return nil
	}
	if _, isText := args[2].(string); isText || !IsIterable(args[2]) {
		panic(TypeError.New("can assign only bytes, buffers, or iterables of ints in range(0, 256)"))
	}
	items := []byte(collectBytes(t, args[2]))
	CheckSize(len(a.Data)+len(items), 1)
	t.Affect(ValueEffect) // Collecting may have given way to readers.
	switch positions := slice.Over(len(a.Data)); {
	case positions.Step == 1:
		a.Data = slices.Replace(a.Data, positions.Start, max(positions.Start, positions.Stop), items...)
	case positions.Len() != len(items):
		panic(ValueError.New("attempt to assign bytes of size %d to extended slice of size %d", len(items),
			positions.Len()))
	default:
		for i, item := range items {
			a.Data[positions.At(i)] = item
		}
	}
	return nil
}

func byteArrayEdit(header, help string, edit func(data []byte, args []any) []byte) *Builtin {
	return Mutating(header, help, func(_ *Thread, args []any) any {
		a := args[0].(*ByteArray)
		CheckSize(len(a.Data), 1)
		a.Data = edit(a.Data, args)
		return nil
	})
}
