package lex

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"marceau/internal/base/textual"
)

func isStringPrefix(name string) bool {
	switch strings.ToLower(name) {
	case "r", "u", "b", "f", "br", "rb", "fr", "rf":
		return true
	}
	return false
}

// pythonString reads a string whose opening quote comes after a prefix of the
// given size. As in Python 3.11, its end is found before its inside is read.
func (l *lexer) pythonString(prefixSize int) {
	start := l.pos
	prefix := l.rest()[:prefixSize]
	raw, isBytes := strings.ContainsAny(prefix, "rR"), strings.ContainsAny(prefix, "bB")
	l.pos += prefixSize
	quote := l.rest()[:1]
	if triple := strings.Repeat(quote, 3); l.at(triple) {
		quote = triple
	}
	outer := l.text
	l.text = outer[:l.closingQuote(start, quote)]
	l.pos += len(quote)
	kind, text := FStringClose, quote
	switch {
	case strings.ContainsAny(prefix, "fF"):
		l.emit(FStringOpen, start, l.text[start:l.pos])
		l.fstring(raw)
		start = l.pos
	case isBytes:
		kind, text = Bytes, l.stringValue(raw, true)
	default:
		kind, text = String, l.stringValue(raw, false)
	}
	l.text = outer
	l.pos += len(quote)
	l.emit(kind, start, text)
}

// closingQuote finds the partner of the quote at the current position.
func (l *lexer) closingQuote(tokenStart int, quote string) int {
	open, oneLine := l.pos, len(quote) == 1
	i := open + len(quote)
	for ; i < len(l.text) && (!oneLine || l.text[i] != '\n'); i++ {
		if strings.HasPrefix(l.text[i:], quote) {
			return i
		}
		if l.text[i] == '\\' && i+1 < len(l.text) {
			i++
		}
	}
	l.pos = i
	l.emit(String, tokenStart, l.text[open+len(quote):i])
	mayGoOn := l.atEnd() && l.fstrings == 0
	if mayGoOn {
		l.needNoContinuation()
	}
	l.failOpenQuote(open, quote, mayGoOn && !oneLine)
	return i
}

func (l *lexer) stringValue(raw, isBytes bool) string {
	var value strings.Builder
	for !l.atEnd() {
		if isBytes && l.text[l.pos] >= utf8.RuneSelf {
			l.failHere("bytes can hold only ASCII characters; use \\x escapes or str.encode")
		}
		l.stringChar(&value, raw, isBytes)
	}
	return value.String()
}

// stringChar moves one byte, or the meaning of one escape, into value.
func (l *lexer) stringChar(value *strings.Builder, raw, isBytes bool) {
	const letters, meanings = `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v"
	start := l.pos
	l.pos++
	if raw || l.text[start] != '\\' || l.atEnd() {
		value.WriteByte(l.text[start])
		return
	}
	if i := strings.IndexByte(letters, l.text[l.pos]); i >= 0 {
		l.pos++
		value.WriteByte(meanings[i])
		return
	}
	code, ok := l.numericEscape(isBytes)
	switch {
	case !ok:
		value.WriteByte('\\')
	case isBytes, 0xdc80 <= code && code <= 0xdcff:
		// Strings keep invalid bytes as they are, where Python has these surrogates.
		value.WriteByte(byte(code))
	case utf16.IsSurrogate(code):
		l.fail(start, l.pos,
			`surrogates other than \udc80 to \udcff are not supported; write the character or its \U escape`)
	default:
		value.WriteRune(code)
	}
}

// numericEscape reads the code after a backslash, if that is what follows it.
func (l *lexer) numericEscape(isBytes bool) (code rune, ok bool) {
	start := l.pos
	switch {
	case l.acceptAny("x"):
		return l.hexEscape(2), true
	case isBytes:
	case l.acceptAny("u"):
		return l.hexEscape(4), true
	case l.acceptAny("U"):
		return l.hexEscape(8), true
	case l.acceptAny("N"):
		return l.namedEscape(), true
	}
	for l.pos < start+3 && l.acceptAny("01234567") {
		code = code*8 + rune(l.text[l.pos-1]-'0')
	}
	return code, l.pos > start
}

// namedEscape reads the {NAME} after \N.
func (l *lexer) namedEscape() rune {
	start := l.pos - len(`\N`)
	rest := l.text[l.pos:]
	end := strings.IndexAny(rest, "}'\"\n")
	if !l.at("{") || end < 0 || rest[end] != '}' {
		l.fail(start, l.pos, `\N needs a character's name in braces`)
	}
	l.pos += end + 1
	char, ok := textual.CharNamed(rest[1:end])
	if !ok {
		l.fail(start, l.pos, "no character is named %q", rest[1:end])
	}
	return char
}

func (l *lexer) hexEscape(width int) rune {
	start := l.pos
	for range width {
		if !l.acceptAny(hexDigits) {
			l.fail(start-2, l.pos, "%s needs %d hexadecimal digits", l.text[start-2:start], width)
		}
	}
	code, err := strconv.ParseInt(l.text[start:l.pos], 16, 32)
	if err != nil || code > utf8.MaxRune {
		l.fail(start-2, l.pos, "there is no character %s", l.text[start-2:l.pos])
	}
	return rune(code)
}
