package lex

import (
	"strings"

	"marceau/internal/syntax"
)

const (
	decimalDigits = "0123456789"
	hexDigits     = "0123456789abcdefABCDEF"
)

var radixes = [...]struct{ letters, name, digits string }{
	{"xX", "hexadecimal", hexDigits},
	{"oO", "octal", "01234567"},
	{"bB", "binary", "01"},
}

func (l *lexer) number() {
	start := l.pos
	name, valid := l.numberBody()
	// Python lets a keyword touch a number, as in "1if x else 2".
	tail := l.rest()[:prefixLen(l.rest(), isNamePart)]
	switch {
	case name == "decimal" && (tail == "j" || tail == "J"):
		l.fail(start, l.pos+1, "complex numbers are not supported")
	case !valid, tail != "" && !startsWithKeyword(tail):
		l.fail(start, l.pos+len(tail), "invalid %s literal", name)
	}
	text := l.text[start:l.pos]
	if text[0] == '0' && strings.Trim(text, decimalDigits+"_") == "" && strings.Trim(text, "0_") != "" {
		l.fail(start, l.pos, "leading zeros are not allowed in an integer; an octal one starts with 0o")
	}
	l.emit(Number, start, text)
}

func startsWithKeyword(s string) bool {
	return syntax.IsKeyword(s[:prefixLen(s, func(r rune) bool { return 'a' <= r && r <= 'z' })])
}

// numberBody moves past a number, and names its base.
func (l *lexer) numberBody() (base string, valid bool) {
	for _, radix := range radixes {
		if l.at("0") && strings.ContainsRune(radix.letters, firstRune(l.rest()[1:])) {
			l.pos += 2
			l.acceptAny("_")
			return radix.name, l.digits(radix.digits)
		}
	}
	l.digits(decimalDigits)
	if l.acceptAny(".") {
		l.digits(decimalDigits)
	}
	if mantissaEnd := l.pos; l.acceptAny("eE") {
		l.acceptAny("+-")
		if !l.digits(decimalDigits) {
			l.pos = mantissaEnd
		}
	}
	return "decimal", true
}

// digits moves past digits with single underscores between them, if there are any.
func (l *lexer) digits(set string) bool {
	start, end := l.pos, l.pos
	for l.acceptAny(set) {
		end = l.pos
		l.acceptAny("_")
	}
	l.pos = end
	return end > start
}

// acceptAny moves past the next byte if it is in the set.
func (l *lexer) acceptAny(set string) bool {
	if l.atEnd() || strings.IndexByte(set, l.text[l.pos]) < 0 {
		return false
	}
	l.pos++
	return true
}
