package json

import (
	"slices"
	"strings"
	"sync"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Beyond these limits, objects are maps rather than the records of a table.
const (
	mostKeys      = 500
	mostFollowers = 64
	mostPaths     = 1 << 14
	// mostSlots bounds the number of a table's layouts times that of its columns.
	mostSlots = 1 << 15
	// skimmedDepth is how deep a cell may be nested.
	skimmedDepth = 64
)

// scanner finds the members of objects. It learns which keys follow which, so that it mostly has only to compare
// the text with what it has seen.
type scanner struct {
	root  keyPath
	paths int
	// ids numbers the keys, and names has each.
	ids   map[string]int
	names []string
	// overflowed is set once an object has passed a limit.
	overflowed bool
}

// keyPath is the keys that an object has up to some member.
type keyPath struct {
	// written is the last of them as it stood in the text, from the end of the value before it to its own.
	written string
	// words has the start of that, and masks marks its bytes there.
	words, masks [2]uint64
	ids          []int
	followers    []*keyPath
	// header has the names, once an object has ended here.
	header *stream.Header
	// code is the number, plus one, of its layout in the table that is being made.
	code int32
}

var scanners = sync.Pool{New: func() any { return &scanner{ids: map[string]int{}} }}

// span is where a value is in a text.
type span struct{ start, end int32 }

// object appends the places of the members of the object that is all the rest of a text. It gives their keys, or
// nil if the text is anything else, or unusual.
func (s *scanner) object(spans []span, text string, i int) ([]span, *keyPath) {
	i = skimSpace(text, i)
	for path := &s.root; ; {
		var next *keyPath
		for _, follower := range path.followers {
			if follower.standsAt(text, i) {
				next = follower
				break
			}
		}
		if next == nil && s.endsAt(path, text, i) {
			return spans, path
		} else if next == nil {
			next = s.learn(path, text, i)
		}
		if next == nil {
			return spans, nil
		}
		path, i = next, i+len(next.written)
		if byteAt(text, i) <= ' ' {
			i = skimSpace(text, i)
		}
		start := i
		if byteAt(text, i) == '"' {
			i = skimString(text, i)
		} else {
			i = skim(text, i, skimmedDepth)
		}
		spans = append(spans, span{int32(start), int32(i)})
	}
}

func (p *keyPath) standsAt(text string, i int) bool {
	if i+16 > len(text) || len(p.written) > 16 {
		return strings.HasPrefix(text[i:], p.written)
	}
	rest := text[i : i+16]
	return (value.Word(rest)^p.words[0])&p.masks[0]|(value.Word(rest[8:])^p.words[1])&p.masks[1] == 0
}

// wordsOf gives the first sixteen bytes of a text.
func wordsOf(text string) [2]uint64 {
	text += strings.Repeat("\x00", 16)
	return [2]uint64{value.Word(text), value.Word(text[8:])}
}

func (s *scanner) endsAt(path *keyPath, text string, i int) bool {
	if path == &s.root {
		if byteAt(text, i) != '{' {
			return false
		}
		i++
	}
	i = skimSpace(text, i)
	return byteAt(text, i) == '}' && skimSpace(text, i+1) == len(text)
}

// learn reads a key that has not yet followed a path, or gives nil.
func (s *scanner) learn(path *keyPath, text string, i int) *keyPath {
	due, before := byte(','), skimSpace(text, i)
	if path == &s.root {
		due = '{'
	}
	end := skimKey(text, before+1)
	if byteAt(text, before) != due || end == len(text) {
		return nil
	}
	if len(path.ids) == mostKeys || len(path.followers) == mostFollowers || s.paths > mostPaths {
		s.overflowed = true
		return nil
	}
	id := s.idOf(text[before+1 : end-1])
	if slices.Contains(path.ids, id) {
		return nil
	}
	next := &keyPath{written: strings.Clone(text[i:skimSpace(text, end)]), ids: append(slices.Clip(path.ids), id)}
	next.words, next.masks = wordsOf(next.written), wordsOf(strings.Repeat("\xff", len(next.written)))
	path.followers = append(path.followers, next)
	s.paths++
	return next
}

func (s *scanner) idOf(quoted string) int {
	name := decodeValid(quoted, nil).(string)
	id, known := s.ids[name]
	if !known {
		id = len(s.names)
		s.ids[name], s.names = id, append(s.names, name)
	}
	return id
}

func (s *scanner) headerOf(ids []int) *stream.Header {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = s.names[id]
	}
	return stream.RecordShape(names).Record
}
