package value

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// usualParts is how many parts of a split are gathered on the stack.
const usualParts = 32

func appendPart(parts []string, part string) []string {
	if len(parts) == cap(parts) {
		CheckSize(len(parts)+1, ItemSize)
	}
	return append(parts, part)
}

// SplitFields appends s.split(None, maxSplits).
func SplitFields(into []string, s string, maxSplits int) []string {
	if !IsASCII(s) && hasWideSpace(s) {
		return splitAtSpace(into, s, maxSplits, IsSpace)
	}
	for i := 0; i < len(s); i++ {
		if isASCIISpace(s[i]) {
			continue
		}
		if maxSplits == 0 {
			return appendPart(into, s[i:])
		}
		maxSplits--
		start := i
		for i = afterVisible(s, i); i < len(s) && !isASCIISpace(s[i]); {
			i++
		}
		into = appendPart(into, s[start:i])
	}
	return into
}

func hasWideSpace(s string) bool {
	for s = s[asciiRun(s):]; s != ""; s = s[asciiRun(s):] {
		char, size := utf8.DecodeRuneInString(s)
		if IsSpace(char) {
			return true
		}
		s = s[size:]
	}
	return false
}

// afterVisible skips, a word at a time, bytes that are neither spaces nor control characters. It may stop short.
func afterVisible(s string, i int) int {
	const lowBits = highBits >> 7
	for ; i+8 <= len(s); i += 8 {
		word := Word(s[i:])
		if marks := (word - lowBits*(' '+1)) &^ word & highBits; marks != 0 {
			return i + bits.TrailingZeros64(marks)/8
		}
	}
	return i
}

func splitAtSpace(into []string, s string, maxSplits int, isSpace func(rune) bool) []string {
	for s = strings.TrimLeftFunc(s, isSpace); s != ""; maxSplits-- {
		end := strings.IndexFunc(s, isSpace)
		if end < 0 || maxSplits == 0 {
			return appendPart(into, s)
		}
		into = appendPart(into, s[:end])
		s = strings.TrimLeftFunc(s[end:], isSpace)
	}
	return into
}

func splitAtSpaceBackwards(into []string, s string, maxSplits int, isSpace func(rune) bool) []string {
	for s = strings.TrimRightFunc(s, isSpace); s != ""; maxSplits-- {
		if maxSplits == 0 {
			return appendPart(into, s)
		}
		before := strings.TrimRightFunc(s, func(char rune) bool { return !isSpace(char) })
		into = appendPart(into, s[len(before):])
		s = strings.TrimRightFunc(before, isSpace)
	}
	return into
}

func checkSeparator(separator string) {
	if separator == "" {
		panic(ValueError.New("empty separator"))
	}
}

// Split appends s.split(separator, maxSplits).
func Split(into []string, s, separator string, maxSplits int) []string {
	checkSeparator(separator)
	for ; maxSplits != 0; maxSplits-- {
		end := strings.Index(s, separator)
		if end < 0 {
			break
		}
		into, s = appendPart(into, s[:end]), s[end+len(separator):]
	}
	return appendPart(into, s)
}

func splitBackwards(into []string, s, separator string, maxSplits int) []string {
	checkSeparator(separator)
	for ; maxSplits != 0; maxSplits-- {
		start := strings.LastIndex(s, separator)
		if start < 0 {
			break
		}
		into, s = appendPart(into, s[start+len(separator):]), s[:start]
	}
	return appendPart(into, s)
}

