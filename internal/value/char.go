package value

import (
	"iter"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Chars ranges over the offsets and code points of s, as DecodeChar reads them.
func Chars(s string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		for offset, char := range s {
			if char == utf8.RuneError {
				char, _ = DecodeChar(s[offset:])
			}
			if !yield(offset, char) {
				return
			}
		}
	}
}

// IsEscapedByte says whether char stands for a byte that is not valid UTF-8.
func IsEscapedByte(char rune) bool {
	return escapedBytes+utf8.RuneSelf <= char && char <= escapedBytes+0xff
}

// AppendChar is the inverse of DecodeChar.
func AppendChar(text []byte, char rune) []byte {
	if IsEscapedByte(char) {
		return append(text, byte(char))
	}
	if utf16.IsSurrogate(char) {
		panic(ValueError.New(`the surrogate \u%04x is not supported: a str holds only \udc80 to \udcff`, char))
	}
	return utf8.AppendRune(text, char)
}

// Chr is chr(code).
func Chr(code int) string {
	if code < 0 || code > unicode.MaxRune {
		panic(ValueError.New("chr() arg not in range(0x110000)"))
	}
	if code < utf8.RuneSelf {
		return boxedASCII()[code].(string)
	}
	return string(AppendChar(make([]byte, 0, utf8.UTFMax), rune(code)))
}

// OnlyChar gives the code point of s, if it has just one.
func OnlyChar(s string) (char rune, ok bool) {
	char, size := DecodeChar(s)
	return char, size > 0 && size == len(s)
}

// IsSpace is str.isspace for one character.
func IsSpace(char rune) bool {
	if char < utf8.RuneSelf {
		return isASCIISpace(byte(char))
	}
	return unicode.IsSpace(char)
}

// isASCIISpace counts the four separator controls, as str does and bytes does not.
func isASCIISpace(c byte) bool { return c <= ' ' && (c >= 0x1c || c-'\t' <= '\r'-'\t') }

// DecimalValue gives the value of a decimal digit of any script.
func DecimalValue(char rune) (digit int, ok bool) {
	if char < utf8.RuneSelf {
		return int(char - '0'), '0' <= char && char <= '9'
	}
	if !unicode.IsDigit(char) {
		return 0, false
	}
	// Unicode promises that digits come in runs from zero to nine.
	first := char
	for unicode.IsDigit(first - 1) {
		first--
	}
	return int(char-first) % 10, true
}
