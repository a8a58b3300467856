package keys

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// word is a key of up to wordBytes bytes, padded with zeros, or else says where the key is.
type word struct{ low, high uint64 }

const (
	wordBytes  = 15
	classShift = 56
)

// The classes of word, which stand in its last byte.
const (
	short = iota
	// long has the hash of an encoding, and the place where that ends, and its length begins.
	long
	// boxed and unhashable have a position in Batch.boxed.
	boxed
	unhashable
)

func (w word) class() uint64 { return w.high >> classShift }
func (w word) place() int    { return int(w.high & (1<<classShift - 1)) }

// put adds up to eight bytes after the first few, and gives the new size.
func (w *word) put(size int32, piece uint64, more int32) int32 {
	at := uint(size) * 8
	w.low |= piece << at
	w.high |= piece>>(64-at) | piece<<(at-64)
	return size + more
}

// load reads a string of up to eight bytes as a little-endian number.
func load(s string) uint64 {
	switch n := len(s); {
	case n >= 4:
		first := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
		s = s[n-4:]
		last := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
		return uint64(first) | uint64(last)<<(8*uint(n-4)&63)
	case n > 0:
		return uint64(s[0]) | uint64(s[n/2])<<(8*uint(n/2)&63) | uint64(s[n-1])<<(8*uint(n-1)&63)
	}
	return 0
}

func shortWord(encoded []byte) word {
	var padded [16]byte
	copy(padded[:], encoded)
	return word{binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])}
}

// Hashes differ from run to run, so that no input can be made to collide.
var (
	seed    = maphash.MakeSeed()
	secrets = [2]uint64{rand.Uint64(), rand.Uint64() | 1<<63}
)

// longWord closes the encoding that starts at a place of some memory.
func longWord(memory []byte, start int) ([]byte, word) {
	w := word{maphash.Bytes(seed, memory[start:]), long<<classShift | uint64(len(memory))}
	return binary.LittleEndian.AppendUint32(memory, uint32(len(memory)-start)), w
}

// encoding gives that of a long word.
func (w word) encoding(memory []byte) []byte {
	end := w.place()
	return memory[end-int(binary.LittleEndian.Uint32(memory[end:])) : end]
}

func (w word) hash() uint32 {
	if w.class() != short {
		return uint32(w.low)
	}
	high, low := bits.Mul64(w.low^secrets[0], w.high^secrets[1])
	const goldenRatio = 0x9e3779b97f4a7c15
	return uint32((high ^ low) * goldenRatio >> 32)
}

// Each field starts with a tag, which is never zero.
const (
	noneTag = 1 + iota
	floatTag
	dayTag
	tupleTag
	endTag
	longTextTag
	intTag                // Plus the number of bytes that follow.
	textTag  = intTag + 9 // Plus the length.
	longText = 256 - textTag
)

const (
	// Numbers are encoded while they are their own hash, which is how a Decimal finds the int that it equals.
	intLimit = value.HashModulus
	// maxDepth and maxText bound the work on one key. What lies beyond is boxed.
	maxDepth, maxItems, maxText = 4, 1 << 10, 1 << 20
)

// intPiece gives an int's encoding and its size, or overflow if that is over eight bytes.
func intPiece(n int) (piece uint64, size int32) {
	zigzag := uint64(n<<1 ^ n>>63)
	size = int32(bits.Len64(zigzag)+7) / 8
	if size == 8 {
		return 0, overflow
	}
	return uint64(intTag+size) | zigzag<<8, 1 + size
}

func appendInt(encoded []byte, n int) ([]byte, bool) {
	zigzag := uint64(n<<1 ^ n>>63)
	size := (bits.Len64(zigzag) + 7) / 8
	encoded = binary.LittleEndian.AppendUint64(append(encoded, byte(intTag+size)), zigzag)
	return encoded[:len(encoded)-8+size], -intLimit < n && n < intLimit
}

func appendFloat(encoded []byte, f float64) ([]byte, bool) {
	switch {
	case math.IsNaN(f):
		f = math.NaN()
	case math.Abs(f) >= intLimit:
		return encoded, false
	case f == math.Trunc(f):
		return appendInt(encoded, int(f))
	}
	return binary.LittleEndian.AppendUint64(append(encoded, floatTag), math.Float64bits(f)), true
}

func appendText(encoded []byte, s string) ([]byte, bool) {
	switch {
	case len(s) < longText:
		return append(append(encoded, byte(textTag+len(s))), s...), true
	case len(s) > maxText:
		return encoded, false
	}
	return append(binary.AppendUvarint(append(encoded, longTextTag), uint64(len(s))), s...), true
}

// Day is a date, which equals only another with the same number.
type Day interface{ DayNumber() int }

// appendValue adds a field's encoding, if it has one. Equal values have the same, or both have none.
func appendValue(encoded []byte, v any, depth int) ([]byte, bool) {
	switch v := v.(type) {
	case string:
		return appendText(encoded, v)
	case int:
		return appendInt(encoded, v)
	case float64:
		return appendFloat(encoded, v)
	case bool:
		return appendInt(encoded, value.BoolToInt(v))
	case nil:
		return append(encoded, noneTag), true
	case Day:
		return binary.LittleEndian.AppendUint32(append(encoded, dayTag), uint32(v.DayNumber())), true
	case *big.Int:
		return encoded, false
	case value.Real:
		if plain := plainNumber(v); plain != nil {
			return appendValue(encoded, plain, depth)
		}
	}
	items, ok := value.AsTuple(v)
	if !ok || depth == maxDepth || len(items) > maxItems {
		return encoded, false
	}
	encoded, ok = appendValues(append(encoded, tupleTag), items, depth+1)
	return append(encoded, endTag), ok
}

func appendValues(encoded []byte, values []any, depth int) (_ []byte, ok bool) {
	for _, v := range values {
		encoded, ok = appendValue(encoded, v, depth)
		if !ok {
			return encoded, false
		}
	}
	return encoded, true
}

// plainNumber gives the int or the float that a Decimal or a Fraction equals, or nil.
func plainNumber(number value.Real) (plain any) {
	_ = value.Try(func() { // One that cannot be hashed raises again when it is looked up.
		hash, rounded := value.Hash(number), number.Float()
		for _, candidate := range []any{hash, rounded} {
			if plain == nil && value.Hash(candidate) == hash && value.Equal(number, candidate) {
				plain = candidate
			}
		}
	})
	return plain
}

// appendCell is appendValue for a value that is not boxed.
func appendCell(encoded []byte, column *stream.Column, i, depth int) ([]byte, bool) {
	switch {
	case column.IsNull(i):
		return append(encoded, noneTag), true
	case column.Kind == stream.Strs:
		return appendText(encoded, column.Strs[i])
	case column.Kind == stream.Ints:
		return appendInt(encoded, column.Ints[i])
	case column.Kind == stream.Floats:
		return appendFloat(encoded, column.Floats[i])
	case column.Kind != stream.Tuples || depth == maxDepth || len(column.Items) > maxItems:
		return appendValue(encoded, column.Value(i), depth)
	}
	encoded = append(encoded, tupleTag)
	for j := range column.Items {
		var ok bool
		encoded, ok = appendCell(encoded, &column.Items[j], i, depth+1)
		if !ok {
			return encoded, false
		}
	}
	return append(encoded, endTag), true
}
