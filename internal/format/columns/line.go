package columns

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"marceau/internal/value"
)

// word is text without spaces, or a run of such words.
type word struct {
	text string
	// offset is in bytes, and left and right are places on the screen.
	offset, left, right int
}

func (w word) overlaps(other word) bool { return w.left < other.right && other.left < w.right }

type line struct {
	number int
	text   string
	words  []word
}

func split(number int, text string) line {
	const tabStop = 8
	l, place := line{number: number, text: text}, 0
	for offset := 0; offset < len(text); {
		length := strings.IndexAny(text[offset:], " \t")
		if length < 0 {
			length = len(text) - offset
		}
		switch {
		case length > 0:
			w := word{text[offset : offset+length], offset, place, place + length}
			if !value.IsASCII(w.text) {
				w.right = place + uniseg.StringWidth(w.text)
			}
			l.words = append(l.words, w)
			offset += length
			place = w.right
		case text[offset] == '\t':
			offset, place = offset+1, place+tabStop-place%tabStop
		default:
			offset, place = offset+1, place+1
		}
	}
	return l
}

// isRule says whether the line is blank, or only underlines the headings. A lone dash stands for a missing value.
func (l line) isRule() bool {
	return len(l.words) == 0 ||
		strings.Trim(l.text, " \t-=+─") == "" &&
			slices.ContainsFunc(l.words, func(w word) bool { return len(w.text) > 2 })
}

// join makes one word of two and what lies between them.
func (l line) join(first, last word) word {
	return word{l.text[first.offset : last.offset+len(last.text)], first.offset, first.left, last.right}
}

// cells goes by where the words stand, so that a cell may be empty or hold spaces. But where one wide value has pushed
// the others aside, as in the output of ps, it goes by their order.
func (l line) cells(headings []word) (cells []string, ok bool) {
	placed, ok := l.place(headings)
	if !ok || len(l.words) >= len(headings) && hasGap(placed) && !isAligned(placed, headings) {
		if len(l.words) < len(headings) {
			return nil, false
		}
		last := len(headings) - 1
		placed = append(slices.Clone(l.words[:last]), l.join(l.words[last], l.words[len(l.words)-1]))
	}
	cells = make([]string, len(placed))
	for i, cell := range placed {
		cells[i] = cell.text
	}
	return cells, true
}

func hasGap(cells []word) bool { return slices.Contains(cells, word{}) }

func isAligned(cells, headings []word) bool {
	for i, cell := range cells {
		if cell.text != "" && cell.left != headings[i].left && cell.right != headings[i].right {
			return false
		}
	}
	return true
}

// place puts each word under its heading. It fails if one is under two.
func (l line) place(headings []word) (cells []word, ok bool) {
	cells = make([]word, len(headings))
	column, last := 0, len(headings)-1
	for i, w := range l.words {
		for column < last && l.isPast(i, headings[column], headings[column+1]) {
			column++
		}
		switch {
		case column < last && w.overlaps(headings[column+1]):
			return nil, false
		case cells[column].text == "":
			cells[column] = w
		default:
			cells[column] = l.join(cells[column], w)
		}
	}
	return cells, true
}

// isPast says whether a word belongs to some column after a heading's.
func (l line) isPast(position int, heading, next word) bool {
	w := l.words[position]
	switch {
	case w.left < heading.right:
		return false
	case w.right > next.left:
		return true
	case position > 0 && w.left == l.words[position-1].right+1:
		return false
	}
	// It stands between the two. It may start a cell that is aligned to the right.
	for _, later := range l.words[position+1:] {
		if later.left != w.right+1 || w.right >= next.right {
			break
		}
		w = later
	}
	return w.right == next.right
}
