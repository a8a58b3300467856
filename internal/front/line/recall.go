package line

import (
	"strings"
	"unicode"
)

// maxRecalled is how many different entries Up goes through.
const maxRecalled = 10_000

// walk is the state of a walk through history with Up and Down.
type walk struct {
	begun bool
	// shown is what the last step gave. Once that is edited, Up starts a new walk.
	shown string
	// underWay is set while no other key has been pressed.
	underWay bool
}

func (e *Editor) walkHistory(k key) {
	b := e.buffer
	if !e.walk.begun || e.walk.shown != b.text {
		if k == keyDown {
			return
		}
		entries := e.entriesWith(b.text)
		if len(entries) == 0 {
			entries = e.entriesWith("")
		}
		b.remember(entries)
	}
	b.press(k)
	e.walk = walk{begun: true, shown: b.text, underWay: true}
}

// entriesWith gives the different entries that go on from a prefix, the newest first.
func (e *Editor) entriesWith(prefix string) []string {
	var entries []string
	seen := map[string]bool{e.buffer.text: true}
	for entry := range e.hooks.Recent() {
		if strings.HasPrefix(entry, prefix) && !seen[entry] {
			seen[entry] = true
			entries = append(entries, entry)
			if len(entries) == maxRecalled {
				break
			}
		}
	}
	return entries
}

// suggestion is the rest of the latest entry that starts with what has been typed.
func (e *Editor) suggestion() string {
	b := e.buffer
	if b.text == "" || b.after() != "" || e.walk.begun && e.walk.shown == b.text {
		return ""
	}
	for entry := range e.hooks.Recent() {
		if rest, ok := strings.CutPrefix(entry, b.text); ok {
			return rest
		}
	}
	return ""
}

// acceptSuggestion takes the suggestion, or a word of it, if the key moves over it.
func (e *Editor) acceptSuggestion(k key) bool {
	if k != keyRight && k != keyEnd && k != keyWordRight {
		return false
	}
	suggested := e.suggestion()
	if k == keyWordRight {
		word := len(suggested) - len(strings.TrimLeftFunc(suggested, unicode.IsSpace))
		if end := strings.IndexFunc(suggested[word:], unicode.IsSpace); end >= 0 {
			suggested = suggested[:word+end]
		}
	}
	if suggested != "" {
		e.buffer.insert(suggested)
	}
	return suggested != ""
}

// insertLastWord inserts the last word of the latest entry. Pressed again, it goes to the entry before.
func (e *Editor) insertLastWord() {
	last := &e.lastWord
	if e.lastKey != keyLastWord {
		last.text, last.back = "", 0
	}
	skip := last.back
	for entry := range e.hooks.Recent() {
		skip--
		if skip < 0 {
			word := e.hooks.LastWord(entry)
			e.buffer.replace(e.buffer.cursor-len(last.text), word)
			last.text, last.back = word, last.back+1
			return
		}
	}
}
