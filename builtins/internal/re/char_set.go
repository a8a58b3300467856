package re

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"marceau/internal/value"
)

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

// charSet is a character class.
type charSet struct {
	ranges []charRange
	// categories has the letters of the Unicode \d, \D, \w and \W, which are too many ranges to list.
	categories string
	negated    bool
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
	case !strings.ContainsRune(s.categories, letter):
		s.categories += string(letter)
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

// settle puts the ranges in order, and joins those that touch.
func (s *charSet) settle() {
	slices.SortFunc(s.ranges, func(a, b charRange) int { return cmp.Compare(a.low, b.low) })
	joined := s.ranges[:0]
	for _, r := range s.ranges {
		if last := len(joined) - 1; last >= 0 && r.low <= joined[last].high+1 {
			joined[last].high = max(joined[last].high, r.high)
		} else {
			joined = append(joined, r)
		}
	}
	s.ranges = joined
}

// isWordByte says whether a byte is an ASCII letter, a digit or an underscore.
func isWordByte(b byte) bool { return wordBytes.has(b) }

var wordBytes = lead{bytes: [4]uint64{0x03ff << 48, 0x07fffffe_87fffffe}}

func isWordChar(c rune) bool { return c == '_' || (value.Letters | value.Numbers).Has(c) }

func (s *charSet) contains(c rune) bool {
	for _, letter := range s.categories {
		test := isWordChar
		if letter == 'd' || letter == 'D' {
			test = unicode.IsDigit
		}
		if test(c) == (letter >= 'a') {
			return !s.negated
		}
	}
	i := sort.Search(len(s.ranges), func(i int) bool { return s.ranges[i].high >= c })
	return (i < len(s.ranges) && s.ranges[i].low <= c) != s.negated
}

// only gives the character of a set that has just one.
func (s *charSet) only() (c rune, ok bool) {
	if s.negated || s.categories != "" || len(s.ranges) != 1 {
		return 0, false
	}
	return s.ranges[0].low, s.ranges[0].low == s.ranges[0].high
}

// membership is what one byte of a subject says about the character that it starts.
type membership uint8

const (
	outside membership = iota
	inside
	// allInside starts a character that is inside, but may have more bytes.
	allInside
	// undecided starts a character that must be decoded.
	undecided
)

// beyondASCII gives the membership of the bytes of a str that are not ASCII.
func (s *charSet) beyondASCII() membership {
	listed, unlisted := allInside, outside
	if s.negated {
		listed, unlisted = unlisted, listed
	}
	last := charRange{}
	if len(s.ranges) > 0 {
		last = s.ranges[len(s.ranges)-1]
	}
	switch {
	case last.low <= utf8.RuneSelf && last.high == unicode.MaxRune:
		return listed
	case last.high < utf8.RuneSelf && s.categories == "":
		return unlisted
	}
	return undecided
}
