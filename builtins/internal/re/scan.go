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
	made := &match{pattern: s.pattern, text: s.text, window: s.window, lastClosed: m.lastClosed()}
	made.spans = append(made.room[:0], found...)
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
	return value.NewIterator(t, matchIteratorType, func(t *value.Thread) (any, bool) {
		found := s.nextMatch(t)
		return found, found != nil
	})
}

// usualItems is how many of a list's items are gathered on the stack.
const usualItems = 16

func listOf(items []any) *value.List {
	list := value.NewList(len(items))
	copy(list.Items, items)
	return list
}

func findAll(t *value.Thread, p *pattern, subject text, w window) any {
	s := p.scan(subject, w, anywhere)
	m := s.matcher(t)
	defer m.release()
	items, empty := make([]any, 0, usualItems), s.like("")
	for found := s.next(m); found != nil; found = s.next(m) {
		if len(p.groups) <= 1 {
			items = value.Append(items, s.captured(t, found, len(p.groups), empty))
		} else {
			items = value.Append(items, s.allCaptured(t, found, empty))
		}
	}
	return listOf(items)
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
	s := p.scan(toText(args[0]), everywhere, anywhere)
	m := s.matcher(t)
	defer m.release()
	items := make([]any, 0, usualItems)
	done, _ := s.cut(m, value.ToInt(args[1]), func(done int, found spans) {
		items = value.Append(items, s.part(t, done, found[0]))
		for group := range p.groups {
			items = value.Append(items, s.captured(t, found, group+1, nil))
		}
	})
	return listOf(append(items, s.part(t, done, len(s.data))))
}

// usualText is how many bytes of a result are built on the stack.
const usualText = 256

// substitute takes the replacement, the subject and the count.
func substitute(t *value.Thread, p *pattern, args []any) (result any, count int) {
	function, isFunction := args[0].(value.Callable)
	var replacement *template
	if !isFunction {
		replacement = p.template(p.replacementText(args[0]))
	}
	s := p.scan(toText(args[1]), everywhere, anywhere)
	m := s.matcher(t)
	defer m.release()
	built := make([]byte, 0, usualText)
	done, count := s.cut(m, value.ToInt(args[2]), func(done int, found spans) {
		built = append(built, s.data[done:found[0]]...)
		if !isFunction {
			built = replacement.expand(built, s.data, found)
		} else if returned := value.Call(t, function, s.match(m, found)); returned != nil {
			built = append(built, p.replacementText(returned).data...)
		}
		value.CheckSize(len(built), 1)
	})
	if count == 0 {
		return args[1], 0
	}
	return s.like(string(append(built, s.data[done:]...))), count
}
