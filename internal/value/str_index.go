package value

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"unsafe"
	"weak"
)

// A str is UTF-8, in which finding a position means counting from the start. So a long str that
// is counted through again and again gets an index, which is found by the str's address.

const (
	// indexedFrom is the fewest bytes that are worth not counting.
	indexedFrom = 256
	// markEvery is how many characters lie between the marks of an index. A byte can hold their size.
	markEvery = 64
	// indexCost is how many bytes of ASCII can be counted in the time that filing an index takes, many times over.
	indexCost = 64 << 10
	// slowCount is how much longer other text takes to count.
	slowCount = 32
)

// strIndex finds positions in one str in constant time.
type strIndex struct {
	text   string
	length int
	// marks has the offset of every markEvery'th character, unless each is one byte.
	marks []int
	// beyond has how many bytes each character lies beyond its mark.
	beyond []uint8
}

func newStrIndex(s string) *strIndex {
	index := &strIndex{text: s, length: countChars(s)}
	if index.length == len(s) {
		return index
	}
	index.marks = make([]int, 0, index.length/markEvery+1)
	index.beyond = make([]uint8, index.length)
	position := 0
	for offset := range s {
		if position%markEvery == 0 {
			index.marks = append(index.marks, offset)
		}
		index.beyond[position] = uint8(offset - index.marks[position/markEvery])
		position++
	}
	return index
}

func (x *strIndex) offset(position int) int {
	switch {
	case position >= x.length:
		return len(x.text)
	case x.marks == nil:
		return position
	}
	return x.marks[uint(position)/markEvery] + int(x.beyond[position])
}

func (x *strIndex) position(offset int) int {
	if x.marks == nil {
		return offset
	}
	i, isMark := slices.BinarySearch(x.marks, offset)
	if isMark {
		return i * markEvery
	}
	return (i-1)*markEvery + countChars(x.text[x.marks[i-1]:offset])
}

// filedIndex holds its index weakly, so that it keeps no str alive. While the index lasts so
// does its str, and no other can come to have the same address.
type filedIndex struct {
	address uintptr
	size    int
	index   weak.Pointer[strIndex]
}

const indexShelfBits = 11

var indexShelves [1 << indexShelfBits][4]atomic.Pointer[filedIndex]

// indexFor gives an index of s, or nil if the caller had better count through this many bytes.
// The chance of making one is in proportion to the counting, so that a str which is asked about
// once seldom pays for it, and one that is scanned soon has it.
func indexFor(s string, toCount int) *strIndex {
	if toCount < indexedFrom {
		return nil
	}
	return findIndex(s, toCount)
}

func findIndex(s string, toCount int) *strIndex {
	address := uintptr(unsafe.Pointer(unsafe.StringData(s)))
	shelf := &indexShelves[(uint64(address)+uint64(len(s)))*goldenRatio>>(64-indexShelfBits)]
	for i := range shelf {
		if filed := shelf[i].Load(); filed != nil && filed.address == address && filed.size == len(s) {
			if index := filed.index.Value(); index != nil {
				return index
			}
		}
	}
	draw := rand.N(max(indexCost, 4*len(s)))
	if draw >= toCount && (draw >= toCount*slowCount || draw >= indexCost || IsASCII(s[:toCount])) {
		return nil
	}
	index := newStrIndex(s)
	place := &shelf[draw%len(shelf)]
	for i := range shelf {
		if filed := shelf[i].Load(); filed == nil || filed.index.Value() == nil {
			place = &shelf[i]
			break
		}
	}
	place.Store(&filedIndex{address, len(s), weak.Make(index)})
	return index
}

// StrCursor is one place in a loop that asks about positions. It is quickest when it is given the
// same str as last time. The zero StrCursor is ready, for one goroutine at a time.
type StrCursor struct {
	text string
	// plain says that each character of text is known to be one byte.
	plain bool
	index *strIndex
}

func (c *StrCursor) moveTo(s string) {
	if len(s) != len(c.text) || unsafe.StringData(s) != unsafe.StringData(c.text) {
		*c = StrCursor{text: s, plain: len(s) < indexedFrom && IsASCII(s)}
	} else if !c.plain && c.index == nil && len(s) >= indexedFrom {
		c.index = findIndex(s, len(s))
		c.plain = c.index != nil && c.index.marks == nil
	}
}

// Len is StrLen.
func (c *StrCursor) Len(s string) int {
	c.moveTo(s)
	switch {
	case c.plain:
		return len(s)
	case c.index != nil:
		return c.index.length
	}
	return StrLen(s)
}

// At is StrAt.
func (c *StrCursor) At(s string, i int) string {
	c.moveTo(s)
	switch {
	case c.plain && uint(i) < uint(len(s)):
		return s[i : i+1]
	case c.index != nil && uint(i) < uint(c.index.length):
		return s[c.index.offset(i):c.index.offset(i+1)]
	}
	return StrAt(s, i)
}

// Substring is Substring.
func (c *StrCursor) Substring(s string, start, stop int) string {
	c.moveTo(s)
	switch end := min(stop, len(s)); {
	case start < 0 || start > end:
	case c.plain:
		return s[start:end]
	case c.index != nil:
		return s[c.index.offset(start):c.index.offset(end)]
	}
	return Substring(s, start, stop)
}
