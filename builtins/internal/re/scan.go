package re

import (
	"math"

	"marceau/internal/value"
)

var matchIteratorType = value.NewType("callable_iterator", nil)

// window is the pos and endpos of a search: positions as a user gives them, and offsets from then on.
type window struct{ pos, endpos int }

var everywhere = window{0, math.MaxInt}

// scan finds the matches of a pattern one after another.
type scan struct {
	pattern *pattern
	text
	window
	mode mode
	from int
}

func (p *pattern) scan(x text, w window, m mode) scan {
	if x.isBytes && !p.source.isBytes {
		panic(value.TypeError.New("cannot use a string pattern on a bytes-like object"))
	} else if p.source.isBytes && !x.isBytes {
		panic(value.TypeError.New("cannot use a bytes pattern on a string-like object"))
	}
	w = window{x.offset(w.pos), x.offset(w.endpos)}
	return scan{pattern: p, text: x, window: w, mode: m, from: w.pos}
}

func (s *scan) matcher(t *value.Thread) *matcher {
	return s.pattern.program.matcher(t, s.data[:s.endpos])
}

// next gives the spans of the next match, which hold until the matcher is used again, or nil.
func (s *scan) next(m *matcher) spans {
	if s.from > s.endpos {
		return nil
	}
	found := m.find(s.from, s.mode)
	if found == nil {
		return nil
	}
	start, stop := found.of(0)
	s.from, s.mode = stop, anywhere
	if start == stop {
		s.mode = advancing
	}
	return found
}

// nextMatch gives a re.Match, or None.
func (s *scan) nextMatch(t *value.Thread) any {
	m := s.matcher(t)
	defer m.release()
	if found := s.next(m); found != nil {
		return s.match(m, found)
	}
	return nil
}

func (s *scan) match(m *matcher, found spans) *match {
	made := m.matches.new(found)
	made.pattern, made.text, made.window, made.lastClosed = s.pattern, s.text, s.window, m.lastClosed()
	return made
}

func finder(m mode) func(*value.Thread, *pattern, text, window) any {
	return func(t *value.Thread, p *pattern, subject text, w window) any {
		s := p.scan(subject, w, m)
		return s.nextMatch(t)
	}
}

func findIter(t *value.Thread, p *pattern, subject text, w window) any {
	s := p.scan(subject, w, anywhere)
	var idle *matcher
	return value.NewIterator(t, matchIteratorType, func(t *value.Thread) (any, bool) {
		m := idle
		if m == nil {
			m = s.matcher(t)
		}
		idle, m.thread = nil, t // Another job may draw on the iterator while this one polls.
		found := s.next(m)
		if found == nil {
			m.release()
			return nil, false
		}
		idle = m
		return s.match(m, found), true
	})
}

// usualItems is how many of a list's items are gathered on the stack.
const usualItems = 32

func findAll(t *value.Thread, p *pattern, subject text, w window) any {
	s := p.scan(subject, w, anywhere)
	if len(p.groups) <= 1 {
		return s.list(s.appendAll(t, make([]string, 0, usualItems)))
	}
	m := s.matcher(t)
	defer m.release()
	all, empty := &value.List{}, s.like("")
	for found := s.next(m); found != nil; found = s.next(m) {
		all.Items = value.Append(all.Items, s.allCaptured(t, found, empty))
	}
	return all
}

// appendAll is findall for a pattern with at most one group.
func (s *scan) appendAll(t *value.Thread, parts []string) []string {
	m := s.matcher(t)
	defer m.release()
	for found := s.next(m); found != nil; found = s.next(m) {
		part, _ := s.group(found, len(s.pattern.groups))
		parts = value.Append(parts, part)
	}
	return parts
}

// cut visits each match with the offset where the one before it stopped, and gives
// that of the last. A limit of zero is none.
func (s *scan) cut(m *matcher, limit int, visit func(done int, found spans)) (done, count int) {
	for ; limit == 0 || count < limit; count++ {
		found := s.next(m)
		if found == nil {
			break
		}
		visit(done, found)
		done = found[1]
	}
	return done, count
}

func split(t *value.Thread, p *pattern, args []any) any {
	s, limit := p.scan(toText(args[0]), everywhere, anywhere), value.ToInt(args[1])
	if len(p.groups) == 0 {
		return s.list(s.appendBetween(t, make([]string, 0, usualItems), limit))
	}
	m := s.matcher(t)
	defer m.release()
	var items []any
	done, _ := s.cut(m, limit, func(done int, found spans) {
		items = value.Append(items, s.part(t, s.data[done:found[0]]))
		for group := range p.groups {
			items = value.Append(items, s.captured(t, found, group+1, nil))
		}
	})
	return &value.List{Items: append(items, s.part(t, s.data[done:]))}
}

// appendBetween is split for a pattern without groups.
func (s *scan) appendBetween(t *value.Thread, parts []string, limit int) []string {
	m := s.matcher(t)
	defer m.release()
	done, _ := s.cut(m, limit, func(done int, found spans) { parts = value.Append(parts, s.data[done:found[0]]) })
	return append(parts, s.data[done:])
}
