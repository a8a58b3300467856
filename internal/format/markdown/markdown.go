// Package markdown writes a table in GitHub's Markdown.
package markdown

import (
	"fmt"
	"math/big"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"marceau/internal/format"
	"marceau/internal/format/nested"
	"marceau/internal/types/decimal"
)

// Cells are padded to a width between these. One long text should not widen every line.
const minWidth, maxWidth = 3, 60

func init() {
	format.Register(&format.Format{
		Name: "markdown", Extensions: []string{".md", ".markdown"},
		Writing: &format.Writing{Help: "Write a Markdown table.", Table: write},
	})
}

type column struct {
	width               int
	hasNumbers, hasText bool
}

func (c column) alignsRight() bool { return c.hasNumbers && !c.hasText }

func write(out *format.Output, table format.Table) error {
	if table.Width() == 0 {
		return nil
	}
	headings := make([]any, table.Width())
	for i, name := range table.Columns() {
		headings[i] = name
	}
	columns, err := measure(table, headings)
	if err != nil {
		return err
	}
	if _, err := out.Write(appendRule(appendLine(nil, columns, headings), columns)); err != nil {
		return err
	}
	var line []byte
	return table.Each(func(cells []any) error {
		line = appendLine(line[:0], columns, cells)
		_, err := out.Write(line)
		return err
	})
}

func measure(table format.Table, headings []any) ([]column, error) {
	columns := make([]column, len(headings))
	for i, heading := range headings {
		columns[i].width = max(minWidth, uniseg.StringWidth(cellText(heading)))
	}
	return columns, table.Each(func(cells []any) error {
		for i, cell := range cells {
			c := &columns[i]
			c.width = max(c.width, min(maxWidth, uniseg.StringWidth(cellText(cell))))
			switch cell.(type) {
			case nil:
			case int, float64, *big.Int, *decimal.Decimal:
				c.hasNumbers = true
			default:
				c.hasText = true
			}
		}
		return nil
	})
}

func appendLine(line []byte, columns []column, cells []any) []byte {
	for i, c := range columns {
		text := cellText(cells[i])
		padding := strings.Repeat(" ", max(0, c.width-uniseg.StringWidth(text)))
		if c.alignsRight() {
			line = append(line, "| "+padding+text+" "...)
		} else {
			line = append(line, "| "+text+padding+" "...)
		}
	}
	return append(line, "|\n"...)
}

func appendRule(line []byte, columns []column) []byte {
	for _, c := range columns {
		end := "-"
		if c.alignsRight() {
			end = ":"
		}
		line = append(line, "| "+strings.Repeat("-", c.width-1)+end+" "...)
	}
	return append(line, "|\n"...)
}

// cellText escapes whatever would be markup, or would end the cell or the line.
func cellText(cell any) string {
	chars := []rune(strings.ReplaceAll(nested.CellText(cell), "\r\n", "\n"))
	isInWord := func(i int) bool {
		return 0 <= i && i < len(chars) && (unicode.IsLetter(chars[i]) || unicode.IsDigit(chars[i]))
	}
	var text strings.Builder
	for i, char := range chars {
		switch {
		case char == '\n':
			text.WriteString("<br>")
		case unicode.IsControl(char):
			fmt.Fprintf(&text, "&#%d;", char)
		case strings.ContainsRune("\\|*`<[]~", char),
			char == '_' && (!isInWord(i-1) || !isInWord(i+1)),
			char == '&' && (isInWord(i+1) || i+1 < len(chars) && chars[i+1] == '#'):
			text.WriteString(`\` + string(char))
		default:
			text.WriteRune(char)
		}
	}
	return text.String()
}
