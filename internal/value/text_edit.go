package value

import (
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

// Replace is s.replace(old, replacement, count).
func Replace(s, old, replacement string, count int) string {
	if len(old) == 1 && len(replacement) == 1 && count < 0 {
		return replaceByte(s, old[0], replacement[0])
	}
	checkReplacement(s, old, replacement, count)
	return strings.Replace(s, old, replacement, count)
}

func replaceByte(s string, old, replacement byte) string {
	first := strings.IndexByte(s, old)
	if first < 0 {
		return s
	}
	text := append(make([]byte, 0, 2*shortText), s...)
	for i := first; i < len(text); i++ {
		if text[i] == old {
			text[i] = replacement
		}
	}
	return string(text)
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
				return k.wrap(Replace(s, old, replacement, count))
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

// stripChars is not always strings.Trim, which takes all invalid bytes for one character.
func (k textKind) stripChars(s, chars string, left, right bool) string {
	if IsASCII(chars) {
		if left {
			s = strings.TrimLeft(s, chars)
		}
		if right {
			s = strings.TrimRight(s, chars)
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
