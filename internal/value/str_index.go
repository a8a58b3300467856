package value

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"
	"weak"
)

// A str is UTF-8, in which finding a position means counting from the start. So a long str that
// is counted through again and again gets an index, which is found by the str's address.

const (
	// indexedFrom is the fewest bytes that are worth not counting.
	indexedFrom = 256
	// markEvery is how many characters lie between the marks of an index.
	markEvery = 16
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
}

func newStrIndex(s string) *strIndex {
	index := &strIndex{text: s, length: countChars(s)}
	if index.length == len(s) {
		return index
	}
	index.marks = make([]int, 0, index.length/markEvery+1)
	position := 0
	for offset := range s {
		if position%markEvery == 0 {
			index.marks = append(index.marks, offset)
		}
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
	mark := x.marks[position/markEvery]
	return mark + skipChars(x.text[mark:], position%markEvery)
}

func (x *strIndex) position(offset int) int {
	if x.marks == nil {
		return offset
	}
	i, isMark := slices.BinarySearch(x.marks, offset)
	if isMark {
		return i * markEvery
	}
	return (i-1)*markEvery + utf8.RuneCountInString(x.text[x.marks[i-1]:offset])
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
	// measured says that plain is not just false for want of looking.
	measured bool
}

func (c *StrCursor) isPlain(s string) bool {
	if len(s) != len(c.text) || unsafe.StringData(s) != unsafe.StringData(c.text) {
		c.text = s
		c.measured = len(s) < indexedFrom
		c.plain = c.measured && IsASCII(s)
	} else if !c.measured {
		index := findIndex(s, len(s))
		c.measured = index != nil
		c.plain = c.measured && index.marks == nil
	}
	return c.plain
}

// Len is StrLen.
func (c *StrCursor) Len(s string) int {
	if c.isPlain(s) {
		return len(s)
	}
	return StrLen(s)
}

// At is StrAt.
func (c *StrCursor) At(s string, i int) string {
	if uint(i) < uint(len(s)) && c.isPlain(s) {
		return s[i : i+1]
	}
	return StrAt(s, i)
}

// Substring is Substring.
func (c *StrCursor) Substring(s string, start, stop int) string {
	end := min(stop, len(s))
	if 0 <= start && start <= end && c.isPlain(s) {
		return s[start:end]
	}
	return Substring(s, start, stop)
}
