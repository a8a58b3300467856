package value

import (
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

// charProperties is what Unicode says of a character.
type charProperties struct {
	classes CharClass
	// cases has its text in each of the simple Casings. It is nil if none changes it.
	cases *[Folded + 1]string
}

const charsPerPage = 128

type propertyPage [charsPerPage]charProperties

// propertyPages are filled when first wanted. They spare a search of Unicode's tables for every character.
var propertyPages [(unicode.MaxRune + 1) / charsPerPage]atomic.Pointer[propertyPage]

func propertiesOf(char rune) *charProperties {
	page := propertyPages[char/charsPerPage].Load()
	if page == nil {
		page = fillPropertyPage(char / charsPerPage)
	}
	return &page[char%charsPerPage]
}

// Has says whether a character is in any of the classes.
func (c CharClass) Has(char rune) bool { return propertiesOf(char).classes&c != 0 }

// HasAll says whether a text has characters, each in one of the classes.
func (c CharClass) HasAll(s string) bool {
	for _, char := range s {
		if !c.Has(char) {
			return false
		}
	}
	return s != ""
}

func fillPropertyPage(number rune) *propertyPage {
	page := new(propertyPage)
	for i := range page {
		char := number*charsPerPage + rune(i)
		page[i].classes = classesOf(char)
		if page[i].classes&cased != 0 {
			page[i].cases = casesOf(char)
		}
	}
	propertyPages[number].Store(page)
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

func casesOf(char rune) *[Folded + 1]string {
	text := string(char)
	forms := &[...]string{
		Lowered: string(unicode.ToLower(char)), Raised: string(unicode.ToUpper(char)),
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
