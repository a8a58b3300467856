package reader

import (
	"fmt"
	"slices"
	"strings"
)

// maxCells is the most cells in one record.
const maxCells = 1_000_000

var (
	errOpenQuote = advise(`inside quotes, a quote is written ""; if quotes are only text, use --quotes none`,
		"a quote opens a cell, and nothing closes it (a cell holds at most %d MiB)", maxRecord>>20)
	errTooWide = fmt.Errorf("the line has over %d cells", maxCells)
)

// record is one line of a table, or several if a quoted cell spans them.
type record struct {
	cells []string // Empty for an empty line.
	lines int
	// untidy means that text follows a closing quote, as it does if the separator is wrong.
	untidy      bool
	quotedFirst bool
	padded      bool // White space stands before an opening quote.
	err         error
}

// split reads the record that text starts with, reusing r's memory, and gives the rest.
func (r *record) split(text string, d *dialect) (rest string) {
	rest = r.splitQuoted(text, d)
	if r.padded && d.width > 1 && len(r.cells) != d.width {
		// A quote after a space is mere text in a line that has the table's width only that way.
		strict, literal := *d, record{}
		strict.quotes = StrictQuotes
		if after := literal.splitQuoted(text, &strict); literal.err == nil && len(literal.cells) == d.width {
			*r, rest = literal, after
		}
	}
	if d.separator != "\t" || d.width < 2 || r.err == nil && r.lines == 1 && len(r.cells) >= d.width {
		return rest
	}
	// Most programs that write tabs quote nothing, so lines that are whole rows as they stand are rows.
	for spanned := text[:len(text)-len(rest)]; spanned != ""; {
		var line string
		line, spanned = cutLine(spanned)
		if line != "" && strings.Count(line, "\t") != d.width-1 {
			return rest
		}
	}
	line, rest := cutLine(text)
	if line != "" && !d.isComment(line) {
		*r = record{cells: r.cells[:0], lines: 1}
		for cell := range strings.SplitSeq(line, "\t") {
			r.cells = append(r.cells, d.salvage(cell))
		}
	}
	return rest
}

func (r *record) splitQuoted(text string, d *dialect) (rest string) {
	*r = record{cells: r.cells[:0], lines: 1}
	line, rest := cutLine(text)
	if d.isComment(line) || line == endMark {
		return rest
	}
	for more := line != ""; more; {
		start, cell, end := text, "", 0
		opened := d.skipPadding(text)
		if d.quotes != NoQuotes && strings.HasPrefix(opened, `"`) {
			r.padded = r.padded || len(opened) < len(text)
			closing := d.closingQuote(opened)
			if closing < 0 {
				r.err = errOpenQuote
				return rest
			}
			cell, text = d.unescape(opened[1:closing]), d.skipPadding(opened[closing+1:])
			end = len(start) - len(text)
			switch {
			case end <= len(line):
				line = line[end:]
			case text == "" || isLineEnd(text[0]) || strings.HasPrefix(text, d.separator):
				spanned, _ := countLines(start[:end])
				r.lines += spanned
				line, rest = cutLine(text)
			default:
				r.err = errOpenQuote
				return rest
			}
			r.quotedFirst = r.quotedFirst || len(r.cells) == 0
		}
		plain, after, found := strings.Cut(line, d.separator)
		text = text[len(line)-len(after):]
		line = after
		more = found
		if end == 0 {
			cell = plain
		} else if plain != "" {
			cell, r.untidy = d.salvage(start[:end+len(plain)]), true
		}
		if len(r.cells) < maxCells {
			r.cells = append(r.cells, cell)
		} else {
			r.err = errTooWide
		}
	}
	return rest
}

// fits says whether any cells beyond a width are white space.
func (r *record) fits(width int) bool {
	return !slices.ContainsFunc(r.cells[width:], func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// filled is the number of cells, not counting empty ones at the end.
func (r *record) filled() int {
	for i, cell := range slices.Backward(r.cells) {
		if cell != "" {
			return i + 1
		}
	}
	return 0
}

// isBlank tells a line of empty cells, or of white space alone.
func (r *record) isBlank() bool {
	return r.err == nil && (r.filled() == 0 || len(r.cells) == 1 && strings.TrimSpace(r.cells[0]) == "")
}
