package writer

import (
	"math/big"
	"strconv"
	"strings"

	"marceau/internal/format/json"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// cellStyle is how the cells of a table are spelt. Any goroutine may use it.
type cellStyle struct {
	separator, lineEnd string
	excel              bool
	// special marks the bytes that may call for quotes.
	special [256]bool
	// guardsNumbers is set if the separator could be part of a number, or mislead about one.
	guardsNumbers bool
}

func newCellStyle(separator, lineEnd string, excel bool) *cellStyle {
	s := &cellStyle{separator: separator, lineEnd: lineEnd, excel: excel}
	for _, c := range []byte{'"', '\r', '\n', separator[0]} {
		s.special[c] = true
	}
	s.guardsNumbers = !strings.ContainsAny(separator, ",\t|")
	return s
}

// appendLine appends cells and a line end, or raises.
func (s *cellStyle) appendLine(text []byte, cells []any) []byte {
	start := len(text)
	for i, cell := range cells {
		if i > 0 {
			text = append(text, s.separator...)
		}
		text = s.appendCell(text, cell)
		value.CheckSize(len(text), 1)
	}
	return s.endLine(text, start, len(cells))
}

// appendRow is appendLine for a row of a batch.
func (s *cellStyle) appendRow(text []byte, b *stream.Batch, row int) []byte {
	start := len(text)
	for i := range b.Columns {
		if i > 0 && len(s.separator) == 1 {
			text = append(text, s.separator[0])
		} else if i > 0 {
			text = append(text, s.separator...)
		}
		switch column := &b.Columns[i]; {
		case column.IsNull(row):
		case column.Kind == stream.Strs:
			text = s.appendText(text, column.Strs[row])
		case column.Kind == stream.Ints:
			text = s.appendInt(text, column.Ints[row])
		case column.Kind == stream.Floats:
			text = s.appendFloat(text, column.Floats[row])
		default:
			text = s.appendCell(text, column.Value(row))
		}
	}
	return s.endLine(text, start, len(b.Columns))
}

// endLine ends the line that starts at a position. It adds quotes where a reader would take the line for a blank
// one, or divide a single column.
func (s *cellStyle) endLine(text []byte, start, width int) []byte {
	line := text[start:]
	switch {
	case len(line) == max(width-1, 0)*len(s.separator):
		text = append(append(text[:start], `""`...), strings.Repeat(s.separator, max(width-1, 0))...)
	case width == 1 && line[0] != '"' && needsQuotesAlone(string(line)):
		text = appendInQuotes(text[:start], string(line))
	}
	return append(text, s.lineEnd...)
}

func needsQuotesAlone(cell string) bool {
	return strings.ContainsAny(cell, ",;\t|") || strings.TrimSpace(cell) == ""
}

func (s *cellStyle) appendCell(text []byte, cell any) []byte {
	switch cell := cell.(type) {
	case nil:
		return text
	case string:
		return s.appendText(text, cell)
	case int:
		return s.appendInt(text, cell)
	case float64:
		return s.appendFloat(text, cell)
	case bool:
		return s.appendText(text, strconv.FormatBool(cell))
	case *big.Int, value.Real:
		return s.guardNumber(value.AppendStr(text, cell), len(text))
	case json.Moment:
		if !s.guardsNumbers {
			return cell.AppendISO(text)
		}
		return s.appendText(text, cell.ISO())
	case json.Dated:
		return s.appendText(text, cell.ISO())
	}
	if isNested(cell) {
		encoder := json.Encoder{Rich: true, Unicode: true, NullNaN: true,
			Default: func(v any) any { return value.Str(v) }}
		return s.appendText(text, string(encoder.Append(nil, cell)))
	}
	return s.appendText(text, value.Str(cell))
}

func isNested(cell any) bool {
	_, isDict := value.AsDict(cell)
	_, isSequence := value.AsItems(cell)
	_, isSet := cell.(*value.Set)
	return isDict || isSequence || isSet
}

func (s *cellStyle) appendInt(text []byte, n int) []byte {
	return s.guardNumber(strconv.AppendInt(text, int64(n), 10), len(text))
}

func (s *cellStyle) appendFloat(text []byte, f float64) []byte {
	return s.guardNumber(value.AppendFloat(text, f), len(text))
}

// guardNumber sees to it that the number which starts at a position is read back as itself.
func (s *cellStyle) guardNumber(text []byte, start int) []byte {
	if !s.guardsNumbers {
		return text
	}
	number := string(text[start:])
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(number, "-"), ".")
	switch {
	case strings.Contains(number, s.separator):
		return appendInQuotes(text[:start], number)
	case s.separator == ";" && len(fraction) == 3 && len(whole) <= 3 && whole != "0":
		return append(text, '0') // Among semicolons, 1.250 is over a thousand.
	}
	return text
}

func (s *cellStyle) appendText(text []byte, cell string) []byte {
	if s.excel && looksLikeFormula(cell) {
		cell = "'" + cell
	}
	for i := range len(cell) {
		if s.special[cell[i]] && (cell[i] != s.separator[0] || strings.HasPrefix(cell[i:], s.separator)) {
			return appendInQuotes(text, cell)
		}
	}
	if cell != "" && !hasPlainEnds(cell) {
		return appendInQuotes(text, cell)
	}
	return append(text, cell...)
}

// hasPlainEnds is false for the marks that a reader drops at the start or the end of a file.
func hasPlainEnds(cell string) bool {
	return cell[len(cell)-1] != '\x1a' && (cell[0] != byteOrderMark[0] || !strings.HasPrefix(cell, byteOrderMark))
}

func appendInQuotes(text []byte, cell string) []byte {
	text = append(text, '"')
	for piece := range strings.SplitAfterSeq(cell, `"`) {
		text = append(append(text, piece...), '"')
	}
	return text
}
