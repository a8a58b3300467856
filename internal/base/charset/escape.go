package charset

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"marceau/internal/base/textual"
)

// AppendCode appends a character's code as \xNN, \uNNNN or \UNNNNNNNN.
func AppendCode(data []byte, char rune) []byte {
	switch {
	case char <= 0xff:
		return fmt.Appendf(data, `\x%02x`, char)
	case char <= 0xffff:
		return fmt.Appendf(data, `\u%04x`, char)
	}
	return fmt.Appendf(data, `\U%08x`, char)
}

const escapeLetters, escapeMeanings = `\tnr'"abfv`, "\\\t\n\r'\"\a\b\f\v"

func appendEscape(data []byte, char rune) ([]byte, bool) {
	if i := strings.IndexRune(escapeMeanings[:len(`\tnr`)], char); i >= 0 {
		return append(data, '\\', escapeLetters[i]), true
	}
	if char < ' ' || char > '~' {
		return AppendCode(data, char), true
	}
	return append(data, byte(char)), true
}

func appendRawEscape(data []byte, char rune) ([]byte, bool) {
	if char > 0xff {
		return AppendCode(data, char), true
	}
	return append(data, byte(char)), true
}

func decodeEscape(data string) (char rune, size int, ok bool) {
	if data[0] != '\\' || len(data) == 1 {
		return rune(data[0]), 1, data[0] != '\\'
	}
	if i := strings.IndexByte(escapeLetters, data[1]); i >= 0 {
		return rune(escapeMeanings[i]), 2, true
	}
	switch data[1] {
	case '\n':
		return NoChar, 2, true
	case 'N':
		return decodeName(data)
	case 'x':
		return decodeCode(data, 2)
	}
	if octal := leading(data[1:], "01234567", 3); octal != "" {
		code, _ := strconv.ParseInt(octal, 8, 32)
		return rune(code), 1 + len(octal), true
	}
	return decodeRawEscape(data)
}

func decodeRawEscape(data string) (char rune, size int, ok bool) {
	switch {
	case strings.HasPrefix(data, `\u`):
		return decodeCode(data, 4)
	case strings.HasPrefix(data, `\U`):
		return decodeCode(data, 8)
	}
	return rune(data[0]), 1, true
}

// decodeName reads \N{NAME}.
func decodeName(data string) (char rune, size int, ok bool) {
	if !strings.HasPrefix(data, `\N{`) {
		return 0, len(`\N`), false
	}
	name, rest, closed := strings.Cut(data[len(`\N{`):], "}")
	char, ok = textual.CharNamed(name)
	return char, len(data) - len(rest), ok && closed
}

// decodeCode reads a backslash, a letter and some hexadecimal digits.
func decodeCode(data string, width int) (char rune, size int, ok bool) {
	digits := leading(data[2:], "0123456789abcdefABCDEF", width)
	code, err := strconv.ParseInt(digits, 16, 32)
	return rune(code), 2 + len(digits), err == nil && len(digits) == width && code <= utf8.MaxRune
}

// leading gives up to limit bytes from the start of s, while they are in a set.
func leading(s, set string, limit int) string {
	s = s[:min(len(s), limit)]
	return s[:len(s)-len(strings.TrimLeft(s, set))]
}
