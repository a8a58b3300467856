package value

import (
	"slices"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// CharClass is a set of the classes that a character may be in.
type CharClass uint8

// The classes.
const (
	Letters CharClass = 1 << iota
	Numbers
	Digits
	lowerCase
	upperCase
	titleCase

	cased = lowerCase | upperCase | titleCase
)

const charsPerPage = 128

// charPage is what Unicode says of some neighbouring characters.
type charPage struct {
	classes [charsPerPage]CharClass
	// cases has each character in each simple Casing. It is nil if none is cased.
	cases *[charsPerPage][simpleCasings]shortString
}

// shortString is a Word of up to seven bytes, and their count in the eighth.
type shortString uint64

func shortStringOf(s string) shortString { return shortString(shortWord(s) | uint64(len(s))<<56) }

// charPages are filled when first wanted. They spare a search of Unicode's tables for every character.
var charPages [(unicode.MaxRune + 1) / charsPerPage]atomic.Pointer[charPage]

func pageOf(char rune) *charPage {
	if page := charPages[uint32(char)/charsPerPage].Load(); page != nil {
		return page
	}
	return fillPageOf(char)
}

// Has says whether a character is in any of the classes.
func (c CharClass) Has(char rune) bool { return pageOf(char).classes[char&(charsPerPage-1)]&c != 0 }

// HasAll says whether a text has characters, each in one of the classes.
func (c CharClass) HasAll(s string) bool {
	ascii := pageOf(0)
	for _, char := range s {
		if char < charsPerPage && ascii.classes[char]&c == 0 || char >= charsPerPage && !c.Has(char) {
			return false
		}
	}
	return s != ""
}

func fillPageOf(member rune) *charPage {
	page, first := new(charPage), member&^(charsPerPage-1)
	for i := range page.classes {
		page.classes[i] = classesOf(first + rune(i))
	}
	if slices.ContainsFunc(page.classes[:], func(classes CharClass) bool { return classes&cased != 0 }) {
		page.cases = new([charsPerPage][simpleCasings]shortString)
		for i := range page.cases {
			for casing, text := range casesOf(first + rune(i)) {
				page.cases[i][casing] = shortStringOf(text)
			}
		}
	}
	charPages[member/charsPerPage].Store(page)
	return page
}

func classesOf(char rune) (classes CharClass) {
	include := func(class CharClass, holds bool) { classes |= class * CharClass(BoolToInt(holds)) }
	_, isDigit := DigitValue(char)
	include(Letters, unicode.IsLetter(char))
	include(Numbers, unicode.IsNumber(char))
	include(Digits, isDigit)
	include(lowerCase, unicode.IsLower(char) || unicode.Is(unicode.Other_Lowercase, char))
	include(upperCase, unicode.IsUpper(char) || unicode.Is(unicode.Other_Uppercase, char))
	include(titleCase, unicode.IsTitle(char))
	return classes
}

func casesOf(char rune) [simpleCasings]string {
	text := string(char)
	forms := [...]string{
		unchanged: text,
		Lowered:   string(unicode.ToLower(char)), Raised: string(unicode.ToUpper(char)),
		titled: string(unicode.ToTitle(char)), Folded: string(unicode.ToLower(char)),
	}
	if mayExpand(char) {
		forms[Lowered] = cases.Lower(language.Und).String(text)
		forms[Raised] = cases.Upper(language.Und).String(text)
		forms[titled] = cases.Title(language.Und).String(text)
	}
	// Cherokee folds to upper case, which x/text gets wrong for letters already so.
	if unicode.Is(unicode.Cherokee, char) {
		forms[Folded] = forms[Raised]
	} else if char >= utf8.RuneSelf {
		forms[Folded] = cases.Fold().String(text)
	}
	return forms
}

// mayExpand covers the characters that become several in some case.
func mayExpand(char rune) bool {
	switch char {
	case 'ß', 'İ', 'ŉ', 'ǰ', '\u0390', '\u03b0', 'և':
		return true
	}
	return 0x1e96 <= char && char <= 0x1e9a || 0x1f50 <= char && char <= 0x1ffc || 0xfb00 <= char && char <= 0xfb17
}
