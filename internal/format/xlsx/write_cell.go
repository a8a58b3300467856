package xlsx

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"marceau/internal/format/nested"
	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/value"
)

// excelDigits is how many Excel keeps of a number.
const excelDigits = 15

// heading is a cell of the first row.
type heading string

func shownWidth(v any) int {
	if text, ok := v.(heading); ok {
		v = string(text)
	}
	return uniseg.StringWidth(nested.CellText(v))
}

func textLength(text string) int { return len(utf16.Encode([]rune(text))) }

// cell writes what follows the reference in a cell's tag. Whatever Excel would change is written as text.
func (w *sheetWriter) cell(column int, v any) {
	switch v := v.(type) {
	case heading:
		w.add(headingStyle)
		w.text(column, string(v))
	case bool:
		w.number(` t="b"`, value.BoolToInt(v))
	case int:
		if -1e15 < v && v < 1e15 {
			w.number(wholeStyle(v), v)
		} else {
			w.text(column, value.Str(v))
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			w.textInstead(column, v, "NaN or an infinity")
		} else {
			w.number("", v)
		}
	case *decimal.Decimal:
		if fitsExcel(v) {
			w.number("", v)
		} else {
			w.text(column, v.Str())
		}
	case datetime.Date, datetime.DateTime, datetime.Time, datetime.Delta:
		w.moment(column, v)
	default:
		w.text(column, nested.CellText(v))
	}
}

// wholeStyle keeps Excel from showing a long number as 1.23457E+11.
func wholeStyle(n int) string {
	if -1e11 < n && n < 1e11 {
		return ""
	}
	return digitsStyle
}

func fitsExcel(d *decimal.Decimal) bool {
	const mostExponent = 290
	if !d.IsFinite() {
		return false
	}
	digits, exponent := d.Digits()
	text := new(big.Int).Abs(digits).String()
	if exponent < 0 {
		text = strings.TrimRight(text, "0")
	}
	return len(text) <= excelDigits && -mostExponent < exponent && exponent < mostExponent
}

func (w *sheetWriter) number(attributes string, n any) {
	w.add(attributes, "><v>")
	w.data = value.AppendStr(w.data, n)
	w.add("</v></c>")
}

// text writes an inline string, which is never taken for a formula.
func (w *sheetWriter) text(column int, text string) {
	if !utf8.ValidString(text) {
		panic(value.ValueError.New("the text for cell %s%d is not valid Unicode", w.letters[column], w.row).
			WithHint("name the encoding of its source with --encoding"))
	} else if len(text) > maxTextLength && textLength(text) > maxTextLength {
		panic(value.ValueError.New("the text for cell %s%d is longer than the %d characters that a cell holds",
			w.letters[column], w.row, maxTextLength))
	}
	w.add(` t="inlineStr"><is><t xml:space="preserve">`)
	w.data = appendEscaped(w.data, text)
	w.add("</t></is></c>")
}

func (w *sheetWriter) warn(column int, doubt string) {
	name := w.letters[column]
	if len(w.table.Columns()) > 0 {
		name = value.Repr(w.table.Columns()[column])
	}
	w.out.Warn(fmt.Sprintf("column %s has %s", name, doubt), "")
}

func (w *sheetWriter) textInstead(column int, v any, what string) {
	w.warn(column, what+", which Excel lacks, so that is written as text")
	w.text(column, nested.CellText(v))
}

func (w *sheetWriter) moment(column int, v any) {
	var clock datetime.Time
	style, days := "", 0
	switch v := v.(type) {
	case datetime.Date:
		style, days = dateStyle, v.Ordinal-epoch1900
	case datetime.DateTime:
		style = dateTimeStyle
		days = v.Date.Ordinal - epoch1900
		clock = v.Time
	case datetime.Time:
		style, clock = timeStyle, v
	case datetime.Delta:
		style, days, clock.Micros = deltaStyle, v.Days, v.Micros
	}
	hasDate := style == dateStyle || style == dateTimeStyle
	if hasDate && days < firstTrueSerial {
		days--
	}
	switch {
	case clock.Zone != nil:
		w.textInstead(column, v, "a time zone")
		return
	case hasDate && days < 1:
		w.textInstead(column, v, "a date before 1900")
		return
	case clock.Micros%1000 != 0:
		w.warn(column, "microseconds, which are cut to the milliseconds that Excel holds")
	}
	w.number(style, float64(days)+float64(clock.Micros/1000)/millisPerDay)
}
