// Package charset converts between characters and bytes, in the encodings that
// Python knows and under Python's names. It works a character at a time, so
// that its callers can say just which bytes are wrong.
package charset

import (
	"strings"
	"unicode/utf8"
)

// Encoding is a way to write characters as bytes.
type Encoding struct {
	// Name is for messages.
	Name string
	// Mark is the byte order mark that encoded text starts with, if any.
	Mark string
	// KeepsASCII says whether ASCII text is its own encoding.
	KeepsASCII bool
	// DecodeChar reads the start of data, which is not empty. Size is at least
	// one, even of bytes that are invalid. Char may be NoChar.
	DecodeChar func(data string) (char rune, size int, ok bool)
	// AppendChar appends a character, unless the encoding lacks it.
	AppendChar func(data []byte, char rune) ([]byte, bool)

	// swapped is the encoding in the other byte order, which its Mark selects.
	swapped *Encoding
}

// NoChar is what bytes decode to when they stand for nothing.
const NoChar rune = -1

// Open removes a byte order mark, and gives the encoding of what follows it.
func (e *Encoding) Open(data string) (*Encoding, string) {
	if e.swapped != nil && strings.HasPrefix(data, e.swapped.Mark) {
		e = e.swapped
	}
	return e, strings.TrimPrefix(data, e.Mark)
}

// UTF8 is the default encoding.
var UTF8 = &Encoding{Name: "utf-8", KeepsASCII: true, DecodeChar: decodeUTF8, AppendChar: appendUTF8}

// Lookup finds an encoding by any of its names. Case and punctuation do not count.
func Lookup(name string) (*Encoding, bool) {
	if name == UTF8.Name {
		return UTF8, true
	}
	key := strings.Map(func(char rune) rune {
		if strings.ContainsRune("-_ .", char) {
			return -1
		}
		return char
	}, strings.ToLower(name))
	e, ok := registry()[key]
	return e, ok
}

func decodeUTF8(data string) (char rune, size int, ok bool) {
	char, size = utf8.DecodeRuneInString(data)
	if char != utf8.RuneError || size > 1 {
		return char, size, true
	}
	// The start of a character that was cut short is one fault, not several.
	for size < len(data) && !utf8.FullRuneInString(data[:size+1]) {
		size++
	}
	return 0, size, false
}

func appendUTF8(data []byte, char rune) ([]byte, bool) {
	if !utf8.ValidRune(char) {
		return data, false
	}
	return utf8.AppendRune(data, char), true
}
