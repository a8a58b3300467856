package lex

import "strings"

// params reads "a, b:" if that is next. In a block there may be defaults and *rest too.
func (l *lexer) params(around enclosure) bool {
	if l.noParams[l.pos] {
		return false
	}
	before, found := *l, false
	if l.attempt(func() { found = l.paramList(around) }) == nil && found {
		return true
	}
	before.noParams = l.noParams
	*l = before
	if around == inBlock {
		if l.noParams == nil {
			l.noParams = map[int]bool{}
		}
		l.noParams[l.pos] = true
	}
	return false
}

func (l *lexer) paramList(around enclosure) bool {
	skipSpace := func() { l.skip(isSpaceInLine) }
	if around == inBlock {
		skipSpace = l.skipPythonSpace
	}
	for {
		if around == inBlock && l.at("*") {
			l.take(Star, 1)
		}
		size := nameLen(l.rest())
		if size == 0 {
			return false
		}
		l.take(Param, size)
		if around == inBlock && l.at("=") && !l.paramDefault() {
			return false
		}
		skipSpace()
		switch {
		case l.at(":"):
			l.take(Colon, 1)
			return true
		case l.at(","):
			l.take(Comma, 1)
			skipSpace()
		default:
			return false
		}
	}
}

// paramDefault reads = and a word. A comma ends it, but a colon only if a space follows, so
// that PATH=/bin:/sbin is still a setting for a program.
func (l *lexer) paramDefault() bool {
	l.take(Equals, 1)
	start := l.pos
	for joined := false; startsWord(l.rest()) && !endsDefault(l.rest()); joined = true {
		size := l.bareLen()
		switch {
		case size == 0 && !joined && l.followedByExpression(0):
			l.embedded(plainPython)
		case size == 0:
			l.piece(joined)
		default:
			l.take(Bare, defaultLen(l.rest(), size))
			l.markJoined(len(l.tokens)-1, joined)
		}
	}
	return l.pos > start && endsDefault(strings.TrimLeftFunc(l.rest(), IsSpace))
}

// defaultLen measures how much of the bare text that s starts with, of some size, is a default's.
func defaultLen(s string, size int) int {
	for i := range size {
		if endsDefault(s[i:]) {
			return i
		}
	}
	return size
}

func endsDefault(s string) bool {
	after, isColon := strings.CutPrefix(s, ":")
	return strings.HasPrefix(s, ",") || isColon && (after == "" || IsSpace(firstRune(after)))
}
