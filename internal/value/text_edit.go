package value

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// Strip is s.strip().
func Strip(s string) string { return StripRight(StripLeft(s)) }

// StripLeft is s.lstrip().
func StripLeft(s string) string {
	for s != "" && isASCIISpace(s[0]) {
		s = s[1:]
	}
	if s != "" && s[0] >= utf8.RuneSelf {
		return strings.TrimLeftFunc(s, IsSpace)
	}
	return s
}

// StripRight is s.rstrip().
func StripRight(s string) string {
	for s != "" && isASCIISpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	if s != "" && s[len(s)-1] >= utf8.RuneSelf {
		return strings.TrimRightFunc(s, IsSpace)
	}
	return s
}

// StripChars is s.strip(chars), at one end or both.
func StripChars(s, chars string, left, right bool) string {
	return strKind.stripChars(s, chars, left, right)
}

// AppendReplaced appends s.replace(old, replacement, count).
func AppendReplaced(text []byte, s, old, replacement string, count int) []byte {
	checkReplacement(s, old, replacement, count)
	switch {
	case old == "":
		return append(text, strings.Replace(s, old, replacement, count)...)
	case len(old) == 1 && len(replacement) == 1 && count < 0:
		text = append(text, s...)
		replaceByte(text[len(text)-len(s):], old[0], replacement[0])
		return text
	}
	for ; count != 0; count-- {
		at := Index(s, old)
		if at < 0 {
			break
		}
		text, s = append(append(text, s[:at]...), replacement...), s[at+len(old):]
	}
	return append(text, s...)
}

func replaceByte(text []byte, old, replacement byte) {
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		found := bytesWithin(word^lowBits*uint64(old), 0, 0) >> 7
		binary.LittleEndian.PutUint64(text, word^found*uint64(old^replacement))
	}
	for i, b := range text {
		if b == old {
			text[i] = replacement
		}
	}
}

func checkReplacement(s, old, replacement string, count int) {
	// Counting is a second pass, so it is left out where little can be added.
	const harmless = 1 << 20
	if growth := len(replacement) - len(old); growth*(len(s)+1) > harmless {
		occurrences := strings.Count(s, old)
		if count >= 0 {
			occurrences = min(occurrences, count)
		}
		CheckSize(len(s)+occurrences*growth, 1)
	}
}

// interleave is Replace of the empty text, for bytes.
func interleave(s, filler string, count int) string {
	if count < 0 || count > len(s) {
		count = len(s) + 1
	}
	CheckSize(count, len(filler)+1)
	var text strings.Builder
	for range count {
		size := min(len(s), 1)
		text.WriteString(filler)
		text.WriteString(s[:size])
		s = s[size:]
	}
	return text.String() + s
}

func (k textKind) defineEdits(m *Members) {
	m.Methods(
		Pure("strip(self, chars=None, /)", "Without white space, or the given characters, at either end.",
			k.stripper(true, true)),
		Pure("lstrip(self, chars=None, /)", "Without white space, or the given characters, at the start.",
			k.stripper(true, false)),
		Pure("rstrip(self, chars=None, /)", "Without white space, or the given characters, at the end.",
			k.stripper(false, true)),
		Pure("removeprefix(self, prefix, /)", "Without the prefix, if it is there.", func(_ *Thread, args []any) any {
			return k.wrap(strings.TrimPrefix(k.text(args[0]), k.text(args[1])))
		}),
		Pure("removesuffix(self, suffix, /)", "Without the suffix, if it is there.", func(_ *Thread, args []any) any {
			return k.wrap(strings.TrimSuffix(k.text(args[0]), k.text(args[1])))
		}),
		Pure("replace(self, old, new, count=-1, /)", "With each old, or the first count of them, replaced by new.",
			func(_ *Thread, args []any) any {
				s := k.text(args[0])
				old := k.text(args[1])
				replacement := k.text(args[2])
				count := ToInt(args[3])
				if k.binary && old == "" {
					return k.wrap(interleave(s, replacement, count))
				}
				return k.wrap(string(AppendReplaced(make([]byte, 0, 2*shortText), s, old, replacement, count)))
			}),
	)
}

func (k textKind) stripper(left, right bool) Body {
	return func(_ *Thread, args []any) any {
		s := k.text(args[0])
		switch {
		case args[1] != nil:
			stripped := k.stripChars(s, k.text(args[1]), left, right)
			if k.binary {
				return k.wrap(stripped)
			}
			return reuse(args[0], s, stripped)
		case k.binary:
			return k.wrap(k.stripChars(s, byteSpaces, left, right))
		}
		stripped := s
		if left {
			stripped = StripLeft(stripped)
		}
		if right {
			stripped = StripRight(stripped)
		}
		return reuse(args[0], s, stripped)
	}
}

// stripChars is not strings.Trim, which takes all invalid bytes for one character.
func (k textKind) stripChars(s, chars string, left, right bool) string {
	if ends, ok := ASCIISetOf(chars); ok {
		for left && s != "" && ends.has(s[0]) {
			s = s[1:]
		}
		for right && s != "" && ends.has(s[len(s)-1]) {
			s = s[:len(s)-1]
		}
		return s
	}
	for left && s != "" {
		first := s[:k.offset(s, 1)]
		if !k.hasChar(chars, first) {
			break
		}
		s = s[len(first):]
	}
	for right && s != "" {
		size := 1
		if !k.binary {
			_, size = utf8.DecodeLastRuneInString(s)
		}
		if !k.hasChar(chars, s[len(s)-size:]) {
			break
		}
		s = s[:len(s)-size]
	}
	return s
}

func (k textKind) hasChar(chars, char string) bool {
	if k.binary || utf8.ValidString(char) {
		return strings.Contains(chars, char)
	}
	for candidate := range strings.SplitSeq(chars, "") {
		if candidate == char {
			return true
		}
	}
	return false
}
