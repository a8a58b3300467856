package value

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func (k textKind) defineCases(m *Members) {
	m.Methods(
		k.transform("lower", "In lower case.", Lower),
		k.transform("upper", "In upper case.", Upper),
		k.transform("title", "With each word's first letter in upper case, and the rest in lower.", title),
		k.transform("capitalize", "With the first character in upper case, and the rest in lower.", Capitalize),
		k.transform("swapcase", "With upper and lower case exchanged.", swapCase),
	)
	if !k.binary {
		m.Methods(k.transform("casefold", "In the form that compares without regard to case.", caseFold))
	}
}

// Lower is s.lower().
func Lower(s string) string {
	if changed, ok := shiftCase(s, 'A', unicode.ToLower); ok {
		return changed
	}
	return recase(s, func(_, _ rune) int { return unicode.LowerCase })
}

// Upper is s.upper().
func Upper(s string) string {
	if changed, ok := shiftCase(s, 'a', unicode.ToUpper); ok {
		return changed
	}
	return recase(s, func(_, _ rune) int { return unicode.UpperCase })
}

// shiftCase changes the case of the ASCII letters from first on, and maps the other characters. It
// declines a text with a stray byte, or with a character whose case is not a matter of one for one.
func shiftCase(s string, first byte, other func(rune) rune) (string, bool) {
	const letters, caseBit = 26, 'a' - 'A'
	same := 0
	for same < len(s) && s[same] < utf8.RuneSelf && s[same]-first >= letters {
		same++
	}
	if same == len(s) {
		return s, true
	}
	text := append(make([]byte, 0, 2*shortText), s[:same]...)
	for rest := s[same:]; rest != ""; {
		start, run := len(text), asciiRun(rest)
		text = append(text, rest[:run]...)
		for i, c := range text[start:] {
			text[start+i] = c ^ byte(BoolToInt(c-first < letters))*caseBit
		}
		char, size := utf8.DecodeRuneInString(rest[run:])
		if size == 1 || char == 'Σ' || mayExpand(char) {
			return "", false
		}
		if size > 0 {
			text = utf8.AppendRune(text, other(char))
		}
		rest = rest[run+size:]
	}
	return string(text), true
}

// Capitalize is s.capitalize().
func Capitalize(s string) string {
	return recase(s, func(previous, _ rune) int {
		if previous == noChar {
			return unicode.TitleCase
		}
		return unicode.LowerCase
	})
}

func title(s string) string {
	return recase(s, func(previous, _ rune) int {
		if isCased(previous) {
			return unicode.LowerCase
		}
		return unicode.TitleCase
	})
}

func swapCase(s string) string {
	return recase(s, func(_, char rune) int {
		switch {
		case isUpper(char):
			return unicode.LowerCase
		case isLower(char):
			return unicode.UpperCase
		}
		return sameCase
	})
}

func caseFold(s string) string {
	if IsASCII(s) {
		return Lower(s)
	}
	// Cherokee folds to upper case, which x/text gets wrong for letters already so.
	folded := cases.Fold().String(s)
	return recase(folded, func(_, char rune) int {
		if unicode.Is(unicode.Cherokee, char) {
			return unicode.UpperCase
		}
		return sameCase
	})
}

const (
	noChar   rune = -1
	sameCase      = unicode.MaxCase
)

// recase puts each character in the case that choose names.
func recase(s string, choose func(previous, char rune) int) string {
	text := make([]byte, 0, shortText)
	previous := noChar
	for offset, char := range Chars(s) {
		switch wanted := choose(previous, char); {
		case wanted == sameCase:
			text = AppendChar(text, char)
		case char == 'Σ' && wanted == unicode.LowerCase && endsWord(s[:offset], s[offset+len("Σ"):]):
			text = append(text, "ς"...)
		case mayExpand(char):
			text = append(text, fullCase(char, wanted)...)
		case wanted == unicode.LowerCase:
			text = AppendChar(text, unicode.ToLower(char))
		case wanted == unicode.UpperCase:
			text = AppendChar(text, unicode.ToUpper(char))
		default:
			text = AppendChar(text, unicode.ToTitle(char))
		}
		previous = char
	}
	return string(text)
}

// mayExpand covers the characters that become several in some case.
func mayExpand(char rune) bool {
	switch char {
	case 'ß', 'İ', 'ŉ', 'ǰ', '\u0390', '\u03b0', 'և':
		return true
	}
	return 0x1e96 <= char && char <= 0x1e9a || 0x1f50 <= char && char <= 0x1ffc || 0xfb00 <= char && char <= 0xfb17
}

func fullCase(char rune, wanted int) string {
	caser := cases.Lower
	switch wanted {
	case unicode.UpperCase:
		caser = cases.Upper
	case unicode.TitleCase:
		caser = cases.Title
	}
	return caser(language.Und).String(string(char))
}

// endsWord says whether a sigma between these texts takes its final form.
func endsWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, isCaseIgnorable))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, isCaseIgnorable))
	return isCased(last) && !isCased(next)
}

func isCaseIgnorable(char rune) bool {
	const insideWords = "'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a"
	return unicode.In(char, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) ||
		strings.ContainsRune(insideWords, char)
}

func isLower(char rune) bool {
	return unicode.IsLower(char) || char >= utf8.RuneSelf && unicode.Is(unicode.Other_Lowercase, char)
}

func isUpper(char rune) bool {
	return unicode.IsUpper(char) || char >= utf8.RuneSelf && unicode.Is(unicode.Other_Uppercase, char)
}

func isCased(char rune) bool {
	if char < utf8.RuneSelf {
		return 'a' <= char|0x20 && char|0x20 <= 'z'
	}
	return isLower(char) || isUpper(char) || unicode.IsTitle(char)
}
