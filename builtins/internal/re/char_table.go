package re

import (
	"strings"
	"unicode/utf8"

	"marceau/internal/value"
)

// charTable is a charSet made ready to try on the bytes of a subject.
type charTable struct {
	bytes [256]membership
	set   *charSet
	// soleStop is the only byte that is outside, as in [^,], or else -1.
	soleStop int
}

func newCharTable(set *charSet, isBytes bool) *charTable {
	table := &charTable{set: set, soleStop: -1}
	wide, stops := set.beyondASCII(), 0
	for b := range table.bytes {
		if b >= utf8.RuneSelf && !isBytes {
			table.bytes[b] = wide
		} else if set.contains(rune(b)) {
			table.bytes[b] = inside
		}
		if table.bytes[b] == outside || table.bytes[b] == undecided {
			table.soleStop = b
			stops++
		}
	}
	if stops != 1 {
		table.soleStop = -1
	}
	return table
}

// hasByteAt says whether an offset has a character that is inside, and is one byte. It costs no call, as step does.
func (c *charTable) hasByteAt(text string, at int) bool {
	return at < len(text) && c.bytes[text[at]] == inside
}

// step gives the offset after the character at an offset, or -1 unless that is inside.
func (c *charTable) step(text string, at int) int {
	if c.hasByteAt(text, at) {
		return at + 1
	}
	if at >= len(text) || c.bytes[text[at]] == outside {
		return -1
	}
	char, size := value.DecodeChar(text[at:])
	if c.bytes[text[at]] == undecided && !c.set.contains(char) {
		return -1
	}
	return at + size
}

// skip steps over as many characters as are inside, up to a number.
func (c *charTable) skip(text string, at, most int) int {
	if most == unbounded {
		return c.skipAll(text, at)
	}
	for ; most > 0; most-- {
		next := c.step(text, at)
		if next < 0 {
			break
		}
		at = next
	}
	return at
}

func (c *charTable) skipAll(text string, at int) int {
	if c.soleStop >= 0 {
		if length := strings.IndexByte(text[at:], byte(c.soleStop)); length >= 0 {
			return at + length
		}
		return len(text)
	}
	for {
		for c.hasByteAt(text, at) {
			at++
		}
		if at == len(text) || c.bytes[text[at]] == outside {
			return at
		}
		next := c.step(text, at)
		if next < 0 {
			return at
		}
		at = next
	}
}
