package reader

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"marceau/internal/base/textual"
	"marceau/internal/format/infer"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// What is here looks for the lines of a table that are not its data.

const fence = "```"

// opensFence tells text that was copied from Markdown with the line above it.
func opensFence(text string) bool {
	line, _ := cutLine(text)
	language, ok := strings.CutPrefix(line, fence)
	return ok && !strings.ContainsFunc(strings.TrimSpace(language), func(char rune) bool {
		return char > 'z' || !isAlphanumeric(byte(char))
	})
}

func (t *table) isFence(r *record) bool {
	return t.fenced && len(r.cells) == 1 && strings.TrimSpace(r.cells[0]) == fence
}

// doubtSeparator warns of a table that its separator leaves in one column, and another would divide.
func (s *Source) doubtSeparator(sample string, d dialect) {
	lines := survey(sample, d)
	if len(lines) < 2 || slices.ContainsFunc(lines, func(l sampleLine) bool { return len(l.cells) > 1 && !l.untidy }) {
		return
	}
	for _, separator := range "," + rivalSeparators {
		if other := try(sample, d.with(string(separator))); other.steady == len(other.lines) {
			s.warn("if that is its separator, use --delimiter "+delimiterFlag(other.separator),
				"%s is read as one column, though every line has %s", s.input.Name, value.Repr(other.separator))
			return
		}
	}
	if isAligned(lines) {
		s.warn("if spaces divide its columns, use --columns",
			"%s is read as one column, though spaces divide every line",
			s.input.Name)
	}
}

func delimiterFlag(separator string) string {
	if separator == "\t" {
		return "tab"
	}
	return textual.ShellQuote(separator)
}

// isAligned tells lines that all have as many words, with a column of numbers below a name.
func isAligned(lines []sampleLine) bool {
	var divided []sampleLine
	for _, line := range lines {
		if len(line.cells) != 1 || line.quotedFirst {
			return false
		}
		divided = append(divided, sampleLine{record: record{cells: strings.Fields(line.cells[0])}})
	}
	width, steady := usualWidth(divided)
	return width > 1 && steady == len(divided) && steady > 2 && headsNumbers(divided)
}

// doubtHeadings warns of headings that read as one more row: each above a typed column has its type.
func (s *Source) doubtHeadings(t *typing) {
	if s.options.Skip != nil || s.options.Records.Names != nil {
		return
	}
	headings := t.class.Headings()
	fitting := 0
	for i, kind := range t.types {
		if kind.Kind == infer.Text || t.wasEmpty[i] || headings[i] == "" {
			continue
		}
		if _, fits := kind.Parse(headings[i]); !fits {
			return
		}
		fitting++
	}
	if fitting > 0 && !couldBeHeadings(headings) {
		s.warn("if it has none, name its columns with --names A,B,...; if they are right, say so with --skip 0",
			"the headings of %s look like data: %s", s.input.Name, listNames(headings[:min(len(headings), 5)]))
	}
}

// doubtFirstRow warns of a row that reads as the true headings, below a line that names groups of columns. It has
// not been observed.
func (s *Source) doubtFirstRow(t *typing, cells []string, line int) {
	if s.options.Skip != nil || !slices.Contains(t.class.Headings()[1:], "") || !couldBeHeadings(cells) {
		return
	}
	misfits := 0
	for i, cell := range cells {
		kind := t.surveys[i].Type(infer.Defaults{})
		if _, fits := kind.Parse(cell); !fits {
			misfits++
		} else if kind.Kind != infer.Text {
			return
		}
	}
	if misfits > 0 {
		s.warn(fmt.Sprintf("if it is, use --skip %d", line-1), "%s looks more like the headings than the line above it",
			s.place(line))
	}
}

var unitPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		scaled = `(?:[nµμumcdhkMGT]?(?:m|g|s|l|L|Pa|W|Wh|J|N|V|A|Hz|B|mol|bar|t)|[KMGT]iB)`
		named  = `(?:°[CF]?|deg ?[CF]?|[CFK]|h|hr|hrs|min|sec|d|yr|ft|in|mi|lbs?|oz|ha|` +
			`ppm|ppb|psi|mph|rpm|dB|kcal|pcs|` +
			`USD|EUR|GBP|CHF|JPY|%|‰|\p{Sc}|(?:year|month|week|day|hour|minute|second|meter|metre|gram|unit|count)s?)`
		one = `(?:` + scaled + `|` + named + `)(?:\^?[23]|[²³])?`
	)
	return regexp.MustCompile(`^(?:\[.*\]|\(.*\)|` + one + `(?:[/·*]` + one + `)*)$`)
})

// areUnits says whether a table's first row gives the units of the numbers below it. It has not been observed.
func (t *typing) areUnits(cells []string) bool {
	units, dashes := 0, 0
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch kind := t.surveys[i].Type(infer.Defaults{}).Kind; {
		case cell == "":
		case kind == infer.Text && cell != "-", isNumeric(cell):
			return false
		case cell == "-":
			dashes++
		case kind <= infer.Decimal && unitPattern().MatchString(cell):
			units++
		case kind <= infer.Decimal:
			return false
		}
	}
	// Alone in its line, a word could be a cell like any other.
	return len(cells) > 1 && units+dashes > 0
}

func (t *typing) observeRow(cells []string) {
	for i, cell := range cells {
		if !t.asText[i] {
			t.surveys[i].Add(cell)
		}
	}
}

func (s *Source) warnOfUnits(line int) {
	s.warn("to keep it, read every column as text with --text '*'",
		"%s gives the units of the columns, and is left out",
		s.place(line))
}

var totalPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:grand|overall|sub)[ -]?)?` +
		`(?:totals?|totale[sn]?|totaal|totalt|sum|summe|summa|suma|somme|gesamt(?:summe|ergebnis)?|insgesamt|razem|` +
		`итого|всего|合計|合计|总计|総計)(?: g[eé]n[eé]ral| geral| result)?(?: ?\(.*\)| \d+)? ?(?::.*)?$`)
})

func hasDigit(cell string) bool { return strings.ContainsAny(cell, "0123456789") }

func isTotalLabel(cell string) bool { return totalPattern().MatchString(strings.Trim(cell, " *")) }

// doubtTotal warns if the last row of a batch of text is labelled as a total.
func (s *Source) doubtTotal(b *stream.Batch) {
	last := len(b.Lines) - 1
	if last < 0 {
		return
	}
	s.doubtTotalCells(b.Lines[last], cellsOf(b, last))
}

// doubtTotalCells is given a table's last line.
func (s *Source) doubtTotalCells(line int, cells []string) {
	label := slices.IndexFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
	if label < 0 || !slices.ContainsFunc(cells, hasDigit) || len(cells[label]) > 40 {
		return
	}
	if isTotalLabel(cells[label]) {
		s.warn("if it is no data, leave it out with: ... | tail --drop 1",
			"%s is labelled %s, and is read as one more row",
			s.place(line), value.Repr(cells[label]))
	}
}
