package lex

import "strings"

// fstring reads the inside of an f-string, at whose end the text has been cut.
func (l *lexer) fstring(raw bool) {
	l.fstrings++
	for !l.atEnd() {
		switch {
		case l.at("{{"), l.at("}}"):
			l.pos += 2
			l.emit(FormatText, l.pos-2, l.text[l.pos-1:l.pos])
		case l.at("{"):
			l.field(raw)
		case l.at("}"):
			l.failHere("a single } is not allowed in an f-string; write }}")
		default:
			l.formatText("{}", raw)
		}
	}
	l.fstrings--
}

// formatText reads one character, and more up to any of the stops.
func (l *lexer) formatText(stops string, raw bool) {
	start := l.pos
	var text strings.Builder
	for l.pos == start || !l.atEnd() && strings.IndexByte(stops, l.text[l.pos]) < 0 {
		l.stringChar(&text, raw, false)
	}
	l.emit(FormatText, start, text.String())
}

// field reads {value=!conversion:spec}.
func (l *lexer) field(raw bool) {
	l.bracketed(FieldOpen, FieldClose, "{", "}", func() {
		start := l.pos
		l.python(inField)
		if equals := l.pos; l.acceptAny("=") {
			l.skip(IsSpace)
			l.emit(Echo, equals, l.text[start:l.pos])
		}
		l.format('}', raw)
	})
}

// format reads the conversion and the spec, if any, that come before closer.
func (l *lexer) format(closer byte, raw bool) {
	if start := l.pos; l.acceptAny("!") {
		if !l.acceptAny("rsa") || nameLen(l.rest()) > 0 {
			l.fail(start, l.pos+nameLen(l.rest()), "a conversion is !r, !s or !a")
		}
		l.emit(Conversion, start, l.text[start:l.pos])
	}
	if l.at(":") {
		l.take(SpecColon, 1)
		l.spec(closer, raw)
	}
}

// spec reads a format spec. In a word it may hold balanced parentheses.
func (l *lexer) spec(closer byte, raw bool) {
	for depth := 0; !l.atEnd() && (depth > 0 || l.text[l.pos] != closer); {
		switch {
		case l.at("{"):
			l.field(raw)
			continue
		case closer == ')' && l.at("("):
			depth++
		case closer == ')' && l.at(")"):
			depth--
			l.take(FormatText, 1)
			continue
		}
		l.formatText("{}()", raw)
	}
}
