package json

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"marceau/internal/value"
)

// Each letter that may follow a backslash, and what it stands for.
const (
	escapeLetters = `"\bfnrt/`
	escapedChars  = "\"\\\b\f\n\r\t/"
)

// safeDigits is how many digits an int is sure to hold.
const safeDigits = 18

// floatDigits is how many digits a float is sure to hold.
const floatDigits = 15

func isDigit(c byte) bool { return c-'0' <= 9 }

func (d *Decoder) number() any {
	start, sign, n := d.at, 1, 0
	end := start
	if d.text[end] == '-' {
		sign = -1
		end++
	}
	if d.text[end] == '0' {
		end++
	} else {
		for ; isDigit(byteAt(d.text, end)); end++ {
			n = n*10 + int(d.text[end]-'0')
		}
	}
	d.at = afterFraction(d.text, end)
	switch text := d.text[start:d.at]; {
	case d.at > end && d.Hooks.Float != nil:
		return d.Hooks.Float(text)
	case d.at > end && d.Hooks.Long != nil && (len(text) > floatDigits || strings.ContainsAny(text, "eE")):
		return d.Hooks.Long(text)
	case d.at > end:
		f, _ := value.ParseFloat(text)
		return d.boxes.Float(f)
	case d.Hooks.Int != nil:
		return d.Hooks.Int(text)
	case len(text) > safeDigits:
		value.CheckIntBits(float64(len(text)) * math.Log2(10))
		huge, _ := new(big.Int).SetString(text, 10)
		return value.FromBig(huge)
	}
	return d.boxes.Int(sign * n)
}

func (d *Decoder) string() string {
	text, start := d.text, d.at+1
	if end := afterPlain(text, start); byteAt(text, end) == '"' {
		d.at = end + 1
		return text[start:end]
	}
	return d.escapedString()
}

func (d *Decoder) escapedString() string {
	d.escaped = d.escaped[:0]
	for i := d.at + 1; i < len(d.text); i++ {
		switch c := d.text[i]; {
		case c == '"':
			d.at = i + 1
			return string(d.escaped)
		case c == '\\' && i+1 < len(d.text):
			i = d.escape(i + 1)
		case c < ' ' && !d.Lenient:
			d.fail("Invalid control character at", i)
		default:
			end := afterPlain(d.text, i+1)
			d.escaped = append(d.escaped, d.text[i:end]...)
			i = end - 1
		}
	}
	panic(newError("Unterminated string starting at", d.text[:d.at]))
}

// escape decodes the escape whose letter is at i, and gives where its last byte is.
func (d *Decoder) escape(i int) int {
	if d.text[i] != 'u' {
		which := strings.IndexByte(escapeLetters, d.text[i])
		if which < 0 {
			d.fail(`Invalid \escape`, i-1)
		}
		d.escaped = append(d.escaped, escapedChars[which])
		return i
	}
	char := d.hexAfter(i)
	i += len("XXXX")
	if utf16.IsSurrogate(char) && strings.HasPrefix(d.text[i+1:], `\u`) {
		if pair := utf16.DecodeRune(char, d.hexAfter(i+2)); pair != utf8.RuneError {
			char = pair
			i += len(`\uXXXX`)
		}
	}
	d.escaped = appendChar(d.escaped, char)
	return i
}

func (d *Decoder) hexAfter(i int) rune {
	digits := d.text[i+1 : min(i+5, len(d.text))]
	n, err := strconv.ParseUint(digits, 16, 16)
	if err != nil || len(digits) < 4 {
		d.fail(`Invalid \uXXXX escape`, i)
	}
	return rune(n)
}

// appendChar keeps half of a surrogate pair in a form that nextChar knows, so
// that a text which was cut in the middle of an emoji is written as it was read.
func appendChar(text []byte, char rune) []byte {
	switch {
	case value.IsEscapedByte(char):
		return append(text, byte(char))
	case utf16.IsSurrogate(char):
		return append(text, 0xed, 0x80|byte(char>>6)&0x3f, 0x80|byte(char)&0x3f)
	}
	return utf8.AppendRune(text, char)
}

// nextChar gives such a half, unless its escape would be read back as something
// else: as a byte, or as a pair with the next escape.
func nextChar(s string) (char rune, size int) {
	if len(s) >= 3 && s[0] == 0xed && s[1]&0xe0 == 0xa0 && s[2]&0xc0 == 0x80 {
		half := 0xd000 | rune(s[1]&0x3f)<<6 | rune(s[2]&0x3f)
		if next, _ := value.DecodeChar(s[3:]); !value.IsEscapedByte(half) && !value.IsEscapedByte(next) {
			return half, 3
		}
	}
	return value.DecodeChar(s)
}

// appendString quotes s. What is not UTF-8 is always escaped, so the result is valid.
func appendString(text []byte, s string, ascii bool) []byte {
	text = append(text, '"')
	done := 0
	for i := afterPrintable(s, 0); i < len(s); i = afterPrintable(s, i) {
		char, size := nextChar(s[i:])
		if ascii || char <= '\\' || utf16.IsSurrogate(char) {
			text = appendEscape(append(text, s[done:i]...), char)
			done = i + size
		}
		i += size
	}
	return append(append(text, s[done:]...), '"')
}

// afterPrintable finds the next byte that may need an escape.
func afterPrintable(s string, i int) int {
	for ; i+8 <= len(s); i += 8 {
		if word := value.Word(s[i:]); special(word)|(word|(word+lowBits))&highBits != 0 {
			break
		}
	}
	for i < len(s) && s[i]-' ' <= '~'-' ' && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}

func appendEscape(text []byte, char rune) []byte {
	if which := strings.IndexRune(escapedChars, char); which >= 0 {
		return append(text, '\\', escapeLetters[which])
	}
	if high, low := utf16.EncodeRune(char); high != utf8.RuneError {
		return appendEscape(appendEscape(text, high), low)
	}
	const hex = "0123456789abcdef"
	return append(text, '\\', 'u', hex[char>>12], hex[char>>8&15], hex[char>>4&15], hex[char&15])
}
