package show

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// gap stands between columns.
const gap = "  "

// cell is a value as one line of text that is safe to show.
type cell struct {
	text  string
	width int
	kind  cellKind
}

type cellKind uint8

const (
	blankCell   cellKind = iota // It says nothing about its column.
	numberCell                  // A number.
	numeralCell                 // Text that reads as a number, as in a CSV file.
	textCell
)

func newCell(v any) cell {
	c := cell{text: diag.Escape(value.Str(v)), kind: textCell}
	c.width = len(c.text)
	if !value.IsASCII(c.text) {
		c.width = uniseg.StringWidth(c.text)
	}
	switch v.(type) {
	case nil:
		c.kind = blankCell
	case int, float64, *big.Int, value.Real:
		c.kind = numberCell
	case string:
		if c.text == "" {
			c.kind = blankCell
		} else if isNumeral(c.text) {
			c.kind = numeralCell
		}
	}
	return c
}

func isNumeral(text string) bool {
	digits := strings.TrimLeft(text, "+-")
	return strings.Trim(digits, "0123456789.,") == "" && strings.Trim(digits, ".,") != ""
}

// padded gives the text with spaces on one side, up to a width.
func (c cell) padded(width int, right bool) string {
	spaces := strings.Repeat(" ", max(width-c.width, 0))
	if right {
		return spaces + c.text
	}
	return c.text + spaces
}

// shortened gives a cell that is at most so wide.
func (c cell) shortened(width int) cell {
	if c.width <= width {
		return c
	}
	end, used := 0, 0
	for clusters := uniseg.NewGraphemes(c.text); clusters.Next() && used+clusters.Width() < width; {
		_, end = clusters.Positions()
		used += clusters.Width()
	}
	return cell{c.text[:end] + "…", used + 1, c.kind}
}

const usualWidth = 80

// Width gives the columns of the output's terminal, or else what COLUMNS says.
func Width(output *stream.Output, environ *process.Environ) int {
	if file := output.File(); file != nil {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	// A terminal's own size is sixteen bits, too.
	if width, err := strconv.ParseUint(environ.Get("COLUMNS"), 10, 16); err == nil && width > 0 {
		return int(width)
	}
	return usualWidth
}
