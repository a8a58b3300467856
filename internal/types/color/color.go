// Package color holds the Color value and a session's COLOR_SCHEME, and decides
// whether an output gets colour at all.
package color

import (
	"fmt"

	"marceau/internal/value"
)

// Type is the type of a Color.
var Type = value.NewType("Color", nil)

// The styles, which combine.
const (
	Bold   = 1
	Italic = 2
)

// Reset is the escape sequence that ends any colour.
const Reset = "\x1b[0m"

// brightest is the largest component in the terminal's cube of colours.
const brightest = 5

// Color is a colour of the terminal, with a style.
type Color struct{ R, G, B, Style int }

// Start is the escape sequence that selects the colour, and no other style than its own.
func (c Color) Start() string { return "\x1b[0;" + c.Codes() + "m" }

// Codes is the parameters of an SGR sequence for the colour and its style.
func (c Color) Codes() string {
	style := [...]string{"", "1;", "3;", "1;3;"}[c.Style]
	return fmt.Sprintf("%s38;5;%d", style, 16+36*c.R+6*c.G+c.B)
}

// Paint gives text in the colour.
func (c Color) Paint(text string) string { return c.Start() + text + Reset }

// Type implements value.Object.
func (c Color) Type() *value.Type { return Type }

// Repr implements value.Representable.
func (c Color) Repr(p *value.Printer) {
	style := [...]string{"", ", BOLD", ", ITALIC", ", BOLD | ITALIC"}[c.Style]
	p.Text(fmt.Sprintf("Color(%d, %d, %d%s)", c.R, c.G, c.B, style))
}

// Equal implements value.Comparable.
func (c Color) Equal(other any, _ value.Nesting) bool {
	that, ok := other.(Color)
	return ok && c == that
}

// Hash implements value.Hashable.
func (c Color) Hash(value.Nesting) int { return value.HashString(c.Start()) }

func init() {
	Type.Define(func(m *value.Members) {
		m.Constructor(value.Pure("Color(r, g, b, style=0)",
			"A terminal colour: components from 0 to 5, and a style of BOLD, ITALIC or both.", newColor))
		m.Property("r", func(_ *value.Thread, self any) any { return self.(Color).R })
		m.Property("g", func(_ *value.Thread, self any) any { return self.(Color).G })
		m.Property("b", func(_ *value.Thread, self any) any { return self.(Color).B })
		m.Property("style", func(_ *value.Thread, self any) any { return self.(Color).Style })
	})
}

func newColor(_ *value.Thread, args []any) any {
	c := Color{value.ToInt(args[0]), value.ToInt(args[1]), value.ToInt(args[2]), value.ToInt(args[3])}
	if min(c.R, c.G, c.B) < 0 || max(c.R, c.G, c.B) > brightest {
		panic(value.ValueError.New("a colour's components go from 0 to %d, not (%d, %d, %d)", brightest, c.R, c.G, c.B))
	}
	if c.Style&^(Bold|Italic) != 0 {
		panic(value.ValueError.New("a colour's style is 0, BOLD, ITALIC or BOLD | ITALIC, not %d", c.Style))
	}
	return c
}
