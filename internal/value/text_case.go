package value

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Casing is a way to change the case of a text.
type Casing uint8

// The casings. The first few are simple: they treat every character alike.
const (
	unchanged Casing = iota
	Lowered
	Raised
	titled
	Folded
	Capitalized
	EachWordCapitalized
	Swapped

	simpleCasings = Capitalized
)

func (k textKind) defineCases(m *Members) {
	m.Methods(
		k.transform("lower", "In lower case.", Lowered.Of),
		k.transform("upper", "In upper case.", Raised.Of),
		k.transform("title", "With each word's first letter in upper case, and the rest in lower.",
			EachWordCapitalized.Of),
		k.transform("capitalize", "With the first character in upper case, and the rest in lower.", Capitalized.Of),
		k.transform("swapcase", "With upper and lower case exchanged.", Swapped.Of),
	)
	if !k.binary {
		m.Methods(k.transform("casefold", "In the form that compares without regard to case.", Folded.Of))
	}
}

// Of gives s in this case.
func (c Casing) Of(s string) string {
	text := c.Append(make([]byte, 0, 2*shortText), s)
	if string(text) == s {
		return s
	}
	return string(text)
}

// Append appends s in this case.
func (c Casing) Append(text []byte, s string) []byte {
	if IsASCII(s) {
		text = append(text, s...)
		c.changeASCII(text[len(text)-len(s):])
		return text
	}
	next, afterCased, afterOther := c.sequence()
	flipped, isSimple := c.firstFlipped(), c < simpleCasings
	for at := 0; at < len(s); {
		if isSimple && s[at] < utf8.RuneSelf {
			word := wordAt(s, at)
			run := min(bits.TrailingZeros64(word&highBits)/8, len(s)-at)
			text = binary.LittleEndian.AppendUint64(text, flipWord(word, flipped))[:len(text)+run]
			at += run
			continue
		}
		char, size := decodeNarrow(s[at], s[min(at+1, len(s)-1)])
		if size == 0 {
			char, size = DecodeChar(s[at:])
		}
		page := charPages[uint32(char)/charsPerPage].Load()
		if page == nil {
			page = fillPageOf(char)
		}
		classes := page.classes[char&(charsPerPage-1)]
		if c == Swapped {
			next = opposite(classes)
		}
		switch {
		case page.cases == nil:
			text = append(text, s[at:at+size]...)
		case char == 'Σ' && next == Lowered && endsWord(s[:at], s[at+size:]):
			text = append(text, "ς"...)
		default:
			changed := page.cases[char&(charsPerPage-1)][next]
			text = binary.LittleEndian.AppendUint64(text, uint64(changed))[:len(text)+int(changed>>56)]
		}
		next = afterOther
		if classes&cased != 0 {
			next = afterCased
		}
		at += size
	}
	return text
}

// sequence gives the simple casings of a text's first character, and of those after others.
func (c Casing) sequence() (first, afterCased, afterOther Casing) {
	switch c {
	case Capitalized:
		return titled, Lowered, Lowered
	case EachWordCapitalized:
		return titled, Lowered, titled
	default:
		return c, c, c
	}
}

func opposite(classes CharClass) Casing {
	switch {
	case classes&upperCase != 0:
		return Lowered
	case classes&lowerCase != 0:
		return Raised
	}
	return unchanged
}

const (
	asciiLetters = 26
	caseBit      = 'a' - 'A'
)

func (c Casing) changeASCII(text []byte) {
	switch c {
	case Capitalized:
		flipCase(text, 'A')
		flipCase(text[:min(len(text), 1)], 'a')
	case EachWordCapitalized:
		inWord := 0
		for i, b := range text {
			isLetter := BoolToInt((b|caseBit)-'a' < asciiLetters)
			text[i] = b&^byte(isLetter*caseBit) | byte(isLetter&inWord*caseBit)
			inWord = isLetter
		}
	case Swapped:
		for i, b := range text {
			text[i] = b ^ byte(BoolToInt((b|caseBit)-'a' < asciiLetters)*caseBit)
		}
	default:
		flipCase(text, c.firstFlipped())
	}
}

// firstFlipped is the first of the ASCII letters that a simple casing changes.
func (c Casing) firstFlipped() byte {
	if c == Raised {
		return 'a'
	}
	return 'A'
}

func flipWord(word uint64, first byte) uint64 {
	return word ^ bytesWithin(word, first, first+asciiLetters-1)>>2
}

// flipCase changes the case of the letters from first on, in ASCII text.
func flipCase(text []byte, first byte) {
	for ; len(text) >= 8; text = text[8:] {
		binary.LittleEndian.PutUint64(text, flipWord(binary.LittleEndian.Uint64(text), first))
	}
	for i, b := range text {
		text[i] = b ^ byte(BoolToInt(b-first < asciiLetters)*caseBit)
	}
}

// endsWord says whether a sigma between these texts takes its final form.
func endsWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, isCaseIgnorable))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, isCaseIgnorable))
	return cased.Has(last) && !cased.Has(next)
}

func isCaseIgnorable(char rune) bool {
	const insideWords = "'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a"
	return unicode.In(char, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) ||
		strings.ContainsRune(insideWords, char)
}
