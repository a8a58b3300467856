// Package keys is the hash table of the operators that group, join and drop
// repeats. A key is some fields, which are equal as in Python. Those made of
// numbers, text, None and tuples are encoded, so that the table holds no pointer
// and a short key is compared without looking anywhere else.
package keys

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Batch is the keys of a batch's rows, ready for any Table. Setting it is most of
// the work of a look-up, and needs no table, so a worker does it.
type Batch struct {
	words []word
	// long holds the encodings that do not fit in a word.
	long []byte
	// boxed holds the keys that have no encoding.
	boxed []value.Tuple
	sizes []int32
	// codes, unless nil, has each row's position in words less one, and known the numbers found so far for them.
	codes, known []int32
}

// Set takes the keys from some columns, of which there is at least one.
func (k *Batch) Set(columns ...*stream.Column) {
	if len(columns) == 1 && columns[0].IsCoded() {
		k.setCoded(columns[0])
		return
	}
	k.reset(columns[0].Len())
	k.sizes = slices.Grow(k.sizes[:0], len(k.words))[:len(k.words)]
	clear(k.sizes)
	for _, column := range columns {
		k.pack(column, 0)
	}
	for i, size := range k.sizes {
		if size > wordBytes {
			k.words[i] = k.encodeAt(columns, i)
		}
	}
}

// SetRows takes the fields of each row as its key.
func (k *Batch) SetRows(b *stream.Batch) {
	if b.HasFields() {
		k.Set(b.Fields(stream.AllFields, nil)...)
		return
	}
	k.reset(b.Len())
	for i := range k.words {
		k.words[i] = k.encode(stream.Of(b.Value(i)).Fields())
	}
}

func (k *Batch) reset(count int) {
	k.words = slices.Grow(k.words[:0], count)[:count]
	clear(k.words)
	k.long, k.boxed, k.codes = k.long[:0], k.boxed[:0], nil
}

// overflow is a size that sends a key to encodeAt.
const overflow = wordBytes + 1

// pack adds a column to the words of the keys that are still short. It must agree with appendValue.
func (k *Batch) pack(column *stream.Column, depth int) {
	words, sizes, kind := k.words, k.sizes[:len(k.words)], column.Kind
	if depth == maxDepth {
		kind = stream.Values
	}
	switch kind {
	case stream.Ints, stream.Bools:
		for i, n := range column.Ints[:len(words)] {
			bits, size := intPiece(n)
			if column.IsNull(i) {
				bits, size = noneTag, 1
			}
			sizes[i] = words[i].put(sizes[i], bits, size)
		}
	case stream.Strs:
		for i, s := range column.Strs[:len(words)] {
			switch tag := uint64(textTag + len(s)); {
			case column.IsNull(i):
				sizes[i] = words[i].put(sizes[i], noneTag, 1)
			case len(s) < 8:
				sizes[i] = words[i].put(sizes[i], tag|load(s)<<8, int32(1+len(s)))
			case len(s) < wordBytes:
				size := words[i].put(sizes[i], tag|load(s[:7])<<8, 8)
				sizes[i] = words[i].put(size, load(s[7:]), int32(len(s)-7))
			default:
				sizes[i] = overflow
			}
		}
	case stream.Tuples:
		for i := range words {
			sizes[i] = words[i].put(sizes[i], tupleTag, 1)
		}
		for j := range column.Items {
			k.pack(&column.Items[j], depth+1)
		}
		for i := range words {
			sizes[i] = words[i].put(sizes[i], endTag, 1)
		}
	default:
		for i := range sizes {
			if day, ok := dayAt(column, i); ok {
				sizes[i] = words[i].put(sizes[i], dayTag|uint64(day.DayNumber())<<8, 5)
			} else {
				sizes[i] = overflow
			}
		}
	}
}

func dayAt(column *stream.Column, i int) (day Day, ok bool) {
	if column.Kind == stream.Values {
		day, ok = column.Values[i].(Day)
	}
	return day, ok
}

func (k *Batch) encodeAt(columns []*stream.Column, i int) word {
	start, ok := len(k.long), true
	for _, column := range columns {
		if ok {
			k.long, ok = appendCell(k.long, column, i, 0)
		}
	}
	if ok {
		return k.finish(start)
	}
	k.long = k.long[:start]
	fields := make(value.Tuple, len(columns))
	for j, column := range columns {
		fields[j] = column.Value(i)
	}
	return k.box(fields)
}

func (k *Batch) encode(fields []any) word {
	start := len(k.long)
	encoded, ok := appendValues(k.long, fields, 0)
	if !ok {
		return k.box(slices.Clone(fields))
	}
	k.long = encoded
	return k.finish(start)
}

// finish makes a word of the encoding at the end of long.
func (k *Batch) finish(start int) word {
	if encoded := k.long[start:]; len(encoded) <= wordBytes {
		k.long = k.long[:start]
		return shortWord(encoded)
	}
	var w word
	k.long, w = longWord(k.long, start)
	return w
}

func (k *Batch) box(fields value.Tuple) word {
	k.boxed = append(k.boxed, fields)
	if slices.ContainsFunc(fields, isMutable) {
		return word{high: unhashable<<classShift | uint64(len(k.boxed)-1)}
	}
	return word{high: boxed<<classShift | uint64(len(k.boxed)-1)}
}

// isMutable tells the commonest values that cannot be hashed, without the cost of an exception.
func isMutable(v any) bool {
	_, isList := v.(*value.List)
	_, isDict := v.(*value.Dict)
	return isList || isDict
}
