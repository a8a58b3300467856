package re

import (
	"math"
	"slices"

	"marceau/internal/value"
)

var matchIteratorType = value.NewType("callable_iterator", nil)

// window is the pos and endpos of a search.
type window struct{ pos, endpos int }

var everywhere = window{0, math.MaxInt}

// scan finds the matches of a pattern one after another.
type scan struct {
	pattern *pattern
	*subject
	window
	mode mode
	from int
}

func (p *pattern) scan(v any, w window, m mode) scan {
	x := toText(v)
	if x.isBytes && !p.source.isBytes {
		panic(value.TypeError.New("cannot use a string pattern on a bytes-like object"))
	} else if p.source.isBytes && !x.isBytes {
		panic(value.TypeError.New("cannot use a bytes pattern on a string-like object"))
	}
	s := loadSubject(x)
	w = window{min(max(w.pos, 0), len(s.chars)), min(max(w.endpos, 0), len(s.chars))}
	return scan{pattern: p, subject: s, window: w, mode: m, from: w.pos}
}

// close gives the subject's buffer back. An exception may skip it.
func (s *scan) close() { subjects.Put(s.subject) }

// usualGroups is how many spans fit in a buffer on the stack.
const usualGroups = 10

// next gives the spans of the next match in the buffer, or none.
func (s *scan) next(t *value.Thread, buffer []span) []span {
	t.Poll()
	if s.from > s.endpos {
		return nil
	}
	spans := find(t, s.pattern.program(s.mode, s.isASCII), s.chars[:s.endpos], s.from, buffer[:0])
	if len(spans) == 0 {
		return nil
	}
	s.from, s.mode = spans[0].stop, anywhere
	if spans[0].start == s.from {
		s.mode = advancing
	}
	return spans
}

func (s *scan) match(spans []span) *match {
	return &match{pattern: s.pattern, indexed: s.indexed, window: s.window, spans: slices.Clone(spans)}
}

// captured gives what a group matched, or else a stand-in.
func (x *indexed) captured(at span, otherwise any) any {
	if at.start < 0 {
		return otherwise
	}
	return x.like(x.slice(at.start, at.stop))
}

func (x *indexed) allCaptured(spans []span, otherwise any) value.Tuple {
	items := make(value.Tuple, len(spans))
	for i, at := range spans {
		items[i] = x.captured(at, otherwise)
	}
	return items
}

func finder(m mode) func(*value.Thread, *pattern, any, window) any {
	return func(t *value.Thread, p *pattern, v any, w window) any {
		s := p.scan(v, w, m)
		defer s.close()
		if spans := s.next(t, make([]span, usualGroups)); spans != nil {
			return s.match(spans)
		}
		return nil
	}
}

func findIter(t *value.Thread, p *pattern, v any, w window) any {
	s := p.scan(v, w, anywhere)
	return value.NewIterator(t, matchIteratorType, func(t *value.Thread) (any, bool) {
		if spans := s.next(t, make([]span, usualGroups)); spans != nil {
			return s.match(spans), true
		}
		s.close()
		return nil, false
	})
}

func findAll(t *value.Thread, p *pattern, v any, w window) any {
	s := p.scan(v, w, anywhere)
	defer s.close()
	var items []any
	for spans := s.next(t, make([]span, usualGroups)); spans != nil; spans = s.next(t, spans) {
		if len(p.groups) <= 1 {
			items = value.Append(items, s.captured(spans[len(p.groups)], s.like("")))
		} else {
			items = value.Append[any](items, s.allCaptured(spans[1:], s.like("")))
		}
	}
	return &value.List{Items: items}
}

// cut visits each match with the text before it, and gives the text after the
// last. A limit of zero is none.
func (s *scan) cut(t *value.Thread, limit int, visit func(before string, spans []span)) (rest string, count int) {
	var spans []span
	done := 0
	for ; limit == 0 || count < limit; count++ {
		spans = s.next(t, spans)
		if spans == nil {
			break
		}
		visit(s.slice(done, spans[0].start), spans)
		done = spans[0].stop
	}
	return s.slice(done, len(s.chars)), count
}

func split(t *value.Thread, p *pattern, args []any) any {
	s := p.scan(args[0], everywhere, anywhere)
	defer s.close()
	var items []any
	rest, _ := s.cut(t, value.ToInt(args[1]), func(before string, spans []span) {
		items = append(value.Append(items, s.like(before)), s.allCaptured(spans[1:], nil)...)
	})
	return &value.List{Items: append(items, s.like(rest))}
}

// substitute takes the replacement, the subject and the count.
func substitute(t *value.Thread, p *pattern, args []any) (result any, count int) {
	function, isFunction := args[0].(value.Callable)
	var replacement template
	if !isFunction {
		replacement = p.parseTemplate(args[0])
	}
	s := p.scan(args[1], everywhere, anywhere)
	defer s.close()
	var built []byte
	rest, count := s.cut(t, value.ToInt(args[2]), func(before string, spans []span) {
		built = append(built, before...)
		if !isFunction {
			built = replacement.expand(built, &s.indexed, spans)
		} else if returned := value.Call(t, function, s.match(spans)); returned != nil {
			built = append(built, p.replacementText(returned).data...)
		}
		value.CheckSize(len(built), 1)
	})
	if count == 0 {
		return args[1], 0
	}
	return s.like(string(append(built, rest...))), count
}
