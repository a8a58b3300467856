// Package wildcard matches names against patterns with *, ? and [...], as
// Python's fnmatch does. Slashes, dots and backslashes are ordinary characters,
// and so is each byte that is not valid UTF-8.
package wildcard

import (
	"strings"

	"marceau/internal/value"
)

// Match says whether the whole of name fits pattern. Every pattern is valid: a
// bracket that is never closed stands for itself.
func Match(pattern, name string) bool {
	// Only the latest star ever has to take more, so time is at worst quadratic.
	var afterStar, starEnd string
	starred := false
	for {
		if rest, ok := strings.CutPrefix(pattern, "*"); ok {
			if rest == "" {
				return true
			}
			pattern = rest
			afterStar = rest
			starEnd = name
			starred = true
			continue
		}
		if name == "" {
			return pattern == ""
		}
		char, size := value.DecodeChar(name)
		if element, rest := cutElement(pattern); element != "" && admits(element, char) {
			pattern, name = rest, name[size:]
			continue
		}
		if !starred {
			return false
		}
		_, size = value.DecodeChar(starEnd)
		starEnd = starEnd[size:]
		pattern, name = afterStar, starEnd
	}
}

// cutElement takes a character or a whole set from the start of a pattern.
func cutElement(pattern string) (element, rest string) {
	_, size := value.DecodeChar(pattern)
	if inside, ok := strings.CutPrefix(pattern, "["); ok {
		// A closing bracket that comes first is a member.
		inside = strings.TrimPrefix(strings.TrimPrefix(inside, "!"), "]")
		if _, after, closed := strings.Cut(inside, "]"); closed {
			size = len(pattern) - len(after)
		}
	}
	return pattern[:size], pattern[size:]
}

func asSet(element string) (members string, negated, ok bool) {
	if len(element) == 1 || element[0] != '[' {
		return "", false, false
	}
	members, negated = strings.CutPrefix(element[1:len(element)-1], "!")
	return members, negated, true
}

// cutRange takes "a-z", or a single character, from the members of a set.
func cutRange(members string) (low, high rune, rest string) {
	low, size := value.DecodeChar(members)
	rest = members[size:]
	if len(rest) < 2 || rest[0] != '-' {
		return low, low, rest
	}
	high, size = value.DecodeChar(rest[1:])
	return low, high, rest[1+size:]
}

func admits(element string, char rune) bool {
	members, negated, isSet := asSet(element)
	if !isSet {
		literal, _ := value.DecodeChar(element)
		return literal == char || literal == '?'
	}
	for members != "" {
		var low, high rune
		low, high, members = cutRange(members)
		if low <= char && char <= high {
			return !negated
		}
	}
	return negated
}

// Escape gives the pattern that matches only text.
func Escape(text string) string {
	var pattern []byte
	for _, c := range []byte(text) {
		if c == '*' || c == '?' || c == '[' {
			pattern = append(pattern, '[', c, ']')
		} else {
			pattern = append(pattern, c)
		}
	}
	return string(pattern)
}

// Literal undoes Escape: it gives the one text that a pattern matches, if the
// pattern has no wildcards.
func Literal(pattern string) (text string, ok bool) {
	var letters []byte
	for pattern != "" {
		var element string
		element, pattern = cutElement(pattern)
		members, _, isSet := asSet(element)
		switch {
		case isSet && element == Escape(members):
			element = members
		case isSet || element == "*" || element == "?":
			return "", false
		}
		letters = append(letters, element...)
	}
	return string(letters), true
}
