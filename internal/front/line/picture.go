package line

import (
	"strings"

	"github.com/rivo/uniseg"

	"marceau/internal/stream/diag"
)

// cell is one character as a terminal shows it, or a line end.
type cell struct {
	text  string
	width int
	style Style
}

// picture is what is to be on the screen, before it is wrapped to a width.
type picture struct {
	cells []cell
	// cursor is the index of the cell under the cursor.
	cursor int
}

const tabAsSpaces = "    "

func (p *picture) add(spans ...Span) {
	for _, span := range spans {
		for text := range strings.Lines(span.Text) {
			text, ended := strings.CutSuffix(text, "\n")
			p.addInLine(diag.Escape(strings.ReplaceAll(text, "\t", tabAsSpaces)), span.Style)
			if ended {
				p.cells = append(p.cells, cell{text: "\n"})
			}
		}
	}
}

func (p *picture) addInLine(text string, style Style) {
	for state := -1; text != ""; {
		next := cell{style: style}
		next.text, text, next.width, state = uniseg.FirstGraphemeClusterInString(text, state)
		p.cells = append(p.cells, next)
	}
}

// addEntry adds the spans of an entry, with a mark before each line but the
// first, and puts the cursor at a byte offset in them.
func (p *picture) addEntry(spans []Span, cursor int, mark Span) {
	addMarked := func(text string, style Style) {
		for text := range strings.Lines(text) {
			p.add(Span{text, style})
			if strings.HasSuffix(text, "\n") {
				p.add(mark)
			}
		}
	}
	p.cursor = len(p.cells)
	for _, span := range spans {
		cut := max(0, min(cursor, len(span.Text)))
		addMarked(span.Text[:cut], span.Style)
		if cursor > 0 {
			p.cursor = len(p.cells)
		}
		addMarked(span.Text[cut:], span.Style)
		cursor -= len(span.Text)
	}
}

// row is one row of the screen.
type row struct {
	cells []cell
	// runsOn is set if the row is full, and its line goes on in the next.
	runsOn bool
}

// point is a place on the screen, counted from the start of a picture.
type point struct{ column, row int }

// wrap cuts the picture into rows, and finds the cursor. A cursor that is past the
// end of a full row gets a row of its own.
func (p *picture) wrap(width int) (rows []row, cursor point) {
	var current row
	column := 0
	makeRoom := func(needed int) {
		if column+needed > width && column > 0 {
			if column < width { // Terminals differ over a wide character in the last column.
				current.cells = append(current.cells, cell{text: " ", width: 1})
			}
			rows = append(rows, row{current.cells, true})
			current = row{}
			column = 0
		}
	}
	for i := range len(p.cells) + 1 {
		next := cell{text: "\n"}
		if i < len(p.cells) {
			next = p.cells[i]
		}
		if i == p.cursor {
			makeRoom(max(next.width, 1))
			cursor = point{column, len(rows)}
		}
		if next.text == "\n" {
			rows, current, column = append(rows, current), row{}, 0
			continue
		}
		makeRoom(next.width)
		current.cells = append(current.cells, next)
		column += next.width
	}
	return rows, cursor
}

// fit gives one line of text that is exactly some columns wide.
func fit(text string, width int) string {
	var p picture
	p.addInLine(diag.Escape(text), plain)
	ellipsis := ""
	if widthOf(text) > width && width > 0 {
		ellipsis, width = "…", width-1
	}
	var fitted strings.Builder
	for _, c := range p.cells {
		if c.width > width {
			break
		}
		fitted.WriteString(c.text)
		width -= c.width
	}
	return fitted.String() + ellipsis + strings.Repeat(" ", max(width, 0))
}

func widthOf(text string) int { return uniseg.StringWidth(diag.Escape(text)) }
