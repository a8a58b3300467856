package value

import "strings"

// Find is s.find(part).
func Find(s, part string) int {
	offset := strings.Index(s, part)
	if offset <= 0 {
		return offset
	}
	return StrLen(s[:offset])
}

func (k textKind) defineSearches(m *Members) {
	const within = ", start=None, end=None, /)"
	m.Methods(
		Pure("find(self, sub"+within, "The position of the first sub, or -1.", k.finder(strings.Index, false)),
		Pure("rfind(self, sub"+within, "The position of the last sub, or -1.", k.finder(strings.LastIndex, false)),
		Pure("index(self, sub"+within, "The position of the first sub, which must occur.",
			k.finder(strings.Index, true)),
		Pure("rindex(self, sub"+within, "The position of the last sub, which must occur.",
			k.finder(strings.LastIndex, true)),
		Pure("count(self, sub"+within, "How often sub occurs, without overlaps.", k.count),
		Pure("startswith(self, prefix"+within, "Whether it starts with prefix, or with one of a tuple.",
			k.affixTest(strings.HasPrefix)),
		Pure("endswith(self, suffix"+within, "Whether it ends with suffix, or with one of a tuple.",
			k.affixTest(strings.HasSuffix)),
	)
}

// window gives what a search's start and end pick, and where that begins. A
// window that would end before it starts does not hold even the empty text.
func (k textKind) window(args []any) (part string, start int, ok bool) {
	s := k.text(args[0])
	if args[2] == nil && args[3] == nil {
		return s, 0, true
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
	if start > end {
		return "", 0, false
	}
	s = s[k.offset(s, start):]
	return s[:k.offset(s, end-start)], start, true
}

// sought is text, except that bytes may be searched for a byte's value.
func (k textKind) sought(v any) string {
	if k.binary && TypeOf(v).Is(IntType) {
		return string([]byte{ToByte(v)})
	}
	return k.text(v)
}

func (k textKind) finder(index func(s, part string) int, mustOccur bool) Body {
	return func(_ *Thread, args []any) any {
		part := k.sought(args[1])
		s, start, ok := k.window(args)
		if offset := index(s, part); ok && offset >= 0 {
			return start + k.length(s[:offset])
		}
		if mustOccur {
			panic(ValueError.New("substring not found"))
		}
		return -1
	}
}

func (k textKind) count(_ *Thread, args []any) any {
	part := k.sought(args[1])
	s, _, ok := k.window(args)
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
		s, _, ok := k.window(args)
		choices, several := AsTuple(args[1])
		if !several {
			choices = args[1:2]
		}
		for _, choice := range choices {
			if has(s, k.text(choice)) && ok {
				return true
			}
		}
		return false
	}
}
