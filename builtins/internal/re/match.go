package re

import (
	"fmt"

	"marceau/internal/value"
)

var matchType = value.NewType("re.Match", nil)

// match is a re.Match.
type match struct {
	pattern *pattern
	text
	window
	spans      spans
	lastClosed int
}

// matchBlock makes matches many to an allocation. It is small, since one in use keeps all of it.
type matchBlock struct {
	matches []match
	spans   spans
}

// new gives a match that has only a copy of some spans.
func (b *matchBlock) new(found spans) *match {
	const matchesPerBlock, offsetsPerBlock = 6, 64
	if len(b.matches) == 0 {
		b.matches = make([]match, matchesPerBlock)
	}
	if len(b.spans) < len(found) {
		b.spans = make(spans, max(len(found), offsetsPerBlock))
	}
	made := &b.matches[0]
	made.spans = b.spans[:copy(b.spans, found)]
	b.matches, b.spans = b.matches[1:], b.spans[len(found):]
	return made
}

// number finds a group by its number or its name.
func (m *match) number(key any) int {
	number, ok := value.AsInt(key)
	if !ok {
		named, _ := m.pattern.names.Get(key)
		number, ok = named.(int)
	}
	if !ok || number < 0 || number >= len(m.spans)/2 {
		panic(value.IndexError.New("no such group"))
	}
	return number
}

// span gives the positions where a group starts and stops.
func (m *match) span(group int) (start, stop int) {
	start, stop = m.spans.of(group)
	return m.position(start), m.position(stop)
}

func (m *match) spanTuple(group int) any {
	start, stop := m.span(group)
	return value.IntTuple([]int{start, stop})
}

// lastIndex is the number of the group that closed last, or nil.
func (m *match) lastIndex() any {
	if m.lastClosed == 0 {
		return nil
	}
	return m.lastClosed
}

func (m *match) lastGroup() any {
	last := m.lastIndex()
	for name, number := range m.pattern.names.All() {
		if number == last {
			return name
		}
	}
	return nil
}

// Type implements value.Object.
func (m *match) Type() *value.Type { return matchType }

// Item implements value.Indexable.
func (m *match) Item(t *value.Thread, key any) any { return m.captured(t, m.spans, m.number(key), nil) }

// Repr implements value.Representable.
func (m *match) Repr(p *value.Printer) {
	start, stop := m.span(0)
	p.Text(fmt.Sprintf("<re.Match object; span=(%d, %d), match=%s>", start, stop,
		clippedRepr(m.like(m.data[m.spans[0]:m.spans[1]]), 50)))
}

func init() {
	matchType.Define(defineMatchProperties)
	matchType.Define(defineMatchMethods)
}

func defineMatchProperties(members *value.Members) {
	property := func(name string, get func(*match) any) {
		members.Property(name, func(_ *value.Thread, self any) any { return get(self.(*match)) })
	}
	property("re", func(m *match) any { return m.pattern })
	property("string", func(m *match) any { return m.like(m.data) })
	property("pos", func(m *match) any { return m.position(m.pos) })
	property("endpos", func(m *match) any { return m.position(m.endpos) })
	property("lastindex", (*match).lastIndex)
	property("lastgroup", (*match).lastGroup)
	property("regs", func(m *match) any {
		var all value.Tuple
		for group := range len(m.spans) / 2 {
			all = append(all, m.spanTuple(group))
		}
		return all
	})
}

func defineMatchMethods(members *value.Members) {
	forms := matchForms()
	method := func(header, help string, body func(t *value.Thread, m *match, arg any) any) {
		members.Methods(withForms(forms, value.Pure(header, help, func(t *value.Thread, args []any) any {
			return body(t, args[0].(*match), args[1])
		})))
	}
	method("start(self, group=0, /)", "Where a group starts, or -1.", func(_ *value.Thread, m *match, key any) any {
		start, _ := m.spans.of(m.number(key))
		return m.position(start)
	})
	method("end(self, group=0, /)", "Where a group ends, or -1.", func(_ *value.Thread, m *match, key any) any {
		_, stop := m.spans.of(m.number(key))
		return m.position(stop)
	})
	method("span(self, group=0, /)", "Where a group starts and ends.", func(_ *value.Thread, m *match, key any) any {
		return m.spanTuple(m.number(key))
	})
	method("groups(self, default=None)", "What each group matched.", func(t *value.Thread, m *match, absent any) any {
		return m.allCaptured(t, m.spans, absent)
	})
	method("groupdict(self, default=None)", "What each named group matched.",
		func(t *value.Thread, m *match, absent any) any {
			named := value.DictWithRoom(m.pattern.names.Len())
			for name, number := range m.pattern.names.All() {
				*named.InsertNew(name, value.HashString(name.(string))) = m.captured(t, m.spans, number.(int), absent)
			}
			return named
		})
	method("expand(self, template)", `A template with \1 and \g<name> filled in.`,
		func(_ *value.Thread, m *match, source any) any {
			replacement := m.pattern.template(m.pattern.replacementText(source))
			return m.like(string(replacement.expand(nil, m.data, m.spans)))
		})
	members.Methods(withForms(forms, value.Pure("group(self, group=0, /, *more)",
		"What a group matched, or a tuple for several.", matchGroup)))
}

func matchGroup(t *value.Thread, args []any) any {
	m, more := args[0].(*match), args[2].(value.Tuple)
	first := m.Item(t, args[1])
	if len(more) == 0 {
		return first
	}
	items := value.Tuple{first}
	for _, key := range more {
		items = append(items, m.Item(t, key))
	}
	return items
}
