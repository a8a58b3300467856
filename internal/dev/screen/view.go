package screen

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
)

// View is the screen at one moment.
type View struct {
	// Rows have no spaces at their ends, and the empty ones at the bottom are left out.
	Rows []string
	// Column and Row are where the cursor is, from 0.
	Column, Row int
	// Alternate is set while a full-screen program has switched screens.
	Alternate bool

	colors map[[2]int]color.Color
}

// View gives the screen as it is now.
func (s *Screen) View() View {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	cursor := s.emulator.CursorPosition()
	v := View{Column: cursor.X, Row: cursor.Y, Alternate: s.emulator.IsAltScreen(), colors: map[[2]int]color.Color{}}
	for row := range s.emulator.Height() {
		var text strings.Builder
		for column := range s.emulator.Width() {
			if cell := s.emulator.CellAt(column, row); cell != nil {
				text.WriteString(cell.Content)
				if cell.Style.Fg != nil {
					v.colors[[2]int{column, row}] = cell.Style.Fg
				}
			}
		}
		v.Rows = append(v.Rows, strings.TrimRight(text.String(), " "))
	}
	for len(v.Rows) > v.Row+1 && v.Rows[len(v.Rows)-1] == "" {
		v.Rows = v.Rows[:len(v.Rows)-1]
	}
	return v
}

// Text is the rows, with line ends between them.
func (v View) Text() string { return strings.Join(v.Rows, "\n") }

// CursorRow is the text of the row that the cursor is on.
func (v View) CursorRow() string { return v.Rows[v.Row] }

// HasRow says whether some row is exactly text.
func (v View) HasRow(text string) bool { return slices.Contains(v.Rows, text) }

// Color is the colour of a character, or nil for the terminal's own.
func (v View) Color(column, row int) color.Color { return v.colors[[2]int{column, row}] }

// AtPrompt says whether the cursor is after a prompt that ends in "$ ", with nothing typed.
func (v View) AtPrompt() bool {
	row := v.CursorRow()
	return strings.HasSuffix(row, "$") && v.Column > len([]rune(row))
}

func (v View) String() string {
	return fmt.Sprintf("| %s\ncursor at column %d of row %d", strings.Join(v.Rows, "\n| "), v.Column, v.Row)
}
