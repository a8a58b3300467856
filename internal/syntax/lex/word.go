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

func (l *lexer) markJoined(index int, joined bool) {
	if index < len(l.tokens) {
		l.tokens[index].Joined = joined
	}
}

func (l *lexer) piece(joined bool) {
	// Deferred, so that a piece left open is marked too.
	defer l.markJoined(len(l.tokens), joined)
	if l.atCapture() {
		l.captureInWord()
		return
	}
	switch start := l.pos; l.text[start] {
	case '(':
		if joined {
			l.embedded(laterInWord)
		} else {
			l.embedded(firstInWord)
		}
	case '\'':
		l.singleQuoted()
	case '"':
		l.doubleQuoted()
	case '\\':
		_, size := utf8.DecodeRuneInString(l.text[start+1:])
		l.pos += 1 + size
		l.emit(Escaped, start, l.text[start+1:l.pos])
	default:
		l.take(Bare, l.bareLen())
	}
}

// bareLen measures the unquoted text that is next, up to any $(.
func (l *lexer) bareLen() int {
	size := prefixLen(l.rest(), isBare)
	if size > 0 && l.rest()[size-1] == '$' && l.followedByExpression(size) {
		return size - 1
	}
	return size
}

func (l *lexer) atCapture() bool { return l.at("$") && l.followedByExpression(1) }

func (l *lexer) capture() {
	l.bracketed(CaptureOpen, CaptureClose, "$(", ")", func() { l.commands(inCapture) })
}

// captureInWord reads $(...). If only Python can stand in the brackets, it is a dollar
// sign and an expression. The parser looks at those that can be read both ways.
func (l *lexer) captureInWord() {
	python := *l
	python.tokens, python.onlyPython = nil, true
	count := len(l.tokens)
	err := l.attempt(l.capture)
	if err == nil {
		return
	}
	python.take(Bare, 1)
	if python.attempt(func() { python.piece(true) }) != nil {
		panic(err)
	}
	python.tokens, python.onlyPython = append(l.tokens[:count], python.tokens...), false
	*l = python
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
func (l *lexer) embedded(where setting) {
	l.bracketed(ExprOpen, ExprClose, "(", ")", func() {
		l.python(where)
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
