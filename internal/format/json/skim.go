package json

import (
	"math/bits"
	"strings"

	"marceau/internal/value"
)

// The functions here check text without building anything. Each gives the offset that follows what it
// skims, or the end of the text if that is wrong or unusual: the decoder then takes a closer look.

// skim steps over a value that is nested at most so deep.
func skim(text string, i, depth int) int {
	i = skimSpace(text, i)
	if i >= len(text) {
		return len(text)
	}
	switch text[i] {
	case '"':
		return skimString(text, i)
	case '{', '[':
		return skimBrackets(text, i, depth)
	case 't':
		return skimWord(text, i, "true")
	case 'f':
		return skimWord(text, i, "false")
	case 'n':
		return skimWord(text, i, "null")
	case 'N':
		return skimWord(text, i, "NaN")
	}
	return skimNumber(text, i)
}

func skimWord(text string, i int, word string) int {
	if strings.HasPrefix(text[i:], word) {
		return i + len(word)
	}
	return len(text)
}

func skimSpace(text string, i int) int {
	for i < len(text) && text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

func byteAt(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

func skimBrackets(text string, i, depth int) int {
	closer := text[i] + ']' - '[' // Braces are as far apart.
	i = skimSpace(text, i+1)
	if depth <= 0 {
		return len(text)
	}
	if byteAt(text, i) == closer {
		return i + 1
	}
	for {
		if closer == '}' {
			i = skimKey(text, i)
		}
		i = skimSpace(text, skim(text, i, depth-1))
		switch byteAt(text, i) {
		case closer:
			return i + 1
		case ',':
			i++
		default:
			return len(text)
		}
	}
}

func skimKey(text string, i int) int {
	i = skimSpace(text, i)
	if byteAt(text, i) != '"' {
		return len(text)
	}
	i = skimSpace(text, skimString(text, i))
	if byteAt(text, i) != ':' {
		return len(text)
	}
	return i + 1
}

// skimmedDigits is more than any identifier has, and far fewer than are too many for an int.
const skimmedDigits = 100

func skimNumber(text string, i int) int {
	start := i + value.BoolToInt(text[i] == '-')
	end := afterDigits(text, start)
	if end == start || end-start > skimmedDigits || text[start] == '0' && end-start > 1 {
		return len(text)
	}
	return afterFraction(text, end)
}

func skimString(text string, i int) int {
	for i = afterPlain(text, i+1); i < len(text); i = afterPlain(text, i+2) {
		if text[i] == '"' {
			return i + 1
		}
		if text[i] != '\\' || !isEscape(text[i+1:]) {
			break
		}
	}
	return len(text)
}

// isEscape says whether text starts with what may follow a backslash.
func isEscape(text string) bool {
	if len(text) >= len("uXXXX") && text[0] == 'u' {
		return strings.Trim(text[1:len("uXXXX")], "0123456789abcdefABCDEF") == ""
	}
	return text != "" && strings.IndexByte(escapeLetters, text[0]) >= 0
}

// Eight bytes are looked at together, in a word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// special marks, by its high bit, the first quote, backslash or control character of a word.
// It may mark any byte after that.
func special(word uint64) uint64 {
	quotes, backslashes := word^lowBits*'"', word^lowBits*'\\'
	return ((quotes - lowBits) | (backslashes - lowBits) | (word - lowBits*' ')) &^ word & highBits
}

// afterPlain finds the next quote, backslash or control character.
func afterPlain(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if marks := special(value.Word(text[i:])); marks != 0 {
			return i + bits.TrailingZeros64(marks)/8
		}
	}
	for i < len(text) && text[i] != '"' && text[i] != '\\' && text[i] >= ' ' {
		i++
	}
	return i
}

func afterDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

// afterFraction skips the fraction and the exponent that start at i, if any do.
func afterFraction(text string, i int) int {
	if byteAt(text, i) == '.' && isDigit(byteAt(text, i+1)) {
		i = afterDigits(text, i+1)
	}
	if c := byteAt(text, i); c != 'e' && c != 'E' {
		return i
	}
	digits := i + 1
	if c := byteAt(text, digits); c == '+' || c == '-' {
		digits++
	}
	if isDigit(byteAt(text, digits)) {
		return afterDigits(text, digits)
	}
	return i
}
