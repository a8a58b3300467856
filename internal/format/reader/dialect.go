package reader

import (
	"strings"
)

// Quotes is a way to quote cells.
type Quotes int

// The ways. All but StrictQuotes drop white space around a quoted cell.
const (
	FindQuotes Quotes = iota
	DoubledQuotes
	BackslashQuotes
	StrictQuotes
	NoQuotes
)

// dialect is how a table's text divides into records and cells.
type dialect struct {
	separator string
	quotes    Quotes
	comment   string
	// width is the number of headings, or else the usual number of cells. It is zero until it is known.
	width int
}

func (d dialect) with(separator string) dialect {
	d.separator = separator
	return d
}

func (d *dialect) isComment(line string) bool {
	return d.comment != "" && strings.HasPrefix(line, d.comment)
}

// isPadding tells the white space that may stand around a quoted cell.
func (d *dialect) isPadding(c byte) bool {
	return (c == ' ' || c == '\t') && c != d.separator[0] && d.quotes != StrictQuotes
}

func (d *dialect) skipPadding(text string) string {
	for text != "" && d.isPadding(text[0]) {
		text = text[1:]
	}
	return text
}

// closingQuote finds the partner of the quote that text starts with, or gives -1.
func (d *dialect) closingQuote(text string) int {
	for at := 1; at < len(text); at++ {
		switch {
		case text[at] == '\\' && d.quotes == BackslashQuotes:
			at++
		case text[at] != '"':
		case at+1 == len(text) || text[at+1] != '"':
			return at
		default:
			at++
		}
	}
	return -1
}

var backslashEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `""`, `"`)

func (d *dialect) unescape(inner string) string {
	if d.quotes == BackslashQuotes {
		return backslashEscapes.Replace(inner)
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}

// salvage gives the text of a cell whose bounds are known and whose quotes are in
// doubt. It drops only a pair that plainly encloses the whole.
func (d *dialect) salvage(raw string) string {
	cell := strings.Trim(raw, " \t")
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return raw
	}
	inner := cell[1 : len(cell)-1]
	escaped := dialect{quotes: BackslashQuotes}
	switch {
	case d.closingQuote(cell) == len(cell)-1:
		return d.unescape(inner)
	case d.quotes == FindQuotes && escaped.closingQuote(cell) == len(cell)-1:
		return escaped.unescape(inner)
	}
	// In "Up" and "Down" the second quote closes the first; in "the "Mill" inn" it opens a pair.
	first := strings.IndexByte(inner, '"')
	opens := first == 0 || first > 0 && strings.ContainsAny(inner[first-1:first], " ([=:\\")
	if opens && strings.Count(inner, `"`)%2 == 0 {
		return inner
	}
	return raw
}

// withQuotesOf takes backslashes for escapes if that makes an ill-formed sample whole.
func (d dialect) withQuotesOf(sample string) dialect {
	if d.quotes != FindQuotes || !strings.Contains(sample, `\"`) {
		return d
	}
	escaped := d
	escaped.quotes = BackslashQuotes
	// The end of a sample may fall inside a cell, so an open quote there proves nothing.
	if untidy, open := escaped.countFaults(sample); untidy == 0 && open <= 1 {
		if untidyBefore, openBefore := d.countFaults(sample); untidyBefore+openBefore > open {
			return escaped
		}
	}
	return d
}

func (d *dialect) countFaults(sample string) (untidy, open int) {
	var r record
	for sample != "" {
		sample = r.split(sample, d)
		if r.err != nil {
			open++
		} else if r.untidy {
			untidy++
		}
	}
	return untidy, open
}
