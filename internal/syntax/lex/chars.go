package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	typographicQuotes = "‘’‚‛“”„‟"
	typographicDashes = "‐‑‒–—―−"
)

// IsSpace includes the invisible characters that come with pasted text: the
// zero-width space and the byte order mark.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func isSpaceInLine(r rune) bool { return r != '\n' && IsSpace(r) }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isNameStart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Nl, unicode.Other_ID_Start)
}

func isNamePart(r rune) bool {
	return isNameStart(r) || isDigit(r) ||
		r >= utf8.RuneSelf && unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue)
}

func isBare(r rune) bool { return !IsSpace(r) && !strings.ContainsRune(`()|<>;&'"\`, r) }

func isTypographicDash(r rune) bool { return strings.ContainsRune(typographicDashes, r) }

func isTypographicQuote(r rune) bool { return strings.ContainsRune(typographicQuotes, r) }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// prefixLen measures the longest start of s whose characters all pass the test.
func prefixLen(s string, test func(rune) bool) int {
	return len(s) - len(strings.TrimLeftFunc(s, test))
}

// nameLen measures the identifier that s starts with.
func nameLen(s string) int {
	if !isNameStart(firstRune(s)) {
		return 0
	}
	return prefixLen(s, isNamePart)
}

// startsWord says whether s starts with a piece of a word.
func startsWord(s string) bool {
	if s == "" || strings.HasPrefix(s, "(|") {
		return false
	}
	return isBare(firstRune(s)) || strings.IndexByte(`('"\`, s[0]) >= 0
}
