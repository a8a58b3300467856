package value

import (
	"cmp"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// A str is a Go string. A byte that is not part of valid UTF-8 counts as one
// character, the one that Python's surrogateescape would make of it.

var strIteratorType = NewType("str_iterator", nil)

// escapedBytes is the code point that stands for the invalid byte 0.
const escapedBytes = 0xdc00

// DecodeChar gives the code point that a non-empty s starts with, and its size in bytes.
func DecodeChar(s string) (char rune, size int) {
	char, size = utf8.DecodeRuneInString(s)
	if char == utf8.RuneError && size == 1 {
		return escapedBytes + rune(s[0]), 1
	}
	return char, size
}

// decodeNarrow decodes a character of one byte or two, and gives the size zero for any other. It has no
// branch, which in a text with accents would often be guessed wrong.
func decodeNarrow(first, second byte) (char rune, size int) {
	isPair := BoolToInt(first-0xc2 < 0xe0-0xc2) & BoolToInt(second>>6 == 2)
	extra := rune(first&0x1f)<<6 + rune(second&0x3f) - rune(first)
	return rune(first) + extra*rune(isPair), 2*isPair + BoolToInt(first < utf8.RuneSelf)
}

// highBits are those of a Word that ASCII leaves clear, and lowBits has a one in each byte.
const (
	highBits = 0x8080808080808080
	lowBits  = highBits >> 7
)

// bytesWithin sets the high bit of each byte of a Word that lies between two ASCII characters, or is one.
func bytesWithin(word uint64, first, last byte) uint64 {
	low := word &^ highBits
	return (low + lowBits*uint64(0x80-first)) &^ (low + lowBits*uint64(0x7f-last)) &^ word & highBits
}

// IsASCII says whether bytes and characters are the same thing in s.
func IsASCII(s string) bool {
	for ; len(s) >= 32; s = s[32:] {
		if (Word(s)|Word(s[8:])|Word(s[16:])|Word(s[24:]))&highBits != 0 {
			return false
		}
	}
	if len(s) < 8 {
		return shortWord(s)&highBits == 0
	}
	seen := Word(s[len(s)-8:])
	for ; len(s) > 8; s = s[8:] {
		seen |= Word(s)
	}
	return seen&highBits == 0
}

// Word gives the first eight bytes of s, the first one lowest.
func Word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// wordAt is Word(s[at:]), with zeros for the bytes past the end.
func wordAt(s string, at int) uint64 {
	if len(s) < 8 {
		return shortWord(s[at:])
	}
	start := min(at, len(s)-8)
	return Word(s[start:]) >> (8 * (at - start) & 63)
}

// shortWord is Word for fewer than eight bytes.
func shortWord(s string) uint64 {
	switch size := len(s); {
	case size >= 4:
		return halfWord(s) | halfWord(s[size-4:])<<(8*(size-4)&63)
	case size > 0:
		return uint64(s[0]) | uint64(s[size/2])<<(8*(size/2)&63) | uint64(s[size-1])<<(8*(size-1)&63)
	}
	return 0
}

// AppendShort is append, without a call for a part that is as short as most characters are.
func AppendShort(text []byte, part string) []byte {
	switch len(part) {
	case 0:
		return text
	case 1:
		return append(text, part[0])
	case 2:
		return append(text, part[0], part[1])
	}
	return append(text, part...)
}

// StrLen is len(s).
func StrLen(s string) int {
	if index := indexFor(s, len(s)); index != nil {
		return index.length
	}
	return countChars(s)
}

func countChars(s string) int {
	if IsASCII(s) {
		return len(s)
	}
	count, size := countNarrow(s, math.MaxInt)
	for s = s[size:]; s != ""; {
		run := asciiRun(s)
		_, size := utf8.DecodeRuneInString(s[run:])
		count += run + min(size, 1)
		s = s[run+size:]
	}
	return count
}

// countNarrow passes over some characters of one or two bytes, a Word at a time, but not over more than a number.
func countNarrow(s string, most int) (count, size int) {
	for ; size < len(s) && count+8 <= most; size += 8 {
		word := wordAt(s, size)
		// C0 and C1 start nothing.
		leads := word & (word << 1) &^ (word << 2) & (word&(0x1e*lowBits) + 0x7f*lowBits) & highBits
		tails := word &^ (word << 1) & highBits
		if leads|tails != word&highBits || tails != leads<<8 {
			break
		}
		cut := int(leads >> 63) // The last character goes on past the word.
		count += min(len(s)-size, 8) - cut - bits.OnesCount64(tails)
		size -= cut
	}
	return count, min(size, len(s))
}

// asciiRun counts the ASCII characters that s starts with.
func asciiRun(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		if high := Word(s[i:]) & highBits; high != 0 {
			return i + bits.TrailingZeros64(high)/8
		}
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// StrOffset is the byte offset of the character at a position, or len(s).
func StrOffset(s string, position int) int {
	if position >= len(s) {
		return len(s)
	}
	if index := indexFor(s, position); index != nil {
		return index.offset(position)
	}
	if IsASCII(s[:position]) {
		return position
	}
	return skipChars(s, position)
}

func skipChars(s string, count int) int {
	passed, start := countNarrow(s, count)
	count -= passed
	for offset := range s[start:] {
		if count == 0 {
			return start + offset
		}
		count--
	}
	return len(s)
}

// StrPosition is the inverse of StrOffset.
func StrPosition(s string, offset int) int {
	if index := indexFor(s, offset); index != nil {
		return index.position(offset)
	}
	return countChars(s[:offset])
}

// StrAt is s[i].
func StrAt(s string, i int) string {
	if i == -1 && s != "" {
		_, size := utf8.DecodeLastRuneInString(s)
		return s[len(s)-size:]
	}
	if i < 0 {
		i += StrLen(s)
	}
	if i < 0 {
		panic(errStrIndex())
	}
	return firstChar(s[StrOffset(s, i):])
}

func firstChar(s string) string {
	if s == "" {
		panic(errStrIndex())
	}
	_, size := utf8.DecodeRuneInString(s)
	return s[:size]
}

func errStrIndex() *Exception { return IndexError.New("string index out of range") }

// Substring is s[start:stop].
func Substring(s string, start, stop int) string {
	if start < 0 || stop < 0 {
		positions := Positions(start, stop, 1, StrLen(s))
		start, stop = positions.Start, positions.Stop
	}
	if start >= stop {
		return ""
	}
	from := StrOffset(s, start)
	if count := stop - start; count < indexedFrom {
		return s[from : from+StrOffset(s[from:], count)]
	}
	return s[from:StrOffset(s, stop)]
}

// SliceStr gives the characters of s at some positions.
func SliceStr(s string, positions Range) string {
	count := positions.Len()
	if count == 0 {
		return ""
	}
	first, last := positions.Start, positions.At(count-1)
	low := min(first, last)
	s = Substring(s, low, max(first, last)+1)
	if positions.Step == 1 || count == 1 {
		return s
	}
	positions = Range{first - low, last - low + cmp.Compare(last, first), positions.Step}
	if len(s) == max(first, last)+1-low {
		return pickBytes(s, positions)
	}
	return pickChars(s, positions.Step)
}

// pickChars gives the character at one end of s, and one for each step from there. It must end at one.
func pickChars(s string, step int) string {
	picked := make([]byte, len(s))
	from, to := 0, len(s) // What is still free.
	for at, skipped := 0, 0; at < len(s); skipped-- {
		_, size := decodeNarrow(s[at], s[min(at+1, len(s)-1)])
		if size == 0 {
			_, size = utf8.DecodeRuneInString(s[at:])
		}
		if skipped == 0 {
			place := from
			if step < 0 {
				to -= size
				place = to
			} else {
				from += size
			}
			picked[place], picked[place+size-1] = s[at], s[at+size-1]
			if size > 2 {
				copy(picked[place:], s[at:at+size])
			}
			skipped = max(step, -step)
		}
		at += size
	}
	return string(picked[:from]) + string(picked[to:])
}

func pickBytes(s string, positions Range) string {
	var picked strings.Builder
	count := positions.Len()
	picked.Grow(count)
	for i := range count {
		picked.WriteByte(s[positions.At(i)])
	}
	return picked.String()
}

func strIterator(t *Thread, s string) *Iterator {
	return NewIterator(t, strIteratorType, func(*Thread) (any, bool) {
		_, size := utf8.DecodeRuneInString(s)
		char := s[:size]
		s = s[size:]
		return BoxChar(char), size > 0
	})
}
