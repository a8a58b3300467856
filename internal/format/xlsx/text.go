package xlsx

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// escapeLength is that of _x000D_, in which a workbook holds the characters that XML cannot.
const escapeLength = 7

// appendRichText joins the runs of the string that has just been opened, without their phonetic guides.
func appendRichText(text []byte, s *scanner) []byte {
	for level := s.inside(); s.nextWithin(level); {
		if s.opens("t") {
			text = s.appendText(text)
		} else if s.opens("rPh") {
			s.skip()
		}
	}
	return text
}

func escapeAt[T string | []byte](text T) (char rune, ok bool) {
	if len(text) < escapeLength || text[0] != '_' || text[1] != 'x' || text[escapeLength-1] != '_' {
		return 0, false
	}
	code, err := strconv.ParseUint(string(text[2:escapeLength-1]), 16, 16)
	return rune(code), err == nil
}

func unescapeText(text []byte) string {
	if !bytes.Contains(text, []byte("_x")) {
		return string(text)
	}
	var plain []byte
	for len(text) > 0 {
		char, ok := escapeAt(text)
		if !ok {
			plain, text = append(plain, text[0]), text[1:]
			continue
		}
		text = text[escapeLength:]
		if low, ok := escapeAt(text); ok && utf16.IsSurrogate(char) {
			char, text = utf16.DecodeRune(char, low), text[escapeLength:]
		}
		plain = utf8.AppendRune(plain, char)
	}
	return string(plain)
}

// appendEscaped appends valid UTF-8, for an element or an attribute.
func appendEscaped(data []byte, text string) []byte {
	for i, char := range text {
		_, looksEscaped := escapeAt(text[i:])
		switch {
		case char == '&' || char == '<' || char == '>' || char == '"' || char == '\r':
			data = fmt.Appendf(data, "&#%d;", char)
		case looksEscaped, char < ' ' && char != '\n' && char != '\t', char == 0xfffe, char == 0xffff:
			data = fmt.Appendf(data, "_x%04X_", char)
		default:
			data = utf8.AppendRune(data, char)
		}
	}
	return data
}

// columnName gives the letters of a column that is counted from zero.
func columnName(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return columnName(column/26-1) + letter
}
