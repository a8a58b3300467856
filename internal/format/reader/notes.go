package reader

import (
	"slices"
	"strings"
)

// countNotes counts the titles and the pairs such as "Account,1234" that stand
// above a wider table. It gives zero unless the table plainly starts below them.
func countNotes(lines []sampleLine) int {
	const pair = 2
	notes := slices.IndexFunc(lines, func(l sampleLine) bool { return l.filled() > pair || l.err != nil })
	if notes <= 0 {
		return 0
	}
	headings, rows := lines[notes], lines[notes+1:]
	width, _ := usualWidth(rows)
	if headings.err != nil || width < headings.filled() || width > len(headings.cells)+1 {
		return 0
	}
	isData := func(l sampleLine) bool { return isNumeric(l.cells[0]) }
	if slices.ContainsFunc(lines[:notes], isData) || !couldBeHeadings(headings.cells) {
		return 0
	}
	// Headings that end in empty ones look like a padded pair, so only an empty line tells them apart.
	if headings.afterBlank || len(lines[0].cells) < width && headsNumbers(lines[notes:]) {
		return notes
	}
	return 0
}

// hasRowNames tells a table whose rows each start with a name of their own, which
// has no heading. Unless it is quoted as R quotes it, only tabs make that likelier
// than a stray separator in each row.
func hasRowNames(lines []sampleLine, separator string) bool {
	if len(lines) < 2 || lines[1].afterBlank || lines[0].filled() != len(lines[0].cells) {
		return false
	}
	headings, rows := lines[0], lines[1:]
	if headsNumbers(rows) && couldBeHeadings(rows[0].cells) && len(rows) > 1 {
		return false
	}
	if len(headings.cells) == 1 && (rows[0].filled() == 0 || rows[0].cells[0] != "1") {
		return false
	}
	names, filled := map[string]bool{}, false
	for _, row := range rows {
		if row.err != nil {
			continue
		}
		quoted := headings.quotedFirst && row.quotedFirst
		if len(row.cells) != len(headings.cells)+1 || names[row.cells[0]] || !quoted && separator != "\t" {
			return false
		}
		names[row.cells[0]], filled = true, filled || !row.fits(len(headings.cells))
	}
	return filled
}

// couldBeLists says whether what seem titles above a table are as likely the top
// of one column, some of whose cells hold lists.
func couldBeLists(titles, body []sampleLine, separator string) bool {
	isPadded := func(l sampleLine) bool { return len(l.cells) > 1 }
	if separator == "\t" || body[0].afterBlank || headsNumbers(body) || slices.ContainsFunc(titles, isPadded) {
		return false
	}
	hasSpace := func(l sampleLine) bool { return strings.Contains(l.cells[0], " ") }
	_, steady := usualWidth(body)
	switch {
	case separator == "|":
		return len(titles) > 1 || !hasSpace(titles[0]) || steady < len(body)
	case hasSpace(titles[0]):
		return false
	}
	return len(titles) > 1 || steady < len(body)
}
