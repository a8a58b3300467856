package value

import (
	"math/bits"
	"strings"
)

// Index is strings.Index. That makes a call for each place where the first byte occurs, which in a line
// of text is often, so this looks for the first and the last together, at eight places at a time.
func Index(s, part string) int {
	const shortest, longest = 64, 512
	if len(part) < 2 || len(part) > shortest/2 || len(s) <= shortest || len(s) > longest {
		return strings.Index(s, part)
	}
	span := len(part) - 1
	first, last := lowBits*uint64(part[0]), lowBits*uint64(part[span])
	for next := 0; next+span < len(s); next += 8 {
		base := min(next, len(s)-span-8)
		differing := (Word(s[base:]) ^ first) | (Word(s[base+span:]) ^ last)
		for likely := (differing - lowBits) &^ differing & highBits; likely != 0; likely &= likely - 1 {
			if at := base + bits.TrailingZeros64(likely)/8; strings.HasPrefix(s[at:], part) {
				return at
			}
		}
	}
	return -1
}

// Find is s.find(part).
func Find(s, part string) int { return FindFrom(s, part, 0) }

// FindFrom is s.find(part, start).
func FindFrom(s, part string, start int) int {
	if start < 0 {
		start = max(start+StrLen(s), 0)
	}
	from := StrOffset(s, start)
	if from == len(s) && start > StrLen(s) {
		return -1
	}
	offset := Index(s[from:], part)
	if offset < 0 {
		return -1
	}
	return start + countChars(s[from:from+offset])
}

// FindLast is s.rfind(part).
func FindLast(s, part string) int {
	offset := strings.LastIndex(s, part)
	if offset < 0 {
		return -1
	}
	return StrPosition(s, offset)
}

func (k textKind) defineSearches(m *Members) {
	const within = ", start=None, end=None, /)"
	m.Methods(
		Pure("find(self, sub"+within, "The position of the first sub, or -1.", k.finder(Index, false)),
		Pure("rfind(self, sub"+within, "The position of the last sub, or -1.", k.finder(strings.LastIndex, false)),
		Pure("index(self, sub"+within, "The position of the first sub, which must occur.",
			k.finder(Index, true)),
		Pure("rindex(self, sub"+within, "The position of the last sub, which must occur.",
			k.finder(strings.LastIndex, true)),
		Pure("count(self, sub"+within, "How often sub occurs, without overlaps.", k.count),
		Pure("startswith(self, prefix"+within, "Whether it starts with prefix, or with one of a tuple.",
			k.affixTest(strings.HasPrefix)),
		Pure("endswith(self, suffix"+within, "Whether it ends with suffix, or with one of a tuple.",
			k.affixTest(strings.HasSuffix)),
	)
}

// window gives the bytes of s that a search's start and end pick. A window that
// would end before it starts does not hold even the empty text.
func (k textKind) window(s string, args []any) (from, to int, ok bool) {
	if args[2] == nil && args[3] == nil {
		return 0, len(s), true
	}
	length := k.length(s)
	bound := func(v any, byDefault int) int {
		if v == nil {
			return byDefault
		}
		n := SliceBound(v)
		if n < 0 {
			return max(n+length, 0)
		}
		return n
	}
	start, end := bound(args[2], 0), min(bound(args[3], length), length)
	switch {
	case start > end:
		return 0, 0, false
	case length == len(s):
		return start, end, true
	case end == length:
		return StrOffset(s, start), len(s), true
	}
	return StrOffset(s, start), StrOffset(s, end), true
}

// sought is text, except that bytes may be searched for a byte's value.
func (k textKind) sought(v any) string {
	if k.binary && TypeOf(v).Is(IntType) {
		return string([]byte{ToByte(v)})
	}
	return k.text(v)
}

func (k textKind) finder(index func(s, part string) int, mustOccur bool) Body {
	return func(t *Thread, args []any) any {
		part := k.sought(args[1])
		s := k.text(args[0])
		from, to, ok := k.window(s, args)
		if offset := index(s[from:to], part); ok && offset >= 0 {
			return t.Boxes.Int(k.position(s, from+offset))
		}
		if mustOccur {
			panic(ValueError.New("substring not found"))
		}
		return -1
	}
}

func (k textKind) count(_ *Thread, args []any) any {
	part := k.sought(args[1])
	s := k.text(args[0])
	from, to, ok := k.window(s, args)
	s = s[from:to]
	switch {
	case !ok:
		return 0
	case part == "":
		return k.length(s) + 1
	}
	return strings.Count(s, part)
}

func (k textKind) affixTest(has func(s, affix string) bool) Body {
	return func(_ *Thread, args []any) any {
		s := k.text(args[0])
		from, to, ok := k.window(s, args)
		choices, several := AsTuple(args[1])
		if !several {
			choices = args[1:2]
		}
		for _, choice := range choices {
			if has(s[from:to], k.text(choice)) && ok {
				return true
			}
		}
		return false
	}
}
