package xlsx

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"marceau/internal/format"
	"marceau/internal/format/infer"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// sheetReader gives the rows of one sheet to a grid.
type sheetReader struct {
	*workbook
	in   format.Input
	grid format.Grid
	// row counts from one, and column from zero.
	row, column int
	width       int // That of the last row.
	text        []byte
	warned      map[string]bool
}

// cell is what a cell's tag says.
type cell struct {
	typ   string
	style numberFormat
}

func (r *sheetReader) read(s *scanner) error {
	found := false
	for s.next() {
		found = found || s.opens("sheetData")
		if !s.opens("row") {
			continue
		}
		if err := r.readRow(s); err != nil {
			return err
		}
	}
	if !found {
		s.fail(errMalformed)
	}
	return nil
}

func (r *sheetReader) readRow(s *scanner) error {
	number := r.row + 1
	if written := s.attribute("r"); written != "" {
		number, _ = strconv.Atoi(written)
	}
	if number <= r.row {
		return fmt.Errorf("the workbook is damaged: the row after row %d is out of order", r.row)
	} else if number > maxRows {
		return fmt.Errorf("the sheet goes past Excel's limit of %d rows", maxRows)
	}
	r.row, r.column = number, -1
	var cells []any
	for level := s.inside(); s.nextWithin(level); {
		if !s.opens("c") {
			continue
		}
		v, err := r.readCell(s)
		if err != nil {
			return err
		} else if v == nil {
			continue
		}
		if cells == nil {
			cells = make([]any, 0, r.width)
		}
		cells = append(append(cells, make([]any, r.column-len(cells))...), v)
	}
	if len(cells) == 0 || s.err != nil {
		return r.in.Context().Err()
	}
	r.width = len(cells)
	return r.grid.Add(r.row, cells)
}

func (r *sheetReader) place() string { return columnName(max(r.column, 0)) + strconv.Itoa(r.row) }

func (r *sheetReader) damaged(fault string) error {
	return fmt.Errorf("the workbook is damaged: cell %s %s", r.place(), fault)
}

// warn names the first cell of which something is so.
func (r *sheetReader) warn(doubt, hint string) {
	if r.warned == nil {
		r.warned = map[string]bool{}
	}
	if !r.warned[doubt] {
		r.warned[doubt] = true
		r.in.Warn(fmt.Sprintf("%s: cell %s %s", r.in.Name(), r.place(), doubt), hint)
	}
}

func (r *sheetReader) readCell(s *scanner) (any, error) {
	c, err := r.openCell(s.attributes)
	if err != nil {
		return nil, err
	}
	hasValue, hasFormula := false, false
	r.text = r.text[:0]
	for level := s.inside(); s.nextWithin(level); {
		switch string(s.name) {
		case "v":
			r.text, hasValue = s.appendText(r.text[:0]), true
		case "is":
			r.text = appendRichText(r.text[:0], s)
			hasValue = true
			c.typ = "str"
		case "f":
			hasFormula = true
			s.skip()
		default:
			s.skip()
		}
	}
	if hasValue && c.typ == "str" {
		return unescapeText(r.text), nil
	}
	if text := bytes.TrimSpace(r.text); len(text) > 0 {
		return r.value(c, text)
	}
	if hasFormula {
		r.warn("has a formula with no saved value, so it is None", "open the workbook in a spreadsheet and save it")
	}
	return nil, nil
}

// openCell moves to the cell that has some attributes.
func (r *sheetReader) openCell(attributes []byte) (c cell, err error) {
	column, style := r.column+1, 0
	for name, raw, rest := cutAttribute(attributes); name != nil; name, raw, rest = cutAttribute(rest) {
		switch string(name) {
		case "r":
			column = columnOf(raw)
		case "s":
			style, _ = strconv.Atoi(string(raw))
		case "t":
			c.typ = string(raw)
		}
	}
	if column <= r.column || column >= maxColumns {
		return c, r.damaged("is followed by one that is out of place")
	}
	r.column = column
	if c.typ == "inlineStr" {
		c.typ = "str"
	}
	if 0 <= style && style < len(r.styles) {
		c.style = r.styles[style]
	}
	return c, nil
}

// columnOf reads the letters of a reference such as AB12.
func columnOf(reference []byte) int {
	column := 0
	for _, b := range reference {
		if b|0x20 < 'a' || b|0x20 > 'z' || column > maxColumns {
			break
		}
		column = column*26 + int(b|0x20-'a') + 1
	}
	return column - 1
}

func (r *sheetReader) value(c cell, text []byte) (any, error) {
	switch c.typ {
	case "", "n":
		return r.number(c.style, text)
	case "s":
		i, err := strconv.Atoi(string(text))
		if err != nil || i < 0 || i >= len(r.bounds)-1 {
			return nil, r.damaged("names a string that is not there")
		}
		return r.shared[r.bounds[i]:r.bounds[i+1]], nil
	case "b":
		truth, err := strconv.ParseBool(string(text))
		if err != nil {
			return nil, r.damaged("is neither true nor false")
		}
		return truth, nil
	case "e":
		r.warn("holds an error, which is given as text such as #N/A", "")
		return string(text), nil
	case "d":
		return r.isoMoment(c.style, string(text)), nil
	}
	return nil, r.damaged(fmt.Sprintf("is of the unknown type %.20q", c.typ))
}

func (r *sheetReader) number(style numberFormat, text []byte) (any, error) {
	isWhole := !bytes.ContainsAny(text, ".eE")
	isMoment := style.date || style.clock || style.elapsed
	if isWhole && !isMoment && style.code == "" {
		if n, err := strconv.Atoi(string(text)); err == nil {
			return n, nil
		}
	}
	// Excel's numbers are floats, though it writes more digits than tell them apart.
	float, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.IsNaN(float) || math.IsInf(float, 0) {
		return nil, r.damaged("is not a number")
	}
	if isMoment {
		if moment, ok := style.moment(float, r.from1904); ok {
			return moment, nil
		}
		r.warn("has the format of a date but is none, so it is given as a number", "")
	}
	switch {
	case style.code != "" && float >= 0 && float < 1<<53 && float == math.Trunc(float):
		return style.spell(strconv.Itoa(int(float))), nil
	case isWhole:
		return infer.Number(string(text)), nil
	}
	return float, nil
}

// isoMoment reads the dates of strict workbooks.
func (r *sheetReader) isoMoment(style numberFormat, text string) any {
	iso, hasDate := text, len(text) > 4 && text[4] == '-'
	if !hasDate {
		iso = "2000-01-01T" + strings.TrimPrefix(text, "T")
	}
	var moment datetime.DateTime
	ok := false
	_ = value.Try(func() { moment, ok = datetime.ParseISO(strings.TrimSuffix(iso, "Z")) })
	switch {
	case !ok:
		r.warn("has a date in an unknown form, which is given as text", "")
		return text
	case !hasDate:
		return moment.Time
	case !style.clock && moment.Time == datetime.Time{}:
		return moment.Date
	}
	return moment
}
