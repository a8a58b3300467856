package re

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"marceau/internal/base/textual"
	"marceau/internal/value"
)

// add adds a range, in every case if the flags say so.
func (p *parser) add(s *charSet, r charRange) {
	s.ranges = append(s.ranges, r)
	if !p.has(ignoreCase) {
		return
	}
	limit := rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	if p.asciiOnly() {
		limit = unicode.MaxASCII
	}
	for c := r.low; c <= min(r.high, limit); c++ {
		for other := nextCase(c); other != c; other = nextCase(other) {
			if other <= limit && (other < r.low || other > r.high) {
				s.ranges = append(s.ranges, charRange{other, other})
			}
		}
	}
}

// nextCase is unicode.SimpleFold, except that Python counts the Turkish i's as i.
func nextCase(c rune) rune {
	family := []rune{'I', 'i', 'İ', 'ı'}
	if i := slices.Index(family, c); i >= 0 {
		return family[(i+1)%len(family)]
	}
	return unicode.SimpleFold(c)
}

func (p *parser) literal(c rune) *node {
	set := &charSet{}
	p.add(set, charRange{c, c})
	return charNode(set)
}

// class reads what starts with the "[" that was just read.
func (p *parser) class() *node {
	start := p.at - 1
	set := charSet{negated: p.skip('^')}
	for first := true; first || !p.skip(']'); first = false {
		rangeStart := p.at
		low, isChar := p.classMember(&set, start)
		high := low
		if p.peek() == '-' && p.at+1 < len(p.chars) && p.chars[p.at+1] != ']' {
			p.at++
			var endsInChar bool
			high, endsInChar = p.classMember(&set, start)
			if !isChar || !endsInChar || high < low {
				panic(p.errorAt(rangeStart, "bad character range %s", p.since(rangeStart)))
			}
		}
		if isChar {
			p.add(&set, charRange{low, high})
		}
	}
	return charNode(&set)
}

// classMember gives the next character, or else adds a category to the set.
func (p *parser) classMember(set *charSet, start int) (char rune, isChar bool) {
	char = p.next()
	if char == end {
		panic(p.errorAt(start, "unterminated character set"))
	} else if char != '\\' {
		return char, true
	}
	letter := p.afterBackslash()
	if set.addCategory(letter, p.asciiOnly()) {
		return 0, false
	}
	return p.escapedChar(letter), true
}

// escapedChar reads the rest of an escape that stands for one character.
func (p *parser) escapedChar(letter rune) rune {
	start := p.at - 2
	if char, ok := control(letter); ok {
		return char
	}
	switch {
	case letter == 'x':
		return p.hexChar(2, start)
	case letter == 'u' && !p.isBytes:
		return p.hexChar(4, start)
	case letter == 'U' && !p.isBytes:
		return p.hexChar(8, start)
	case letter == 'N' && !p.isBytes && p.skip('{'):
		return p.namedChar(p.name('}'), start)
	case strings.ContainsRune(octalDigits, letter):
		return p.octal()
	case isASCIILetter(letter) || isDigit(letter):
		panic(p.errorAt(start, "bad escape %s", p.since(start)))
	}
	return letter
}

func (p *parser) hexChar(count, start int) rune {
	digits := p.run(hexDigits, count)
	if len(digits) < count {
		panic(p.errorAt(start, "incomplete escape %s", p.since(start)))
	}
	code, _ := strconv.ParseInt(digits, 16, 64)
	if code > unicode.MaxRune {
		panic(p.errorAt(start, "bad escape %s", p.since(start)))
	}
	return rune(code)
}

func (p *parser) namedChar(name string, start int) rune {
	if c, ok := textual.CharNamed(name); ok {
		return c
	}
	panic(p.errorAt(start, "undefined character name %s", value.Repr(name)))
}
