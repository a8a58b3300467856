package codec

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"reflect"
	"slices"

	"marceau/internal/stream"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

// Encoder encodes one stream of rows, which one Decoder must read in order. Its
// errors are *value.Exceptions, and the stream can go on after one.
type Encoder struct {
	Options
	classes map[*value.TupleClass]int
	file    *string // That of the last row with an origin.
	buffer  bytes.Buffer

	// These describe the value being encoded.
	around []any // The pointers that hold the part in hand.
	depth  int
	size   int
}

// Marshal encodes one value.
func Marshal(v any, options Options) ([]byte, error) {
	e := Encoder{Options: options}
	err := e.encode(stream.Of(v))
	return e.buffer.Bytes(), err
}

// AppendRow appends a row, with its length before it. After an error, data is as it was.
func (e *Encoder) AppendRow(data []byte, row stream.Row) ([]byte, error) {
	if err := e.encode(row); err != nil {
		e.Reset()
		return data, err
	}
	return append(binary.AppendUvarint(data, uint64(e.buffer.Len())), e.buffer.Bytes()...), nil
}

// Reset makes the rows that follow readable without those before them.
func (e *Encoder) Reset() {
	clear(e.classes)
	e.file = nil
}

func (e *Encoder) encode(row stream.Row) error {
	e.buffer.Reset()
	e.around, e.depth, e.size = e.around[:0], 0, 0
	var plain any
	if err := value.Try(func() { plain = e.plainRow(row) }); err != nil {
		return err
	}
	return encoding().MarshalToBuffer(plain, &e.buffer)
}

func (e *Encoder) plainRow(row stream.Row) any {
	plain := e.plain(row.Value)
	switch row.Origin.File {
	case nil:
		return plain
	case e.file:
		return []any{originKind, plain, row.Origin.Line}
	}
	e.file = row.Origin.File
	return []any{originKind, plain, row.Origin.Line, e.plain(*e.file)}
}

func (e *Encoder) plain(v any) any {
	switch held := v.(type) {
	case nil, bool, int, float64:
		return v
	case string:
		e.count(len(held))
		return v
	case *big.Int:
		e.count(held.BitLen()/8 + 1)
		return v
	case value.Bytes:
		e.count(len(held))
		return []byte(held)
	case value.Tuple:
		return e.array(held, tupleKind)
	case *value.NamedTuple:
		return e.namedTuple(held)
	}
	if reflect.TypeOf(v).Kind() != reflect.Pointer {
		return e.object(v)
	}
	if slices.Contains(e.around, v) {
		panic(value.ValueError.New("a value of type %s that holds itself cannot be stored or sent", value.TypeName(v)))
	}
	e.around = append(e.around, v)
	plain := e.object(v)
	e.around = e.around[:len(e.around)-1]
	return plain
}

func (e *Encoder) object(v any) any {
	switch v := v.(type) {
	case *value.List:
		return e.array(v.Items, listKind)
	case *value.Dict:
		if v.Record {
			return e.array(pairs(v), recordKind)
		}
		return e.array(pairs(v), dictKind)
	case *file.File:
		if e.ForExport {
			v.Settle()
		}
	}
	k := kindsByType[reflect.TypeOf(v)]
	if k != nil && !k.code {
		return e.array(k.split(v), k.name)
	}
	return e.code(v, k)
}

// code encodes what is not data. K is its kind, if it has one.
func (e *Encoder) code(v any, k *kind) any {
	if e.Keeper != nil {
		if ticket, ok := e.Keeper.Keep(v); ok {
			return []any{keptKind, ticket}
		}
	}
	if typ, ok := v.(*value.Type); ok && typ.TupleClass() != nil {
		return e.array(classParts(typ.TupleClass()), classKindName)
	}
	switch _, isIterator := v.(*value.Iterator); {
	case isIterator:
		panic(value.TypeError.New("an iterator (%s) cannot be stored or sent", value.TypeName(v)).
			WithHint("make a list of it first"))
	case k == nil:
		panic(value.TypeError.New("a value of type %s cannot be stored or sent", value.TypeName(v)))
	case e.Session == nil:
		panic(value.TypeError.New("a value of type %s cannot be sent, since only data can", value.TypeName(v)))
	}
	checkName(e.Session, v)
	return e.array(k.split(v), k.name)
}

func (e *Encoder) namedTuple(n *value.NamedTuple) any {
	if slot, known := e.classes[n.Class]; known {
		return e.array(n.Tuple, namedKind, slot)
	}
	e.enter(0)
	class := e.plain(n.Class.Type)
	e.depth--
	if e.classes == nil || len(e.classes) == classSlots {
		e.classes = map[*value.TupleClass]int{}
	}
	slot := len(e.classes)
	e.classes[n.Class] = slot
	return e.array(n.Tuple, firstNamedKind, slot, class)
}

// array makes items plain, after a head that is plain already.
func (e *Encoder) array(items []any, head ...any) []any {
	e.enter(len(head) + len(items))
	plain := make([]any, len(head)+len(items))
	copy(plain, head)
	for i, item := range items {
		plain[len(head)+i] = e.plain(item)
	}
	e.depth--
	return plain
}

func (e *Encoder) enter(length int) {
	e.depth++
	if e.depth > value.MaxNesting {
		panic(value.RecursionError.New("a value that is nested over %d deep cannot be stored or sent",
			value.MaxNesting))
	}
	const headerItems = 2
	e.count((length + headerItems) * value.ItemSize)
}

// count goes by the memory that a plain value takes, which is more than its bytes
// will. A part that is held in many places counts for each.
func (e *Encoder) count(size int) {
	const margin = 64
	e.size += size
	if e.size > MaxSize-margin {
		panic(value.MemoryError.New("a value of over %d MiB cannot be stored or sent", MaxSize>>20))
	}
}

// pairs lists each key and then its value.
func pairs(d *value.Dict) []any {
	items := make([]any, 0, 2*d.Len())
	for key, item := range d.All() {
		items = append(items, key, item)
	}
	return items
}
