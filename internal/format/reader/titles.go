package reader

import (
	"fmt"
	"slices"
	"strings"
)

// countNarrow counts the first lines that have text in their first cell alone.
func countNarrow(lines []sampleLine) int {
	for i := range lines {
		if lines[i].filled() != 1 || lines[i].err != nil {
			return i
		}
	}
	return len(lines)
}

// countTitleLines gives the number of lines above the headings of a sample, which
// starts at the given line of its file.
func countTitleLines(lines []sampleLine, first int, separator string) (int, error) {
	narrow := countNarrow(lines)
	titles, body := lines[:narrow], lines[narrow:]
	if len(body) == 0 {
		return 0, nil
	}
	if notes := countNotes(lines); notes > narrow {
		return lines[notes].before, nil
	}
	width, _ := usualWidth(body)
	if later := findLaterHeadings(body, width); later > 0 {
		return 0, errLikelyLower(first+body[0].before, first+body[later].before)
	}
	if later := findAfterComments(body); later > 0 {
		return 0, errLikelyLower(first+body[0].before, first+body[later].before)
	}
	switch {
	case narrow == 0:
		return 0, nil
	case width == 1, len(body) == 1 && !body[0].afterBlank:
		// One column, with some lines too long. Their error rows mention --skip.
		return 0, nil
	case couldBeLists(titles, body, separator):
		upper, lower := first+titles[0].before, first+body[0].before
		return 0, advise(fmt.Sprintf("if it has one column, use --skip %d --delimiter tab; if not, --skip %d", upper-1,
			lower-1),
			"its headings could be on line %d or on line %d", upper, lower)
	case !areTitles(titles, body):
		return 0, errDoubt(first+titles[0].before, first+body[0].before)
	}
	return body[0].before, nil
}

func errLikelyLower(upper, lower int) error {
	return advise(fmt.Sprintf("line %d is the likelier: use --skip %d; for the other, --skip %d", lower, lower-1,
		upper-1),
		"its headings could be on line %d or on line %d", upper, lower)
}

func errDoubt(upper, lower int) error {
	return advise(fmt.Sprintf("for the first, use --skip %d; for the second, --skip %d", upper-1, lower-1),
		"its headings could be on line %d or on line %d", upper, lower)
}

// areTitles says whether narrow lines are surely titles, and not the top of a table that has one heading.
func areTitles(titles, body []sampleLine) bool {
	switch {
	case body[0].afterBlank:
		return true
	case !couldBeHeadings(body[0].cells):
		return false
	case headsNumbers(body):
		return true
	case isProse(body), slices.ContainsFunc(body, func(l sampleLine) bool { return len(l.cells) == 1 }):
		return false
	}
	// "name," is as likely to be two headings, the second empty.
	top := titles[0].cells
	return len(top) != 2 || strings.Contains(top[0], " ")
}

// couldBeHeadings allows numbers only where they can be years or dates across the top.
func couldBeHeadings(cells []string) bool {
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		isYear := len(cell) == 4 && "1900" <= cell && cell < "2100"
		isDate := len(cell) > 4 && strings.ContainsAny(cell[1:], "-/")
		if isNumeric(cell) && (i == 0 || !isYear && !isDate) {
			return false
		}
	}
	return true
}

// headsNumbers says whether the first line has words above a column of numbers.
func headsNumbers(lines []sampleLine) bool {
	for i, heading := range lines[0].cells {
		numbers, words := 0, 0
		for _, line := range lines[1:] {
			if i < len(line.cells) && isNumeric(line.cells[i]) {
				numbers++
			} else if i < len(line.cells) && line.cells[i] != "" {
				words++
			}
		}
		if heading != "" && !isNumeric(heading) && numbers > words {
			return true
		}
	}
	return false
}

// findLaterHeadings finds the likely headings below notes such as "Account,1234",
// which are too wide to be titles but narrower than the table. It gives zero if there are none.
func findLaterHeadings(lines []sampleLine, width int) int {
	later := slices.IndexFunc(lines, func(l sampleLine) bool { return l.filled() >= width })
	if later <= 0 || len(lines[0].cells) >= width && !lines[later].afterBlank {
		return 0
	}
	if !couldBeHeadings(lines[later].cells) || !headsNumbers(lines[later:]) {
		return 0
	}
	return later
}

// findAfterComments is findLaterHeadings for lines that start with #, and happen to
// hold the separator. Some programs do write their headings so.
func findAfterComments(lines []sampleLine) int {
	later := slices.IndexFunc(lines, func(l sampleLine) bool {
		return len(l.cells) == 0 || !strings.HasPrefix(l.cells[0], "# ")
	})
	if later <= 0 || !couldBeHeadings(lines[later].cells) || !headsNumbers(lines[later:]) {
		return 0
	}
	return later
}
