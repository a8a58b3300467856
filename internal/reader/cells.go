package reader

import (
	"fmt"
	"slices"
	"strings"
)

// maxCells is the most cells in one record.
const maxCells = 1_000_000

var (
	errOpenQuote = advise(`inside quotes, a quote is written ""`,
		"a quote opens a cell, and nothing closes it (a cell holds at most %d MiB)", maxRecord>>20)
	errTooWide = fmt.Errorf("the line has over %d cells", maxCells)
)

// record is one line of a table, or several if a quoted cell spans them.
type record struct {
	cells []string // Empty for an empty line.
	lines int
	// untidy means that text follows a closing quote, as it does if the separator is wrong.
	untidy bool
	err    error
}

// split reads the record that text starts with, reusing r's memory, and gives the rest.
func (r *record) split(text, separator string) (rest string) {
	*r = record{cells: r.cells[:0], lines: 1}
	line, rest := cutLine(text)
	for more := line != ""; more; {
		quoted := ""
		if strings.HasPrefix(line, `"`) {
			end := closingQuote(text)
			if end < 0 {
				r.err = errOpenQuote
				return rest
			}
			quoted = strings.ReplaceAll(text[1:end], `""`, `"`)
			if end < len(line) {
				line = line[end+1:]
			} else {
				spanned, _ := countLines(text[:end])
				r.lines += spanned
				line, rest = cutLine(text[end+1:])
			}
			text = text[end+1:]
			r.untidy = r.untidy || line != "" && !strings.HasPrefix(line, separator)
		}
		plain, after, found := strings.Cut(line, separator)
		text, line, more = text[len(line)-len(after):], after, found
		if len(r.cells) < maxCells {
			r.cells = append(r.cells, quoted+plain)
		} else {
			r.err = errTooWide
		}
	}
	return rest
}

// closingQuote finds the partner of the quote that text starts with, or gives -1.
func closingQuote(text string) int {
	for at := 1; ; at += 2 {
		quote := strings.IndexByte(text[at:], '"')
		if quote < 0 {
			return -1
		}
		if at += quote; at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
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
