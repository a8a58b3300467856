package lex

import (
	"strings"
	"unicode/utf8"

	"marceau/internal/syntax"
)

// setting is what surrounds Python text, which decides whether a colon or an
// exclamation mark outside all brackets starts a format.
type setting int

const (
	plainPython setting = iota
	firstInWord         // It does if more of the word follows.
	laterInWord
	inField // of an f-string
)

// python reads tokens up to the end, a closing bracket or a format.
func (l *lexer) python(where setting) {
	lambdas := 0 // those that still await their colon
	for first := true; ; first = false {
		l.skipPythonSpace()
		if l.atEnd() || strings.IndexByte(")]}", l.text[l.pos]) >= 0 {
			return
		}
		switch {
		case lambdas > 0 && l.at(":"):
			lambdas--
			l.take(Operator, 1)
		case lambdas == 0 && !first && l.atFormat(where):
			return
		default:
			if l.at(":") && where == firstInWord {
				where = plainPython // The colon ends the parameters.
			}
			l.pythonToken()
			if last := l.tokens[len(l.tokens)-1]; last.Kind == Keyword && last.Text == "lambda" {
				lambdas++
			}
		}
	}
}

func (l *lexer) skipPythonSpace() {
	for l.skip(IsSpace); l.at("#") && l.fstrings == 0; l.skip(IsSpace) {
		l.comment()
	}
}

func (l *lexer) atFormat(where setting) bool {
	if where == inField && l.at("=") && !l.at("==") {
		return true
	}
	if where == plainPython || !l.at(":") && (!l.at("!") || l.at("!=")) {
		return false
	}
	return where != firstInWord || formatEndsInWord(l.rest())
}

func (l *lexer) pythonToken() {
	rest := l.rest()
	switch r := firstRune(rest); {
	case l.at("(|") && !l.onlyPython:
		l.block()
	case l.atCapture() && !l.onlyPython:
		l.capture()
	case r == '(':
		l.pythonBrackets("(", ")")
	case r == '[':
		l.pythonBrackets("[", "]")
	case r == '{':
		l.pythonBrackets("{", "}")
	case r == '\'', r == '"':
		l.pythonString(0)
	case isDigit(r), r == '.' && isDigit(firstRune(rest[1:])):
		l.number()
	case isNameStart(r):
		l.nameOrString()
	default:
		l.operator()
	}
}

func (l *lexer) pythonBrackets(opener, closer string) {
	l.bracketed(Operator, Operator, opener, closer, func() { l.python(plainPython) })
}

func (l *lexer) nameOrString() {
	size := nameLen(l.rest())
	name, next := l.rest()[:size], firstRune(l.rest()[size:])
	switch {
	case (next == '\'' || next == '"') && isStringPrefix(name):
		l.pythonString(size)
	case syntax.IsKeyword(name):
		l.take(Keyword, size)
	default:
		l.take(Name, size)
	}
}

var longOperators = [...]string{"...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", ":="}

func (l *lexer) operator() {
	for _, operator := range longOperators {
		if l.at(operator) {
			l.take(Operator, len(operator))
			return
		}
	}
	r, size := utf8.DecodeRuneInString(l.rest())
	if strings.ContainsRune("+-*/%@&|^~<>=,:.;", r) {
		l.take(Operator, 1)
		return
	}
	l.refuseTypography("")
	switch {
	case r == utf8.RuneError && size == 1:
		l.failHere("the byte 0x%02x is not UTF-8", l.text[l.pos])
	case r == '!':
		l.failHere(`invalid character '!' in an expression; Python writes "not"`)
	case r < utf8.RuneSelf:
		l.failHere("invalid character %q in an expression", r)
	}
	l.failHere("invalid character %q (%U) in an expression", r, r)
}
