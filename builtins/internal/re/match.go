package re

import (
	"cmp"
	"fmt"

	"marceau/internal/value"
)

var matchType = value.NewType("re.Match", nil)

// match is a re.Match.
type match struct {
	pattern *pattern
	indexed
	window
	spans []span
}

// spanOf finds a group by its number or its name.
func (m *match) spanOf(key any) span {
	number, ok := value.AsInt(key)
	if !ok {
		named, _ := m.pattern.names.Get(key)
		number, ok = named.(int)
	}
	if !ok || number < 0 || number >= len(m.spans) {
		panic(value.IndexError.New("no such group"))
	}
	return m.spans[number]
}

// lastIndex is the number of the group that closed last, or nil.
func (m *match) lastIndex() any {
	last, stop, closing := 0, 0, 0
	for i, g := range m.pattern.groups {
		if at := m.spans[i+1]; cmp.Or(at.stop-stop, g.closing-closing) > 0 {
			last, stop, closing = i+1, at.stop, g.closing
		}
	}
	if last == 0 {
		return nil
	}
	return last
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

func (s span) tuple() value.Tuple { return value.Tuple{s.start, s.stop} }

// Type implements value.Object.
func (m *match) Type() *value.Type { return matchType }

// Item implements value.Indexable.
func (m *match) Item(_ *value.Thread, key any) any { return m.captured(m.spanOf(key), nil) }

// Repr implements value.Representable.
func (m *match) Repr(p *value.Printer) {
	all := m.spans[0]
	p.Text(fmt.Sprintf("<re.Match object; span=(%d, %d), match=%s>", all.start, all.stop,
		clippedRepr(m.captured(all, nil), 50)))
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
	property("pos", func(m *match) any { return m.pos })
	property("endpos", func(m *match) any { return m.endpos })
	property("lastindex", (*match).lastIndex)
	property("lastgroup", (*match).lastGroup)
	property("regs", func(m *match) any {
		var spans value.Tuple
		for _, at := range m.spans {
			spans = append(spans, at.tuple())
		}
		return spans
	})
}

func defineMatchMethods(members *value.Members) {
	method := func(header, help string, body func(m *match, arg any) any) {
		members.Methods(value.Pure(header, help, func(_ *value.Thread, args []any) any {
			return body(args[0].(*match), args[1])
		}))
	}
	method("start(self, group=0, /)", "Where a group starts, or -1.", func(m *match, key any) any {
		return m.spanOf(key).start
	})
	method("end(self, group=0, /)", "Where a group ends, or -1.", func(m *match, key any) any {
		return m.spanOf(key).stop
	})
	method("span(self, group=0, /)", "Where a group starts and ends.", func(m *match, key any) any {
		return m.spanOf(key).tuple()
	})
	method("groups(self, default=None)", "What each group matched.", func(m *match, otherwise any) any {
		return m.allCaptured(m.spans[1:], otherwise)
	})
	method("groupdict(self, default=None)", "What each named group matched.", func(m *match, otherwise any) any {
		named := &value.Dict{}
		for name, number := range m.pattern.names.All() {
			named.Set(name, m.captured(m.spans[number.(int)], otherwise))
		}
		return named
	})
	method("expand(self, template)", `A template with \1 and \g<name> filled in.`, func(m *match, source any) any {
		replacement := m.pattern.parseTemplate(source)
		return m.like(string(replacement.expand(nil, &m.indexed, m.spans)))
	})
	members.Methods(value.Pure("group(self, group=0, /, *more)", "What a group matched, or a tuple for several.",
		matchGroup))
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
