package help

import (
	"strings"

	"github.com/rivo/uniseg"

	"marceau/internal/format/show"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/types/color"
)

// Style is how a page is set as text.
type Style struct {
	Width int
	// Colors is nil for plain text, which keeps the backquotes around code.
	Colors *color.Scheme
}

// StyleOf is the style that suits a session's output.
func StyleOf(shell op.Shell) Style {
	width := show.Width(shell.Output(), shell.Environ())
	return Style{Width: min(width, widestPage), Colors: color.For(shell, shell.Output())}
}

const (
	// Lines longer than widestPage are hard to read.
	widestPage = 100
	indent     = "  "
	// A longer term than widestTerm has its meaning on the next line.
	widestTerm = 24
)

// Text sets the page, without a final line end.
func (p *Page) Text(style Style) string {
	parts := []string{style.paint(color.HelpName, p.Title)}
	for _, b := range p.blocks {
		parts = append(parts, b.text(style))
	}
	return strings.Join(parts, "\n\n")
}

// paint colours a line of text, and shows any control characters of its own escaped.
func (s Style) paint(key color.Key, text string) string {
	if text == "" {
		return ""
	}
	return s.Colors.Paint(key, diag.Escape(text))
}

func (h heading) text(style Style) string   { return style.paint(color.HelpBold, string(h)) }
func (p paragraph) text(style Style) string { return style.wrap(string(p), 0) }

func (v verbatim) text(style Style) string {
	lines := strings.Split(string(v), "\n")
	for i, line := range lines {
		if command, typed := strings.CutPrefix(line, "$ "); typed {
			lines[i] = indent + "$ " + style.paint(color.HelpReference, command)
		} else if line != "" {
			lines[i] = indent + diag.Escape(line)
		}
	}
	return strings.Join(lines, "\n")
}

func (list definitions) text(style Style) string {
	termWidth := 0
	for _, d := range list {
		if width := uniseg.StringWidth(d.term); width <= min(widestTerm, style.Width/3) {
			termWidth = max(termWidth, width)
		}
	}
	margin := termWidth + 2*len(indent)
	lines := make([]string, len(list))
	for i, d := range list {
		gap := "\n" + strings.Repeat(" ", margin)
		if width := uniseg.StringWidth(d.term); width <= termWidth {
			gap = strings.Repeat(" ", termWidth-width) + indent
		}
		lines[i] = indent + style.paint(color.HelpReference, d.term)
		if d.meaning != "" {
			lines[i] += gap + style.wrap(d.meaning, margin)
		}
	}
	return strings.Join(lines, "\n")
}

// wrap fills lines that start at a margin. The first is already there.
func (s Style) wrap(prose string, margin int) string {
	var text strings.Builder
	column, inCode := margin, false
	for word := range strings.FieldsSeq(prose) {
		width := uniseg.StringWidth(word)
		if s.Colors != nil {
			width -= strings.Count(word, "`")
			word = s.paintCode(word, &inCode)
		} else {
			word = diag.Escape(word)
		}
		if column > margin && column+1+width > s.Width {
			text.WriteString("\n" + strings.Repeat(" ", margin))
			column = margin
		} else if column > margin {
			text.WriteByte(' ')
			column++
		}
		text.WriteString(word)
		column += width
	}
	return text.String()
}

// paintCode puts colour in place of a word's backquotes.
func (s Style) paintCode(word string, inCode *bool) string {
	pieces := strings.Split(word, "`")
	for i, piece := range pieces {
		*inCode = *inCode != (i > 0)
		if *inCode {
			pieces[i] = s.paint(color.HelpReference, piece)
		} else {
			pieces[i] = diag.Escape(piece)
		}
	}
	return strings.Join(pieces, "")
}
