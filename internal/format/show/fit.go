package show

import (
	"fmt"
	"math"
	"strings"
)

// narrowestText is as far as a column of text is cut to make room for others.
const narrowestText = 20

// fit gives the widths of as many columns as the limit has room for. A number is never cut.
func (t *Table) fit() []int {
	if t.Limit == 0 {
		return t.widthsWithin(len(t.columns), math.MaxInt)
	}
	count := len(t.columns)
	for count > 1 && lineWidth(t.widthsWithin(count, narrowestText)) > t.Limit {
		count = min(count-1, t.Limit)
	}
	widest := t.Limit
	for widest > narrowestText && lineWidth(t.widthsWithin(count, widest)) > t.Limit {
		widest--
	}
	return t.widthsWithin(count, widest)
}

func (t *Table) widthsWithin(count, widestText int) []int {
	widths := make([]int, count)
	for i, c := range t.columns[:count] {
		widths[i] = c.width
		if c.hasText {
			widths[i] = min(c.width, widestText)
		}
	}
	return widths
}

func lineWidth(widths []int) int {
	total := -len(gap)
	for _, width := range widths {
		total += len(gap) + width
	}
	return total
}

// mostNoteLines bounds the note below a table of very many columns.
const mostNoteLines = 4

// Note gives the lines that name the columns which were left out, if any were.
func (t *Table) Note() []string {
	missing := t.columns[len(t.widths):]
	if len(missing) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("%d more columns:", len(missing))}
	if len(missing) == 1 {
		lines[0] = "1 more column:"
	}
	width := len(lines[0])
	for _, c := range missing {
		name := c.heading.shortened(max(t.Limit-len("  , …"), 1))
		if width+len(" , …")+name.width > t.Limit {
			if len(lines) == mostNoteLines {
				lines[len(lines)-1] += " …"
				break
			}
			lines, width = append(lines, " "), 1
		}
		lines[len(lines)-1] += " " + name.text + ","
		width += len(" ,") + name.width
	}
	lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], ",")
	return append(lines, "choose with | cols NAME..., or see all with | table")
}
