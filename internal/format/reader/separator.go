package reader

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"marceau/internal/value"
)

// rivalSeparators are those that a file may show itself to use instead of the comma.
const rivalSeparators = ";\t|"

// surveyedLines is how many records are looked at to learn a table's layout.
const surveyedLines = 200

// sampleLine is a record of a sample that is not blank.
type sampleLine struct {
	record
	before     int // How many lines of the sample are above it.
	afterBlank bool
}

func survey(sample string, d dialect) []sampleLine {
	var lines []sampleLine
	for before, afterBlank := 0, false; sample != "" && len(lines) < surveyedLines; {
		var r record
		sample = r.split(sample, &d)
		if !r.isBlank() {
			lines = append(lines, sampleLine{r, before, afterBlank})
		}
		before, afterBlank = before+r.lines, r.isBlank()
	}
	return lines
}

// usualWidth is the commonest number of cells, which is at least one, and how many lines have it.
func usualWidth(lines []sampleLine) (width, count int) {
	counts := map[int]int{}
	width = 1
	for _, line := range lines {
		n := max(len(line.cells), 1)
		counts[n]++
		if counts[n] >= count {
			width, count = n, counts[n]
		}
	}
	return width, count
}

// declaredSeparator reads a first line such as sep=; which a spreadsheet may have padded.
func declaredSeparator(sample string) string {
	line, _ := cutLine(sample)
	line = strings.ReplaceAll(line, `"`, "")
	if len(line) <= len("sep=") || !strings.EqualFold(line[:len("sep=")], "sep=") {
		return ""
	}
	line = repair(line[len("sep="):])
	_, size := utf8.DecodeRuneInString(line)
	if separator := line[:size]; strings.Trim(line, separator) == "" && !isAlphanumeric(separator[0]) {
		return separator
	}
	return ""
}

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// candidate is how well a separator fits a sample.
type candidate struct {
	separator string
	lines     []sampleLine
	// divided counts the lines that it divides tidily, and steady those of them with the usual width.
	divided, steady int
	width           int
}

func try(sample string, d dialect) candidate {
	c := candidate{separator: d.separator, lines: survey(sample, d.withQuotesOf(sample))}
	divided := slices.DeleteFunc(slices.Clone(c.lines), func(l sampleLine) bool {
		return len(l.cells) < 2 || l.untidy || l.err != nil
	})
	c.divided = len(divided)
	c.width, c.steady = usualWidth(divided)
	return c
}

func (c candidate) compare(other candidate) int {
	return cmp.Or(cmp.Compare(c.divided, other.divided), cmp.Compare(c.steady, other.steady))
}

// makesTable says whether it divides most lines, or all those below some titles.
func (c candidate) makesTable() bool {
	if c.divided == 1 && isProse(c.lines) {
		return false
	}
	return 2*c.divided > len(c.lines) || c.divided >= 2 && c.divided >= len(c.lines)-countNarrow(c.lines)
}

// findSeparator gives the comma unless the sample shows otherwise. With an error it gives one of those in doubt.
func findSeparator(sample string, d dialect) (string, error) {
	var rivals []candidate
	for _, separator := range rivalSeparators {
		if !strings.ContainsRune(sample, separator) {
			continue
		}
		if c := try(sample, d.with(string(separator))); c.makesTable() {
			rivals = append(rivals, c)
		}
	}
	if len(rivals) == 0 {
		return ",", nil
	}
	slices.SortStableFunc(rivals, func(a, b candidate) int { return cmp.Or(b.compare(a), b.width-a.width) })
	best, comma := rivals[0], try(sample, d.with(","))
	if best.compare(comma) <= 0 && (best.divided < comma.divided || !explainsCommas(best.lines)) &&
		!best.isWiderThan(comma) {
		return ",", nil
	}
	if len(rivals) > 1 && best.compare(rivals[1]) == 0 && best.width == rivals[1].width {
		return best.separator, advise("say which with --delimiter", "its separator could be %s or %s",
			value.Repr(best.separator), value.Repr(rivals[1].separator))
	}
	return best.separator, nil
}

// isWiderThan says whether it fits as well as the comma and gives more columns. Lists in one column, as in
// 1,a;b;c, do not count.
func (c candidate) isWiderThan(comma candidate) bool {
	if c.compare(comma) < 0 || c.width <= comma.width {
		return false
	}
	return len(c.lines) > 1 && explainsCommas(c.lines[1:]) || couldBeHeadings(comma.lines[0].cells)
}

// explainsCommas says whether, in the cells, every comma is part of a number or of a sentence.
func explainsCommas(lines []sampleLine) bool {
	for _, line := range lines {
		for _, cell := range line.cells {
			if strings.Count(cell, ",") != strings.Count(cell, ", ") && !isNumeric(cell) {
				return false
			}
		}
	}
	return true
}

// isProse says whether a space follows every separator, as it does punctuation.
func isProse(lines []sampleLine) bool {
	return !slices.ContainsFunc(lines, func(l sampleLine) bool {
		return len(l.cells) > 1 &&
			slices.ContainsFunc(l.cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
	})
}

// isNumeric tells a number, an amount, a date or a time: digits, and no letters.
func isNumeric(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && strings.Trim(cell, "0123456789 .,:/'+-−%()$€£¥\u00a0\u202f") == ""
}
