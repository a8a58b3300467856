package codec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/big"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Decoder decodes one stream of rows. It trusts nothing that it reads, and runs no
// code. After an error, it is of no more use.
type Decoder struct {
	Options
	classes []*value.TupleClass
	file    *string
	buffer  bytes.Buffer
	plain   any
}

// Unmarshal decodes what Marshal gave.
func Unmarshal(data []byte, options Options) (any, error) {
	row, err := (&Decoder{Options: options}).decode(data)
	return row.Value, err
}

// ReadRow reads the next row. It gives io.EOF at the end, and
// io.ErrUnexpectedEOF if that comes inside a row.
func (d *Decoder) ReadRow(input *bufio.Reader) (stream.Row, error) {
	length, err := binary.ReadUvarint(input)
	if err != nil {
		return stream.Row{}, err
	}
	if length > MaxSize {
		return stream.Row{}, fmt.Errorf("%w: a row claims to be of over %d MiB", ErrDamaged, MaxSize>>20)
	}
	if int(length) <= input.Buffered() {
		data, _ := input.Peek(int(length))
		_, _ = input.Discard(len(data))
		return d.decode(data)
	}
	// The buffer grows with what arrives, rather than with what is claimed.
	d.buffer.Reset()
	if _, err := io.CopyN(&d.buffer, input, int64(length)); errors.Is(err, io.EOF) {
		return stream.Row{}, io.ErrUnexpectedEOF
	} else if err != nil {
		return stream.Row{}, err
	}
	return d.decode(d.buffer.Bytes())
}

// CutRow decodes the first row of some whole rows.
func (d *Decoder) CutRow(data []byte) (row stream.Row, rest []byte, err error) {
	length, start := binary.Uvarint(data)
	if start <= 0 || length > uint64(len(data)-start) {
		return row, nil, fmt.Errorf("%w: a row is cut short", ErrDamaged)
	}
	end := start + int(length)
	row, err = d.decode(data[start:end])
	return row, data[end:], err
}

func (d *Decoder) decode(data []byte) (row stream.Row, err error) {
	d.plain = nil
	err = decoding().Unmarshal(data, &d.plain)
	if err == nil {
		err = value.Try(func() { row = d.row(d.plain) })
	}
	if raised, ok := errors.AsType[*value.Exception](err); err == nil || ok && raised.Class.Is(value.ImportError) {
		return row, err
	}
	return row, fmt.Errorf("%w: %v", ErrDamaged,
		err) //nolint:errorlint // The io.EOF of a row that is cut short is not the end of the stream.
}

func (d *Decoder) row(plain any) stream.Row {
	array, ok := plain.([]any)
	if !ok || len(array) == 0 || array[0] != any(int64(originKind)) {
		return stream.Of(d.value(plain))
	}
	p := Parts{items: d.values(array[1:])}
	v, line := p.Next(), Part[int](&p)
	if len(p.items) > 0 {
		d.file = new(Part[string](&p))
	}
	return stream.Row{Value: v, Origin: stream.Origin{File: d.file, Line: line}}
}

func (d *Decoder) value(plain any) any {
	switch held := plain.(type) {
	case nil, bool, float64, string:
		return plain
	case int64:
		return int(held)
	case *big.Int:
		value.CheckIntBits(float64(held.BitLen()))
		return value.FromBig(held)
	case []byte:
		return value.Bytes(held)
	case []any:
		if len(held) > 0 {
			return d.array(held[0], held[1:])
		}
	}
	panic(malformed("an item is of no known kind"))
}

// values decodes in place.
func (d *Decoder) values(items []any) []any {
	for i, item := range items {
		items[i] = d.value(item)
	}
	return items
}

func (d *Decoder) array(head any, items []any) any {
	switch head := head.(type) {
	case string:
		return d.object(head, items)
	case int64:
		switch head {
		case tupleKind:
			return value.Tuple(d.values(items))
		case listKind:
			return &value.List{Items: d.values(items)}
		case dictKind, recordKind:
			return dictOf(d.values(items), head == recordKind)
		case namedKind, firstNamedKind:
			return d.namedTuple(items, head == firstNamedKind)
		case keptKind:
			return d.kept(Part[int](&Parts{items: d.values(items)}))
		}
	}
	panic(malformed("an array is of no known kind"))
}

func (d *Decoder) object(name string, items []any) any {
	k := kindsByName[name]
	if k == nil {
		panic(value.ImportError.New("this marceau knows no values of the kind %.40q", name))
	}
	if k.code && d.Session == nil {
		panic(malformed("there is a %s where only data is allowed", name))
	}
	parts := Parts{Options: d.Options, items: d.values(items)}
	v := k.join(&parts)
	if len(parts.items) > 0 {
		panic(malformed("a %s has too many parts", name))
	}
	return v
}

// namedTuple settles the class before the items, which may refer to it or take its slot.
func (d *Decoder) namedTuple(items []any, first bool) any {
	head := min(1+value.BoolToInt(first), len(items))
	p := Parts{items: d.values(items[:head])}
	slot := p.Int(0, classSlots-1)
	if missing := slot + 1 - len(d.classes); missing > 0 {
		d.classes = append(d.classes, make([]*value.TupleClass, missing)...)
	}
	if first {
		d.classes[slot] = Part[*value.Type](&p).TupleClass()
	}
	class := d.classes[slot]
	if class == nil || len(class.Fields) != len(items)-head {
		panic(malformed("a named tuple does not fit its class"))
	}
	return class.New(d.values(items[head:])...)
}

func (d *Decoder) kept(ticket int) any {
	if d.Keeper != nil {
		if v, ok := d.Keeper.Kept(ticket); ok {
			return v
		}
	}
	panic(malformed("a value that was kept elsewhere is missing"))
}

func dictOf(items []any, record bool) *value.Dict {
	if len(items)%2 != 0 {
		panic(malformed("a key has no value"))
	}
	d := &value.Dict{Record: record}
	d.Reserve(len(items) / 2)
	for i := 0; i < len(items); i += 2 {
		d.Set(items[i], items[i+1])
	}
	return d
}

func malformed(format string, args ...any) *value.Exception {
	return value.ValueError.New(format, args...)
}
