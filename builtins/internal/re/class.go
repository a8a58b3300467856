package re

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"marceau/internal/base/textual"
	"marceau/internal/value"
)

const unicodeWord = `\p{L}\p{N}_`

// charRange includes both its ends.
type charRange struct{ low, high rune }

// The ranges of the categories, in order.
var (
	asciiDigits   = []charRange{{'0', '9'}}
	asciiWord     = []charRange{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	asciiSpaces   = []charRange{{'\t', '\r'}, {' ', ' '}}
	unicodeSpaces = []charRange{
		{'\t', '\r'}, {0x1c, ' '}, {0x85, 0x85}, {0xa0, 0xa0}, {0x1680, 0x1680}, {0x2000, 0x200a},
		{0x2028, 0x2029}, {0x202f, 0x202f}, {0x205f, 0x205f}, {0x3000, 0x3000},
	}
)

// charSet is a character class being built.
type charSet struct {
	ranges     []charRange
	properties string
	// nonWord is the Unicode \W, which no list of properties can say.
	nonWord bool
}

// addCategory adds \d, \s, \w or the opposite of one, if the letter is such.
func (s *charSet) addCategory(letter rune, asciiOnly bool) bool {
	if !strings.ContainsRune("dDsSwW", letter) {
		return false
	}
	switch kind := unicode.ToLower(letter); {
	case asciiOnly:
		s.addRanges(map[rune][]charRange{'d': asciiDigits, 's': asciiSpaces, 'w': asciiWord}[kind], kind != letter)
	case kind == 's':
		s.addRanges(unicodeSpaces, kind != letter)
	case letter == 'W':
		s.nonWord = true
	default:
		s.properties += map[rune]string{'d': `\p{Nd}`, 'D': `\P{Nd}`, 'w': unicodeWord}[letter]
	}
	return true
}

func (s *charSet) addRanges(ranges []charRange, opposite bool) {
	if !opposite {
		s.ranges = append(s.ranges, ranges...)
		return
	}
	var next rune
	for _, r := range ranges {
		s.ranges = append(s.ranges, charRange{next, r.low - 1})
		next = r.high + 1
	}
	s.ranges = append(s.ranges, charRange{next, unicode.MaxRune})
}

// add adds a range, in every case if the flags say so.
func (tr *translator) add(s *charSet, r charRange) {
	s.ranges = append(s.ranges, r)
	if !tr.has(ignoreCase) {
		return
	}
	limit := rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	if tr.asciiOnly() {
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

func quoteChar(c rune) string { return fmt.Sprintf(`\x{%x}`, c) }

func (s *charSet) text(negated bool) string {
	var list strings.Builder
	for _, r := range s.ranges {
		list.WriteString(quoteChar(r.low) + "-" + quoteChar(r.high))
	}
	list.WriteString(s.properties)
	switch members := list.String(); {
	case s.nonWord && members == "":
		return (&charSet{properties: unicodeWord}).text(!negated)
	case s.nonWord && negated:
		return "[" + unicodeWord + "-[" + members + "]]"
	case s.nonWord:
		return `[\x{0}-\x{10ffff}-` + s.text(true) + "]"
	case negated:
		return "[^" + members + "]"
	default:
		return "[" + members + "]"
	}
}

func (tr *translator) literal(c rune) piece {
	var set charSet
	tr.add(&set, charRange{c, c})
	if len(set.ranges) > 1 {
		return oneChar(set.text(false))
	}
	return oneChar(quoteChar(c))
}

// class translates what starts with the "[" that was just read.
func (tr *translator) class() piece {
	start := tr.at - 1
	negated := tr.skip('^')
	var set charSet
	for first := true; first || !tr.skip(']'); first = false {
		rangeStart := tr.at
		low, isChar := tr.classMember(&set, start)
		high := low
		if tr.peek() == '-' && tr.at+1 < len(tr.chars) && tr.chars[tr.at+1] != ']' {
			tr.at++
			var endsInChar bool
			high, endsInChar = tr.classMember(&set, start)
			if !isChar || !endsInChar || high < low {
				panic(tr.errorAt(rangeStart, "bad character range %s", tr.since(rangeStart)))
			}
		}
		if isChar {
			tr.add(&set, charRange{low, high})
		}
	}
	return oneChar(set.text(negated))
}

// classMember gives the next character, or else adds a category to the set.
func (tr *translator) classMember(set *charSet, start int) (char rune, isChar bool) {
	char = tr.next()
	if char == end {
		panic(tr.errorAt(start, "unterminated character set"))
	} else if char != '\\' {
		return char, true
	}
	letter := tr.afterBackslash()
	if set.addCategory(letter, tr.asciiOnly()) {
		return 0, false
	}
	return tr.escapedChar(letter), true
}

// escapedChar reads the rest of an escape that stands for one character.
func (tr *translator) escapedChar(letter rune) rune {
	start := tr.at - 2
	if char, ok := control(letter); ok {
		return char
	}
	switch {
	case letter == 'x':
		return tr.hexChar(2, start)
	case letter == 'u' && !tr.isBytes:
		return tr.hexChar(4, start)
	case letter == 'U' && !tr.isBytes:
		return tr.hexChar(8, start)
	case letter == 'N' && !tr.isBytes && tr.skip('{'):
		return tr.namedChar(tr.name('}'), start)
	case strings.ContainsRune(octalDigits, letter):
		return tr.octal()
	case isASCIILetter(letter) || isDigit(letter):
		panic(tr.errorAt(start, "bad escape %s", tr.since(start)))
	}
	return letter
}

func (tr *translator) hexChar(count, start int) rune {
	digits := tr.run(hexDigits, count)
	if len(digits) < count {
		panic(tr.errorAt(start, "incomplete escape %s", tr.since(start)))
	}
	code, _ := strconv.ParseInt(digits, 16, 64)
	if code > unicode.MaxRune {
		panic(tr.errorAt(start, "bad escape %s", tr.since(start)))
	}
	return rune(code)
}

func (tr *translator) namedChar(name string, start int) rune {
	if c, ok := textual.CharNamed(name); ok {
		return c
	}
	panic(tr.errorAt(start, "undefined character name %s", value.Repr(name)))
}
