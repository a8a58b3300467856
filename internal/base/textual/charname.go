package textual

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/runenames"
)

// CharName is a character's name in Unicode, or "" if it has none.
func CharName(char rune) string {
	name := runenames.Name(char)
	switch {
	case strings.HasPrefix(name, "<CJK Ideograph"):
		return fmt.Sprintf("CJK UNIFIED IDEOGRAPH-%X", char)
	case name == "<Hangul Syllable>":
		return "HANGUL SYLLABLE " + hangulSounds(int(char-'가'))
	case strings.HasPrefix(name, "<"):
		return ""
	}
	return name
}

// CharNamed finds a character by its name, in either case.
func CharNamed(name string) (char rune, ok bool) {
	char, ok = byName()[strings.ToUpper(name)]
	return char, ok
}

var byName = sync.OnceValue(func() map[string]rune {
	chars := map[string]rune{}
	for char := range unicode.MaxRune {
		if name := CharName(char); name != "" {
			chars[name] = char
		}
	}
	return chars
})

// hangulSounds spells the n-th syllable. They are numbered by first consonant,
// vowel and last consonant.
func hangulSounds(n int) string {
	firsts := [...]string{"G", "GG", "N", "D", "DD", "R", "M", "B", "BB", "S", "SS", "", "J", "JJ", "C", "K", "T", "P",
		"H"}
	vowels := [...]string{"A", "AE", "YA", "YAE", "EO", "E", "YEO", "YE", "O", "WA", "WAE", "OE", "YO", "U", "WEO",
		"WE", "WI", "YU", "EU", "YI", "I"}
	lasts := [...]string{
		"", "G", "GG", "GS", "N", "NJ", "NH", "D", "L", "LG", "LM", "LB", "LS", "LT",
		"LP", "LH", "M", "B", "BS", "S", "SS", "NG", "J", "C", "K", "T", "P", "H",
	}
	return firsts[n/len(lasts)/len(vowels)] + vowels[n/len(lasts)%len(vowels)] + lasts[n%len(lasts)]
}
