package extsort

import (
	"math"
	"math/bits"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// keyTypes has, for each cell of a key, the set of the tags that have stood there,
// but for None, which can be compared with anything. Two keys first differ at one
// such place, so while no set has two members, their bytes sort as they do.
type keyTypes []uint16

const intType = 1 << 15

// agree says whether two keyTypes may be merged.
func (k keyTypes) agree(other keyTypes) bool {
	for i, types := range other {
		if i < len(k) {
			types |= k[i]
		}
		if bits.OnesCount16(types) > 1 {
			return false
		}
	}
	return true
}

func (k keyTypes) merged(other keyTypes) keyTypes {
	for i, types := range other {
		if i == len(k) {
			k = append(k, 0)
		}
		k[i] |= types
	}
	return k
}

// maxKeyCells bounds the work on a key that is very long or deep. It is left boxed.
const maxKeyCells = 64

// keyEncoder writes keys as cells. Its methods say no to one that has no encoding.
type keyEncoder struct {
	descending bool
	data       []byte
	types      keyTypes
	// cells counts those of the current key.
	cells int
}

func (e *keyEncoder) note(types uint16) bool {
	if e.cells == len(e.types) {
		e.types = append(e.types, 0)
	}
	e.types[e.cells] |= types
	e.cells++
	return e.cells <= maxKeyCells
}

func (e *keyEncoder) tag(tag byte, types uint16) bool {
	e.data = append(e.data, tag)
	return e.note(types)
}

func (e *keyEncoder) none() bool {
	if e.descending {
		return e.tag(noneFirstTag, 0)
	}
	return e.tag(noneLastTag, 0)
}

func (e *keyEncoder) int(n int) bool {
	e.data = appendInt(e.data, n)
	return e.note(intType)
}

func (e *keyEncoder) float(f float64) bool {
	if f == 0 {
		f = 0 // Minus zero is no less.
	}
	e.data = appendFloat(e.data, f)
	return e.note(1<<floatTag) && !math.IsNaN(f)
}

func (e *keyEncoder) text(text string) bool {
	if !fitsCell(text) {
		return false
	}
	e.data = appendText(e.data, text)
	return e.note(1 << textTag)
}

func (e *keyEncoder) value(v any) bool {
	switch v := v.(type) {
	case nil:
		return e.none()
	case int:
		return e.int(v)
	case float64:
		return e.float(v)
	case string:
		return e.text(v)
	case bool:
		return e.tag(byte(falseTag+value.BoolToInt(v)), 1<<falseTag)
	case datetime.Date:
		e.data = appendInt(append(e.data, dateTag), v.Ordinal)
		return e.note(1 << dateTag)
	case datetime.DateTime:
		e.data = appendInt(appendInt(append(e.data, timeTag), v.Date.Ordinal), v.Time.Micros)
		return e.note(1<<timeTag) && v.Time.Zone == nil
	}
	items, ok := value.AsTuple(v)
	return ok && e.tag(tupleTag, 1<<tupleTag) && e.items(items)
}

func (e *keyEncoder) items(items []any) bool {
	for _, item := range items {
		if !e.value(item) {
			return false
		}
	}
	return e.tag(endTag, 0)
}

// fields is for a row that is its own key. One that is a list may yet change.
func (e *keyEncoder) fields(v any) bool {
	switch v := v.(type) {
	case *value.List:
		return false
	case value.Tuple:
		return e.items(v)
	}
	return e.value(v) && e.tag(endTag, 0)
}

// cell is value for one that is not boxed.
func (e *keyEncoder) cell(column *stream.Column, i int) bool {
	switch {
	case column.IsNull(i):
		return e.none()
	case column.Kind == stream.Strs:
		return e.text(column.Strs[i])
	case column.Kind == stream.Ints:
		return e.int(column.Ints[i])
	case column.Kind == stream.Floats:
		return e.float(column.Floats[i])
	case column.Kind == stream.Tuples:
		return e.tag(tupleTag, 1<<tupleTag) && e.cellsOf(column.Items, i)
	}
	return e.value(column.Value(i))
}

func (e *keyEncoder) cellsOf(columns []stream.Column, i int) bool {
	for j := range columns {
		if !e.cell(&columns[j], i) {
			return false
		}
	}
	return e.tag(endTag, 0)
}

// row encodes the key of a row of a batch: its cell in keys or, if that is nil, its fields.
func (e *keyEncoder) row(b *stream.Batch, keys *stream.Column, i int) bool {
	e.cells = 0
	switch {
	case keys != nil:
		return e.cell(keys, i)
	case b.HasFields():
		return e.cellsOf(b.Columns, i)
	case b.Class != nil:
		return e.tag(tupleTag, 1<<tupleTag) && e.cellsOf(b.Columns, i) && e.tag(endTag, 0)
	}
	return e.fields(b.Value(i))
}
