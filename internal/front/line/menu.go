package line

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// menu is the list of completions under the entry.
type menu struct {
	choices []Choice
	// start is where the word begins, and typed is the word without a choice made.
	start int
	typed string
	// selected is -1 until a choice is made.
	selected int
}

// complete inserts all that the choices agree on, and lists them if there are several.
func (e *Editor) complete() {
	b := e.buffer
	start, choices := e.hooks.Complete(b.text, b.cursor)
	switch len(choices) {
	case 0:
	case 1:
		e.choose(start, choices[0])
	default:
		if shared := sharedStart(choices); len(shared) > b.cursor-start {
			b.replace(start, shared)
		}
		e.menu = &menu{choices: choices, start: start, typed: b.text[start:b.cursor], selected: -1}
	}
}

// choose inserts a choice, and steps over as much of its ending as is there already.
func (e *Editor) choose(start int, choice Choice) {
	b := e.buffer
	after := b.after()
	for _, char := range choice.Ending {
		after = strings.TrimPrefix(after, string(char))
	}
	before := b.text[:start] + choice.Text + choice.Ending
	b.set(before+after, len(before))
}

// sharedStart never ends inside a character, or between a backslash and what it escapes.
func sharedStart(choices []Choice) string {
	shared := choices[0].Text
	for _, choice := range choices {
		for !strings.HasPrefix(choice.Text, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	backslashes := len(shared) - len(strings.TrimRight(shared, `\`))
	return shared[:len(shared)-backslashes%2]
}

// menuKey says whether the key was the menu's. Any other closes the menu.
func (e *Editor) menuKey(k key) bool {
	m, count := e.menu, len(e.menu.choices)
	switch {
	case k == keyTab, k == keyDown:
		m.selected = (m.selected + 1) % count
	case k == keyBackTab, k == keyUp && m.selected >= 0:
		m.selected = (max(m.selected, 0) + count - 1) % count
	case k == keyEnter && m.selected >= 0:
		e.choose(m.start, m.choices[m.selected])
		e.menu = nil
		return true
	case k == keyEscape, k == keyCancel:
		e.buffer.replace(m.start, m.typed)
		e.menu = nil
		return true
	default:
		e.menu = nil
		return false
	}
	e.buffer.replace(m.start, m.choices[m.selected].Text)
	return true
}

const columnGap = "  "

// draw gives the page of the list that has the selection, each row after a line
// end. Choices stand in columns, with their notes if those fit one page.
func (m *menu) draw(width, height int, quiet Style) []Span {
	width, height = max(width-1, 1), max(height-1, 1)
	labelWidth, noted := 1, false
	for _, choice := range m.choices {
		labelWidth = min(max(labelWidth, widthOf(choice.Label)), width)
		noted = noted || choice.Note != "" && len(m.choices) <= height
	}
	columns := (width + len(columnGap)) / (labelWidth + len(columnGap))
	if noted {
		columns = 1
	}
	first := max(m.selected, 0) / (columns * height) * (columns * height)
	page := m.choices[first:min(first+columns*height, len(m.choices))]
	rows := (len(page) + columns - 1) / columns

	var spans []Span
	for row := range rows {
		gap := "\n"
		for i := row; i < len(page); i += rows {
			label := Span{Text: fit(page[i].Label, labelWidth)}
			if first+i == m.selected {
				label.Style = inverse
			}
			spans, gap = append(spans, Span{Text: gap}, label), columnGap
		}
		if noted {
			note := fit(columnGap+page[row].Note, width-labelWidth)
			spans = append(spans, Span{strings.TrimRight(note, " "), quiet})
		}
	}
	if len(page) < len(m.choices) {
		spans = append(spans, Span{fmt.Sprintf("\n%d to %d of %d", first+1, first+len(page), len(m.choices)), quiet})
	}
	return spans
}
