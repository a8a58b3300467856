// Package writer turns rows into text: plain, formatted, CSV and JSON.
package writer

import (
	"marceau/internal/format/json"
	"marceau/internal/format/show"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Format writes the rows of one output, in order.
type Format interface {
	// Append appends a row with its line end. It raises if it cannot.
	Append(text []byte, row stream.Row) []byte
	// End gives what follows the last row.
	End() string
}

// Lines is a Format that needs nothing but a way to append each row.
type Lines func(text []byte, row stream.Row) []byte

// Append implements Format.
func (l Lines) Append(text []byte, row stream.Row) []byte { return append(l(text, row), '\n') }

// End implements Format.
func (Lines) End() string { return "" }

// batchedLines is Lines with an Encoder, which all workers share.
type batchedLines struct {
	Lines
	encoder Encoder
}

func (l batchedLines) NewEncoder() Encoder { return l.encoder }

// Text writes rows as they print.
func Text(t *value.Thread) Format { return batchedLines{show.NewLines(t).Append, TextEncoder()} }

// Template writes str.format of each row's fields.
func Template(t *value.Thread, template string) Format {
	noNames := &value.Dict{}
	line := func(t *value.Thread, text []byte, row stream.Row) []byte {
		return append(text, value.FormatFields(t, template, row.Fields(), noNames)...)
	}
	return batchedLines{
		func(text []byte, row stream.Row) []byte { return line(t, text, row) },
		rowEncoder(func(t *value.Thread, text []byte, b *stream.Batch, i int) ([]byte, bool) {
			return line(t, text, stream.Of(b.Value(i))), true
		}),
	}
}

// JSONLines is the Format with a JSON value on each line.
type JSONLines struct {
	encoder json.Encoder
	// warn is called at the first number that JSON lacks, and is nil from then on.
	warn func()
}

// NewJSONLines makes one. It calls warn once if it writes NaN or an infinity.
func NewJSONLines(t *value.Thread, warn func()) *JSONLines {
	return &JSONLines{json.Encoder{Rich: true, Unicode: true, Poll: t.Poll}, warn}
}

// Append implements Format.
func (l *JSONLines) Append(text []byte, row stream.Row) []byte {
	return append(l.appendValue(text, row), '\n')
}

// End implements Format.
func (*JSONLines) End() string { return "" }

func (l *JSONLines) appendValue(text []byte, row stream.Row) []byte {
	text = l.encoder.Append(text, json.RowValue(row))
	if l.encoder.WroteNaN && l.warn != nil {
		l.warn()
		l.warn = nil
	}
	return text
}

// JSON writes one array, with a line for each row.
func JSON(elements *JSONLines) Format { return &jsonArray{elements: elements} }

const betweenElements = ",\n  "

type jsonArray struct {
	elements *JSONLines
	begun    bool
}

func (a *jsonArray) Append(text []byte, row stream.Row) []byte {
	before := "[\n  "
	if a.begun {
		before = betweenElements
	}
	text = a.elements.appendValue(append(text, before...), row)
	a.begun = true
	return text
}

func (a *jsonArray) End() string {
	if a.begun {
		return "\n]\n"
	}
	return "[]\n"
}
