package value

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// usualParts is how many parts of a split are gathered on the stack.
const usualParts = 32

// SplitFields appends s.split(None, maxSplits).
func SplitFields(into []string, s string, maxSplits int) []string {
	if !IsASCII(s) && hasWideSpace(s) {
		return splitAtSpace(into, s, maxSplits, IsSpace)
	}
	start := -1 // Of the field that is under way.
	for base := 0; base <= len(s); base += 64 {
		visible := visibleBytes(s, base)
		for edges := visible ^ (visible<<1 | uint64(BoolToInt(start >= 0))); edges != 0; edges &= edges - 1 {
			switch at := base + bits.TrailingZeros64(edges); {
			case start >= 0:
				into, start = Append(into, s[start:at]), -1
				maxSplits--
			case maxSplits == 0:
				return Append(into, s[at:])
			default:
				start = at
			}
		}
	}
	return into
}

// visibleBytes has a bit for each of up to 64 bytes from an offset, which is set unless that is ASCII white space.
func visibleBytes(s string, from int) (visible uint64) {
	const highBitsToTop = 0x0002040810204081
	count := min(len(s)-from, 64)
	for i := 0; i < count; i += 8 {
		var word uint64
		if rest := s[from+i:]; len(rest) >= 8 {
			word = Word(rest)
		} else {
			word = wordAt(s, from+i)
		}
		spaces := bytesWithin(word, '\t', '\r') | bytesWithin(word, 0x1c, ' ')
		visible |= spaces * highBitsToTop >> 56 << (i & 63)
	}
	return ^visible & (1<<uint(count) - 1)
}

func hasWideSpace(s string) bool {
	for i := range len(s) {
		// No other byte starts one.
		if s[i] == 0xc2 || s[i]-0xe1 <= 0xe3-0xe1 {
			if char, _ := utf8.DecodeRuneInString(s[i:]); IsSpace(char) {
				return true
			}
		}
	}
	return false
}

func splitAtSpace(into []string, s string, maxSplits int, isSpace func(rune) bool) []string {
	for s = strings.TrimLeftFunc(s, isSpace); s != ""; maxSplits-- {
		end := strings.IndexFunc(s, isSpace)
		if end < 0 || maxSplits == 0 {
			return Append(into, s)
		}
		into = Append(into, s[:end])
		s = strings.TrimLeftFunc(s[end:], isSpace)
	}
	return into
}

func splitAtSpaceBackwards(into []string, s string, maxSplits int, isSpace func(rune) bool) []string {
	for s = strings.TrimRightFunc(s, isSpace); s != ""; maxSplits-- {
		if maxSplits == 0 {
			return Append(into, s)
		}
		before := strings.TrimRightFunc(s, func(char rune) bool { return !isSpace(char) })
		into = Append(into, s[len(before):])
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
		end := Index(s, separator)
		if end < 0 {
			break
		}
		into, s = Append(into, s[:end]), s[end+len(separator):]
	}
	return Append(into, s)
}

// SplitFromRight appends s.rsplit(separator, maxSplits).
func SplitFromRight(into []string, s, separator string, maxSplits int) []string {
	checkSeparator(separator)
	first := len(into)
	for ; maxSplits != 0; maxSplits-- {
		start := strings.LastIndex(s, separator)
		if start < 0 {
			break
		}
		into, s = Append(into, s[start+len(separator):]), s[:start]
	}
	into = Append(into, s)
	slices.Reverse(into[first:])
	return into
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
			return Append(lines, s)
		}
		_, size := utf8.DecodeRuneInString(s[end:])
		next := end + size + BoolToInt(strings.HasPrefix(s[end:], "\r\n"))
		if keepEnds {
			end = next
		}
		lines, s = Append(lines, s[:end]), s[next:]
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
	if args[1] != nil {
		return k.list(SplitFromRight(parts, s, k.text(args[1]), maxSplits))
	}
	parts = splitAtSpaceBackwards(parts, s, maxSplits, k.isSpace())
	slices.Reverse(parts)
	return k.list(parts)
}

// Partition is s.partition(separator), or s.rpartition(separator).
func Partition(s, separator string, fromRight bool) [3]string {
	checkSeparator(separator)
	var start int
	if fromRight {
		start = strings.LastIndex(s, separator)
	} else {
		start = Index(s, separator)
	}
	switch {
	case start >= 0:
		return [...]string{s[:start], separator, s[start+len(separator):]}
	case fromRight:
		return [...]string{"", "", s}
	}
	return [...]string{s, "", ""}
}

func (k textKind) partitioner(fromRight bool) Body {
	return func(_ *Thread, args []any) any {
		parts := Partition(k.text(args[0]), k.text(args[1]), fromRight)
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
	if size > 2*shortText || len(parts) < 2 {
		CheckSize(size, 1)
		return strings.Join(parts, separator)
	}
	return string(AppendJoined(make([]byte, 0, 2*shortText), parts, separator))
}

// AppendJoined appends separator.join(parts), which must not be long.
func AppendJoined(text []byte, parts []string, separator string) []byte {
	for i, part := range parts {
		if i > 0 {
			text = AppendShort(text, separator)
		}
		text = AppendShort(text, part)
	}
	return text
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
