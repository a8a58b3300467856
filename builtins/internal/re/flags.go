package re

import (
	"fmt"
	"strings"

	"marceau/internal/value"
)

// flags are Python's, bit for bit.
type flags int

const (
	ignoreCase flags = 2 << iota
	locale
	multiline
	dotAll
	unicodeClasses
	verbose
	_ // DEBUG
	asciiClasses

	classFlags = locale | unicodeClasses | asciiClasses
)

var flagNames = [...]struct {
	flag   flags
	letter rune
	name   string
}{
	{ignoreCase, 'i', "IGNORECASE"},
	{locale, 'L', "LOCALE"},
	{multiline, 'm', "MULTILINE"},
	{dotAll, 's', "DOTALL"},
	{unicodeClasses, 'u', "UNICODE"},
	{verbose, 'x', "VERBOSE"},
	{asciiClasses, 'a', "ASCII"},
}

func flagOf(letter rune) flags {
	for _, known := range flagNames {
		if known.letter == letter {
			return known.flag
		}
	}
	return 0
}

func (f flags) String() string {
	var names []string
	for _, known := range flagNames {
		if f&known.flag != 0 {
			names = append(names, "re."+known.name)
			f &^= known.flag
		}
	}
	if f != 0 {
		names = append(names, fmt.Sprintf("%#x", int(f)))
	}
	return strings.Join(names, "|")
}

// settled checks the flags of a whole pattern, and adds the one that a str implies.
func (f flags) settled(isBytes bool) flags {
	switch {
	case isBytes && f&unicodeClasses != 0:
		panic(value.ValueError.New("cannot use UNICODE flag with a bytes pattern"))
	case !isBytes && f&locale != 0:
		panic(value.ValueError.New("cannot use LOCALE flag with a str pattern"))
	case f&asciiClasses != 0 && f&classFlags != asciiClasses:
		panic(value.ValueError.New("ASCII is incompatible with the UNICODE and LOCALE flags"))
	case !isBytes && f&asciiClasses == 0:
		return f | unicodeClasses
	}
	return f
}
