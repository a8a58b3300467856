package value

import (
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

// IsASCII says whether bytes and characters are the same thing in s.
func IsASCII(s string) bool {
	var seen uint64
	for ; len(s) >= 8; s = s[8:] {
		seen |= uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	}
	for i := range len(s) {
		seen |= uint64(s[i])
	}
	return seen&0x8080808080808080 == 0
}

// StrLen is len(s).
func StrLen(s string) int {
	if IsASCII(s) {
		return len(s)
	}
	return utf8.RuneCountInString(s)
}

// StrOffset is the byte offset of the character at a position, or len(s).
func StrOffset(s string, position int) int {
	if position >= len(s) {
		return len(s)
	}
	if IsASCII(s[:position]) {
		return position
	}
	for offset := range s {
		if position == 0 {
			return offset
		}
		position--
	}
	return len(s)
}

// StrAt is s[i].
func StrAt(s string, i int) string {
	if i >= 0 {
		if rest := s[StrOffset(s, i):]; rest != "" {
			_, size := utf8.DecodeRuneInString(rest)
			return rest[:size]
		}
	}
	for ; i < 0 && s != ""; i++ {
		_, size := utf8.DecodeLastRuneInString(s)
		if i == -1 {
			return s[len(s)-size:]
		}
		s = s[:len(s)-size]
	}
	panic(IndexError.New("string index out of range"))
}

// SliceStr gives the characters of s at some positions.
func SliceStr(s string, positions Range) string {
	count := positions.Len()
	if count == 0 {
		return ""
	}
	if positions.Step == 1 {
		s = s[StrOffset(s, positions.Start):]
		return s[:StrOffset(s, count)]
	}
	if IsASCII(s) {
		return pickBytes(s, positions)
	}
	CheckSize(utf8.RuneCountInString(s), ItemSize)
	return strings.Join(SliceItems(strings.Split(s, ""), positions), "")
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
		return char, size > 0
	})
}
