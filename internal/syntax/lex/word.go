package lex

import (
	"strings"
	"unicode/utf8"
)

// word reads pieces for as long as they touch.
func (l *lexer) word() {
	l.refusePastedWord()
	for joined := false; startsWord(l.rest()); joined = true {
		l.piece(joined)
	}
}

// refusePastedWord catches a flag or a quotation that a word processor has
// restyled. Elsewhere in a word such characters are text, as in a file's name.
func (l *lexer) refusePastedWord() {
	const advice = ", or quote it to keep it"
	bare := l.rest()[:prefixLen(l.rest(), isBare)]
	dashes := prefixLen(bare, isTypographicDash)
	if isTypographicQuote(firstRune(bare)) || dashes > 0 && dashes < len(bare) {
		l.refuseTypography(advice)
	}
	if name, value, _ := strings.Cut(bare, "="); isTypographicQuote(firstRune(value)) {
		l.pos += len(name) + 1
		l.refuseTypography(advice)
	}
}

func (l *lexer) piece(joined bool) {
	first := len(l.tokens)
	// Deferred, so that a piece left open is marked too.
	defer func() {
		if first < len(l.tokens) {
			l.tokens[first].Joined = joined
		}
	}()
	switch start := l.pos; l.text[start] {
	case '(':
		l.embedded(joined)
	case '\'':
		l.singleQuoted()
	case '"':
		l.doubleQuoted()
	case '\\':
		_, size := utf8.DecodeRuneInString(l.text[start+1:])
		l.pos += 1 + size
		l.emit(Escaped, start, l.text[start+1:l.pos])
	default:
		l.take(Bare, prefixLen(l.rest(), isBare))
	}
}

func (l *lexer) singleQuoted() {
	start := l.pos
	text, after, closed := strings.Cut(l.text[start+1:], "'")
	l.pos = len(l.text) - len(after)
	l.emit(SingleQuoted, start, text)
	if !closed {
		l.failOpenQuote(start, "'", true)
	}
}

func (l *lexer) doubleQuoted() {
	open, start := l.pos, l.pos
	var text strings.Builder
	emit := func(kind Kind) {
		l.emit(kind, start, text.String())
		l.tokens[len(l.tokens)-1].Joined = true
		start = l.pos
		text.Reset()
	}
	for l.pos++; !l.atEnd(); {
		switch {
		case l.at(`"`):
			l.pos++
			emit(DoubleQuoted)
			return
		case l.at(`\$`), l.at("\\`"):
			emit(DoubleQuoted)
			text.WriteString(l.rest()[:2])
			l.pos += 2
			emit(ShellEscaped)
			continue
		case l.at(`\\`), l.at(`\"`):
			l.pos++
		}
		text.WriteByte(l.text[l.pos])
		l.pos++
	}
	emit(DoubleQuoted)
	l.failOpenQuote(open, `"`, true)
}

// embedded reads an expression in parentheses, with the conversion and format
// that it may have as part of a longer word.
func (l *lexer) embedded(joined bool) {
	setting := firstInWord
	if joined {
		setting = laterInWord
	}
	l.bracketed(ExprOpen, ExprClose, "(", ")", func() {
		l.python(setting)
		l.format(')', true)
	})
}

// formatEndsInWord decides, at the colon of "(n:03d).txt" or "(n: n + 1)",
// which of the two it is. Only a simple format is recognised: with a quote, a
// parenthesis or a comment in it, it takes Python to find where it ends.
func formatEndsInWord(s string) bool {
	end := strings.IndexAny(s, "()'\"\n")
	return end >= 0 && s[end] == ')' && startsWord(s[end+1:]) && !strings.Contains(s[:end], " #")
}
