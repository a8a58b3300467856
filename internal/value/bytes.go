package value

import (
	"strings"

	"marceau/internal/syntax"
)

// Bytes is a bytes object.
type Bytes string

var bytesIteratorType = NewType("bytes_iterator", nil)

// AsBytes gives the content of a bytes-like object.
func AsBytes(v any) (string, bool) {
	switch v := v.(type) {
	case Bytes:
		return string(v), true
	case *ByteArray:
		return string(v.Data), true
	}
	return "", false
}

// ToBytes is AsBytes, but raises.
func ToBytes(v any) string {
	data, ok := AsBytes(v)
	if ok {
		return data
	}
	e := TypeError.New("a bytes-like object is required, not '%s'", TypeName(v))
	if _, isStr := v.(string); isStr {
		e.Hint = "turn text into bytes with .encode()"
	}
	panic(e)
}

// Type implements Object.
func (b Bytes) Type() *Type { return BytesType }

// Len implements Sized.
func (b Bytes) Len() int { return len(b) }

// Hash implements Hashable.
func (b Bytes) Hash(Nesting) int { return HashString(string(b)) }

// Compare implements Ordered.
func (b Bytes) Compare(op syntax.CompareOp, other any, _ Nesting) (result, ok bool) {
	that, ok := AsBytes(other)
	return op.Holds(strings.Compare(string(b), that)), ok
}

// Contains implements Container.
func (b Bytes) Contains(item any) bool {
	if part, ok := AsBytes(item); ok {
		return strings.Contains(string(b), part)
	}
	return strings.IndexByte(string(b), ToByte(item)) >= 0
}

// ToByte gives an integer from 0 to 255, or raises.
func ToByte(v any) byte {
	n := ToBig(v)
	if n.Sign() < 0 || n.BitLen() > 8 {
		panic(ValueError.New("byte must be in range(0, 256)"))
	}
	return byte(n.Int64())
}

// Item implements Indexable.
func (b Bytes) Item(_ *Thread, key any) any {
	if slice, ok := key.(*Slice); ok {
		return Bytes(pickBytes(string(b), slice.Over(len(b))))
	}
	return int(b[Position(key, len(b), "bytes")])
}

// Binary implements Operand.
func (b Bytes) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	if tail, ok := AsBytes(other); ok && op == syntax.Add && !reflected {
		return Bytes(Concat(string(b), tail)), true
	}
	if op == syntax.Mod && !reflected {
		return Bytes(percentFormat(string(b), other, true)), true
	}
	if op != syntax.Mul {
		return nil, false
	}
	n, ok := repeatCount(other)
	return Bytes(Repeat(string(b), n)), ok
}

// Iter implements Iterable.
func (b Bytes) Iter(t *Thread) *Iterator {
	return NewIterator(t, bytesIteratorType, func(*Thread) (any, bool) {
		if b == "" {
			return nil, false
		}
		first := int(b[0])
		b = b[1:]
		return first, true
	})
}

// Repr implements Representable.
func (b Bytes) Repr(p *Printer) {
	p.Text("b")
	p.text = appendQuoted(p.text, string(b), func(s string) (rune, int, bool) {
		return rune(s[0]), 1, false
	})
}
