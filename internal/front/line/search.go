package line

import "strings"

// search is the state of Ctrl-R.
type search struct {
	original, query string
	// skipped counts the different matches that are newer than the one shown.
	skipped int
	failing bool
}

// searchKey says whether the key was the search's. Any other ends the search,
// and acts on the entry that was found.
func (e *Editor) searchKey(k key) bool {
	s := e.search
	switch {
	case k == keySearch:
		e.find(s.query, s.skipped+1)
	case k == keySearchBack:
		e.find(s.query, max(s.skipped-1, 0))
	case k == keyBackspace:
		e.find(strings.TrimSuffix(s.query, lastCharacter(s.query)), 0)
	case k == keyPaste:
		e.find(s.query+e.input.paste(), 0)
	case k.isText():
		e.find(s.query+string(k)+e.input.moreText(), 0)
	case k == keyCancel, k == keyInterrupt:
		e.buffer.set(s.original, len(s.original))
		e.search = nil
	default:
		e.search = nil
		return false
	}
	return true
}

// find shows a match for a query, if there is one after skipping some.
func (e *Editor) find(query string, skip int) {
	s := e.search
	s.query = query
	seen := map[string]bool{}
	for entry := range e.hooks.Recent() {
		if s.index(entry) < 0 {
			continue
		}
		seen[entry] = true
		if len(seen) > skip {
			s.skipped, s.failing = skip, false
			e.buffer.set(entry, len(entry))
			return
		}
	}
	s.failing = len(seen) == 0
}

// index finds the query in text. A query without capitals matches ASCII letters in either case.
func (s *search) index(text string) int {
	if s.query == strings.ToLower(s.query) {
		lower := []byte(text)
		for i, b := range lower {
			if 'A' <= b && b <= 'Z' {
				lower[i] += 'a' - 'A'
			}
		}
		text = string(lower)
	}
	return strings.Index(text, s.query)
}

func (s *search) highlight(text string) []Span {
	start := s.index(text)
	if start < 0 {
		return []Span{{Text: text}}
	}
	end := start + len(s.query)
	return []Span{{Text: text[:start]}, {text[start:end], inverse}, {Text: text[end:]}}
}

func (s *search) status() string {
	if s.failing {
		return "search (no match): " + s.query
	}
	return "search: " + s.query
}
