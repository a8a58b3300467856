package json

import (
	"slices"
	"strconv"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// BatchEncoder writes the rows of batches without boxing them, as its Encoder would. That must be Rich and Unicode,
// and have no other layout than the usual one.
type BatchEncoder struct {
	Encoder
	// keys has what stands before each value of a record of some shape.
	shape stream.Shape
	keys  []string
	// written has the keys of the objects that are being copied.
	written []string
}

// AppendRow appends a row: its lone field, unless that is in a list, or else all its fields. It may raise.
func (e *BatchEncoder) AppendRow(text []byte, b *stream.Batch, i int) []byte {
	switch records := b.Ragged(); {
	case records != nil:
		layout := &records.Layouts.Each[records.Codes[i]]
		return e.appendRecord(text, stream.Shape{Record: records.Layouts.Union}, records.Items, layout.Positions, i)
	case b.Names() != nil:
		return e.appendRecord(text, b.Shape, b.Columns, stream.Positions(len(b.Columns)), i)
	case !b.HasFields():
		return e.Append(text, RowValue(b.Row(i)))
	case len(b.Columns) == 1:
		return e.appendCell(text, &b.Columns[0], i)
	}
	text = append(text, '[')
	for j := range b.Columns {
		text = append(e.appendCell(text, &b.Columns[j], i), ", "...)
	}
	return append(text[:len(text)-len(", ")], ']')
}

// RowValue gives what is written for a row. An array that was read with one element is still an array.
func RowValue(row stream.Row) any {
	if _, isList := row.Value.(*value.List); isList {
		return row.Value
	}
	return row.Whole()
}

func (e *BatchEncoder) appendRecord(text []byte, shape stream.Shape, columns []stream.Column, positions []int,
	i int) []byte {
	if len(positions) == 0 {
		return append(text, "{}"...)
	}
	if shape != e.shape {
		e.shape, e.keys = shape, e.keys[:0]
		for _, name := range shape.Names() {
			e.keys = append(e.keys, ", "+string(appendString(nil, name, false))+": ")
		}
	}
	text = append(append(text, '{'), e.keys[positions[0]][len(", "):]...)
	text = e.appendCell(text, &columns[positions[0]], i)
	for _, j := range positions[1:] {
		text = e.appendCell(append(text, e.keys[j]...), &columns[j], i)
	}
	return append(text, '}')
}

func (e *BatchEncoder) appendCell(text []byte, column *stream.Column, i int) []byte {
	switch {
	case column.IsNull(i):
		return append(text, "null"...)
	case column.Kind == stream.Strs:
		return appendString(text, column.Strs[i], false)
	case column.Kind == stream.Ints:
		return strconv.AppendInt(text, int64(column.Ints[i]), 10)
	case column.Kind == stream.Floats:
		e.text = text
		e.float(column.Floats[i])
		return e.text
	case column.IsDocuments():
		e.written = e.written[:0]
		if copied, _, ok := e.copy(text, column.Text(i)); ok {
			return copied
		}
	}
	cell := column.Value(i)
	if moment, ok := cell.(Moment); ok {
		return append(moment.AppendISO(append(text, '"')), '"')
	}
	// The row itself counts towards the limit on depth.
	e.text, e.open, e.level = text, append(e.open[:0], nil), 0
	e.value(cell)
	return e.text
}

// mostCopiedKeys bounds the search for a repeated key.
const mostCopiedKeys = 64

// copy appends the value that a valid text starts with, spaced as usual. It says no if anything else would change.
func (e *BatchEncoder) copy(text []byte, from string) (_ []byte, rest string, ok bool) {
	if from == "" {
		return text, "", false
	} else if !isContainer(from) {
		end := skim(from, 0, 0)
		return append(text, from[:end]...), from[end:], isAsWritten(from[:end])
	}
	isObject := from[0] == '{'
	closer := from[0] + ']' - '['
	outer := len(e.written)
	text, rest = append(text, from[0]), from[skimSpace(from, 1):]
	for rest[0] != closer {
		if isObject {
			key := rest[:skimString(rest, 0)]
			if keys := e.written[outer:]; len(keys) > mostCopiedKeys || slices.Contains(keys, key) ||
				!isAsWritten(key) {
				return text, "", false
			}
			text, e.written = append(append(text, key...), ": "...), append(e.written, key)
			rest = rest[skimSpace(rest, skimSpace(rest, len(key))+1):]
		}
		text, rest, ok = e.copy(text, rest)
		if !ok {
			return text, "", false
		}
		rest = rest[skimSpace(rest, 0):]
		if rest[0] == ',' {
			text, rest = append(text, ", "...), rest[skimSpace(rest, 1):]
		}
	}
	e.written = e.written[:outer]
	return append(text, closer), rest[1:], true
}

// isAsWritten says whether a valid scalar is sure to be spelt as the encoder would spell it.
func isAsWritten(scalar string) bool {
	switch scalar[0] {
	case '"':
		return hasUsualEscapes(scalar)
	case 't', 'f', 'n':
		return true
	}
	digits := strings.TrimPrefix(scalar, "-")
	point := afterDigits(digits, 0)
	if point == len(digits) {
		return scalar != "-0"
	}
	isShort := len(scalar) <= floatDigits && digits[point] == '.' && afterDigits(digits, point+1) == len(digits)
	endsWell := digits[len(digits)-1] != '0' || len(digits) == point+len(".0")
	return isShort && endsWell && !strings.HasPrefix(digits, "0.0000")
}

func hasUsualEscapes(quoted string) bool {
	for {
		at := strings.IndexByte(quoted, '\\')
		if at < 0 {
			return true
		} else if quoted[at+1] == 'u' || quoted[at+1] == '/' {
			return false
		}
		quoted = quoted[at+2:]
	}
}