// SplitLines is s.splitlines(keepEnds).
func SplitLines(s string, keepEnds bool) []string {
	return splitLines(s, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029", keepEnds)
}

func splitLines(s, lineEnds string, keepEnds bool) []string {
	var lines []string
	isEnd := func(char rune) bool { return (char < ' ' || char > '~') && strings.ContainsRune(lineEnds, char) }
	for s != "" {
		plain := 0
		for plain < len(s) && s[plain]-' ' <= '~'-' ' {
			plain++
		}
		end := plain + strings.IndexFunc(s[plain:], isEnd)
		if end < plain {
			return appendPart(lines, s)
		}
		_, size := utf8.DecodeRuneInString(s[end:])
		next := end + size + BoolToInt(strings.HasPrefix(s[end:], "\r\n"))
		if keepEnds {
			end = next
		}
		lines, s = appendPart(lines, s[:end]), s[next:]
	}
	return lines
}

func (k textKind) defineSplits(m *Members) {
	m.Methods(
		Pure("split(self, /, sep=None, maxsplit=-1)", "The parts between separators, or between runs of white space.",
			k.split),
		Pure("rsplit(self, /, sep=None, maxsplit=-1)", "Like split, counting splits from the right.", k.rsplit),
		Pure("splitlines(self, /, keepends=False)", "The lines, as a list.", func(_ *Thread, args []any) any {
			s, keepEnds := k.text(args[0]), ToInt(args[1]) != 0
			if k.binary {
				return k.list(splitLines(s, "\n\r", keepEnds))
			}
			return k.list(SplitLines(s, keepEnds))
		}),
		Pure("partition(self, sep, /)", "What is before the first sep, sep, and what is after it.",
			k.partitioner(false)),
		Pure("rpartition(self, sep, /)", "What is before the last sep, sep, and what is after it.",
			k.partitioner(true)),
		Pure("join(self, iterable, /)", "The items, with this between them.", k.join),
	)
}

func (k textKind) split(_ *Thread, args []any) any {
	s := k.text(args[0])
	maxSplits := ToInt(args[2])
	parts := make([]string, 0, usualParts)
	switch {
	case args[1] != nil:
		return k.list(Split(parts, s, k.text(args[1]), maxSplits))
	case k.binary:
		return k.list(splitAtSpace(parts, s, maxSplits, isByteSpace))
	}
	return k.list(SplitFields(parts, s, maxSplits))
}

func (k textKind) rsplit(_ *Thread, args []any) any {
	s := k.text(args[0])
	maxSplits := ToInt(args[2])
	parts := make([]string, 0, usualParts)
	if args[1] == nil {
		parts = splitAtSpaceBackwards(parts, s, maxSplits, k.isSpace())
	} else {
		parts = splitBackwards(parts, s, k.text(args[1]), maxSplits)
	}
	slices.Reverse(parts)
	return k.list(parts)
}

func (k textKind) partitioner(fromRight bool) Body {
	index := strings.Index
	if fromRight {
		index = strings.LastIndex
	}
	return func(_ *Thread, args []any) any {
		s, separator := k.text(args[0]), k.text(args[1])
		checkSeparator(separator)
		start := index(s, separator)
		if start < 0 {
			start, separator = len(s), ""
			if fromRight {
				start = 0
			}
		}
		parts := [...]string{s[:start], separator, s[start+len(separator):]}
		items, tuple := NewTuple(len(parts))
		k.wrapAll(items, parts[:])
		return tuple
	}
}

// Join is separator.join(parts).
func Join(parts []string, separator string) string {
	size := len(separator) * (len(parts) - 1)
	for _, part := range parts {
		size += len(part)
	}
	CheckSize(size, 1)
	return strings.Join(parts, separator)
}

// JoinEach joins the texts that are made of some items, and stops as soon as they are too long.
func JoinEach(t *Thread, items any, separator string, text func(item any) string) string {
	var parts []string
	size := 0
	for item := range Each(t, items) {
		part := text(item)
		size += len(part)
		CheckSize(size, 1)
		parts = Append(parts, part)
	}
	return Join(parts, separator)
}

func (k textKind) join(t *Thread, args []any) any {
	items, ok := AsItems(args[1])
	if !ok {
		items = Collect(t, args[1])
	}
	parts := slices.Grow(make([]string, 0, usualParts), len(items))
	for i, item := range items {
		part, ok := item.(string)
		if k.binary {
			part, ok = AsBytes(item)
		}
		if !ok {
			panic(TypeError.New("sequence item %d: expected %s instance, %s found", i, TypeName(args[0]),
				TypeName(item)))
		}
		parts = append(parts, part)
	}
	return k.wrap(Join(parts, k.text(args[0])))
}
