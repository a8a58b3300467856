package lex

import "strings"

// toStderr reads >&2 or 1>&2, if one is next, as an arrow to the file /dev/stderr.
func (l *lexer) toStderr() bool {
	after, ok := strings.CutPrefix(strings.TrimPrefix(l.rest(), "1"), ">&2")
	if !ok || startsWord(after) {
		return false
	}
	l.take(OutArrow, len(l.rest())-len(after)-1)
	l.pos++
	l.emit(SingleQuoted, l.pos-1, "/dev/stderr")
	return true
}

// stdinArrow reads a < that cannot be the one of "FILE < COMMAND", since more than a name is before it.
func (l *lexer) stdinArrow() bool {
	if !l.at("<") || l.at("<<") || l.at("<(") || l.at("<$") && !startsWord(l.rest()[2:]) {
		return false
	}
	word := l.lastWord()
	if word <= 0 {
		return false
	}
	before := l.tokens[word-1].Kind
	isMarked := before == Caret || before.IsPiece() && before.Nesting() == 0 || before.Nesting() < 0
	if l.tokens[word].Head && !isMarked || before == Equals {
		return false
	}
	l.take(StdinArrow, 1)
	return true
}

// lastWord gives the index of the token that starts the latest word, or of the latest mark.
func (l *lexer) lastWord() int {
	depth := 0
	for i := len(l.tokens) - 1; i >= 0; i-- {
		depth += l.tokens[i].Kind.Nesting()
		if depth >= 0 && !l.tokens[i].Joined && l.tokens[i].Kind != Comment {
			return i
		}
	}
	return -1
}
