package line

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// The size of a terminal that does not know its own.
const (
	defaultWidth  = 80
	defaultHeight = 24
)

const (
	bracketPastes   = "\x1b[?2004h"
	unbracketPastes = "\x1b[?2004l"
	clearScreen     = "\x1b[H\x1b[2J"
	// eraseDown starts in the first column. It erases that column apart, because tmux
	// copies the screen to its scrollback whenever all is erased from the top corner.
	eraseDown = "\x1b[K \x1b[J\r"
)

// display keeps a picture on the terminal.
type display struct {
	terminal      *os.File
	width, height int

	shown picture
	// hidden counts the rows of a tall picture that are scrolled out of view.
	hidden int
	// cursor is where the cursor is, counted from the first row in view.
	cursor point
}

// write ignores a failure: a terminal that has gone is noticed by the next read.
func (d *display) write(text string) { _, _ = d.terminal.WriteString(text) }

func (d *display) measure() {
	d.width, d.height, _ = term.GetSize(int(d.terminal.Fd()))
	if d.width <= 0 || d.height <= 0 {
		d.width, d.height = defaultWidth, defaultHeight
	}
}

// freshRow writes a mark and then enough spaces to fill a row. In the first
// column that stays in the row, and is erased; anywhere else it wraps.
func (d *display) freshRow() {
	d.measure()
	d.write("⏎" + strings.Repeat(" ", d.width-1) + "\r\x1b[K")
}

// show replaces the picture. Of one taller than the screen it shows a part with the cursor.
func (d *display) show(p picture) {
	rows, cursor := p.wrap(d.width)
	hidden := min(max(len(rows)-d.height, 0), cursor.row)
	rows = rows[hidden:min(hidden+d.height, len(rows))]
	cursor.row -= hidden
	d.write(d.erase() + paint(rows) + "\r" + move(len(rows)-1-cursor.row, 'A') + move(cursor.column, 'C'))
	d.shown, d.hidden, d.cursor = p, hidden, cursor
}

// leave replaces the picture for the last time, and moves below it.
func (d *display) leave(p picture) {
	p.cursor = 0
	rows, _ := p.wrap(d.width)
	d.write(d.erase() + paint(rows) + "\r\n")
	d.forget()
}

func (d *display) clear() {
	d.write(clearScreen)
	d.forget()
}

func (d *display) forget() { d.shown, d.hidden, d.cursor = picture{}, 0, point{} }

func (d *display) erase() string { return "\r" + move(d.cursor.row, 'A') + eraseDown }

func move(steps int, direction byte) string {
	if steps <= 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%d%c", steps, direction)
}

// paint lets the terminal do the wrapping, so that it knows a long line for one
// line when that is copied or rewrapped.
func paint(rows []row) string {
	var text strings.Builder
	current := plain
	restyle := func(style Style) {
		if style != current {
			text.WriteString("\x1b[0" + strings.TrimSuffix(";"+string(style), ";") + "m")
			current = style
		}
	}
	for i, r := range rows {
		for _, c := range r.cells {
			restyle(c.style)
			text.WriteString(c.text)
		}
		switch {
		case i == len(rows)-1:
			restyle(plain)
		case !r.runsOn:
			restyle(plain)
			text.WriteString("\r\n")
		case len(rows[i+1].cells) == 0:
			text.WriteString(" ") // The terminal wraps only when it is given more.
		}
	}
	return text.String()
}
