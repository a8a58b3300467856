package value

import (
	"strings"
	"unicode/utf8"
)

// textKind lets one definition of a method serve str and the bytes-like types.
// A bytes-like text has a character for each byte, and only its ASCII
// characters are letters, digits or space.
type textKind struct {
	binary bool
	// wrap makes a value of this kind.
	wrap func(string) any
}

var (
	strKind   = textKind{wrap: BoxChar}
	bytesKind = textKind{binary: true, wrap: func(s string) any { return Bytes(s) }}
)

func init() {
	StrType.Define(strKind.define)
	BytesType.Define(bytesKind.define)
}

func (k textKind) define(m *Members) {
	k.defineSearches(m)
	k.defineSplits(m)
	k.defineEdits(m)
	k.definePadding(m)
	k.defineCases(m)
	k.defineTests(m)
}

// text gives the content of self, or of an argument that must be of its kind.
func (k textKind) text(v any) string {
	if k.binary {
		return ToBytes(v)
	}
	return ToStr(v, "the argument")
}

func (k textKind) length(s string) int {
	if k.binary {
		return len(s)
	}
	return StrLen(s)
}

// offset is StrOffset for this kind.
func (k textKind) offset(s string, position int) int {
	if k.binary {
		return min(position, len(s))
	}
	return StrOffset(s, position)
}

// position is StrPosition for this kind.
func (k textKind) position(s string, offset int) int {
	if k.binary {
		return offset
	}
	return StrPosition(s, offset)
}

func (k textKind) list(parts []string) *List {
	list := NewList(len(parts))
	k.wrapAll(list.Items, parts)
	return list
}

func (k textKind) wrapAll(items []any, parts []string) {
	if !k.binary {
		boxStrings(items, parts)
		return
	}
	for i, part := range parts {
		items[i] = k.wrap(part)
	}
}

// transform declares a method that makes a new text from the old one alone.
func (k textKind) transform(name, help string, change func(string) string) *Builtin {
	return Pure(name+"(self, /)", help, func(_ *Thread, args []any) any {
		s := k.text(args[0])
		if !k.binary {
			return reuse(args[0], s, change(s))
		}
		return k.wrap(changeASCIIRuns(s, change))
	})
}

// reuse spares a str that came out unchanged from being boxed again.
func reuse(boxed any, old, result string) any {
	if result == old {
		return boxed
	}
	return result
}

// changeASCIIRuns applies a change that keeps the length of ASCII text, and
// leaves the other bytes as they are.
func changeASCIIRuns(s string, change func(string) string) string {
	changed := []byte(change(maskNonASCII(s)))
	for i := range changed {
		if s[i] >= utf8.RuneSelf {
			changed[i] = s[i]
		}
	}
	return string(changed)
}

// maskNonASCII hides, behind a character that is no letter, digit or space,
// the bytes that a str would take for one and bytes must not.
func maskNonASCII(s string) string {
	if IsASCII(s) {
		return s
	}
	masked := []byte(s)
	for i, c := range masked {
		if c >= utf8.RuneSelf {
			masked[i] = '?'
		}
	}
	return string(masked)
}

func isByteSpace(char rune) bool { return strings.ContainsRune(byteSpaces, char) }

// isSpace gives the test for white space.
func (k textKind) isSpace() func(rune) bool {
	if k.binary {
		return isByteSpace
	}
	return IsSpace
}
