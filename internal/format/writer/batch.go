package writer

import (
	"bytes"
	"slices"
	"strconv"

	"marceau/internal/format/json"
	"marceau/internal/format/show"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Encoder does a Format's work for batches, on a worker. It shares nothing with the Format but what never changes.
type Encoder interface {
	// Append is Format.Append for a row of a batch, unless it says no. It may raise.
	Append(t *value.Thread, text []byte, b *stream.Batch, i int) (_ []byte, ok bool)
	// Fits says whether that is what the Format, after the rows that it has had, would write for
	// such a batch. The caller holds the lock.
	Fits(b *stream.Batch) bool
}

// Batched is a Format that has Encoders.
type Batched interface{ NewEncoder() Encoder }

// rowEncoder is the Encoder of a Format for which no row affects another.
type rowEncoder func(t *value.Thread, text []byte, b *stream.Batch, i int) (_ []byte, ok bool)

func (e rowEncoder) Fits(*stream.Batch) bool { return true }

func (e rowEncoder) Append(t *value.Thread, text []byte, b *stream.Batch, i int) ([]byte, bool) {
	text, ok := e(t, text, b, i)
	return append(text, '\n'), ok
}

// TextEncoder is the Encoder of Text.
func TextEncoder() Encoder { return rowEncoder(appendPlain) }

func appendPlain(t *value.Thread, text []byte, b *stream.Batch, i int) ([]byte, bool) {
	if column := &b.Columns[0]; b.Single && !column.IsNull(i) {
		switch column.Kind {
		case stream.Strs:
			return append(text, column.Strs[i]...), true
		case stream.Ints:
			return strconv.AppendInt(text, int64(column.Ints[i]), 10), true
		}
	}
	whole := stream.Of(b.Value(i)).Whole()
	if !show.IsPlain(whole) {
		return text, false
	}
	return t.Walk().AppendStr(text, whole), true
}

// jsonEncoder writes JSON Lines, or the elements of an array after its first.
type jsonEncoder struct {
	encoder json.BatchEncoder
	array   *jsonArray
}

// NewEncoder implements Batched.
func (l *JSONLines) NewEncoder() Encoder { return newJSONEncoder(nil) }

func (a *jsonArray) NewEncoder() Encoder { return newJSONEncoder(a) }

func newJSONEncoder(array *jsonArray) Encoder {
	return &jsonEncoder{json.BatchEncoder{Encoder: json.Encoder{Rich: true, Unicode: true}}, array}
}

func (e *jsonEncoder) Fits(*stream.Batch) bool { return e.array == nil || e.array.begun }

func (e *jsonEncoder) Append(t *value.Thread, text []byte, b *stream.Batch, i int) ([]byte, bool) {
	encoder := &e.encoder
	if i == 0 {
		encoder.Poll, encoder.WroteNaN = t.Poll, false
	}
	if e.array == nil {
		text = append(encoder.AppendRow(text, b, i), '\n')
	} else {
		text = encoder.AppendRow(append(text, betweenElements...), b, i)
	}
	return text, !encoder.WroteNaN // The Format warns of that.
}

// csvEncoder has a copy of the settings, which opening a file to add to may yet change.
type csvEncoder struct {
	settings CSV
	format   *CSV
}

// NewEncoder implements Batched.
func (w *CSV) NewEncoder() Encoder {
	return &csvEncoder{CSV{Separator: w.Separator, Excel: w.Excel, LineEnd: w.LineEnd}, w}
}

func (e *csvEncoder) Fits(b *stream.Batch) bool {
	w, names := e.format, b.Names()
	switch {
	case w.Separator != e.settings.Separator || w.LineEnd != e.settings.LineEnd:
		return false
	case !w.Headings && b.Record == nil:
		return true
	case w.columns == nil:
		return false
	}
	positions := stream.Positions(len(w.cells))
	return names == nil || slices.EqualFunc(names, positions, func(name string, position int) bool {
		found := w.columns.FindString(name)
		return found != nil && *found == position
	})
}

func (e *csvEncoder) Append(_ *value.Thread, text []byte, b *stream.Batch, i int) ([]byte, bool) {
	w := &e.settings
	if len(b.Columns) == 1 && !b.Columns[0].Kind.IsScalar() && b.Names() == nil {
		row := stream.Of(b.Value(i))
		lone, _ := row.Lone()
		_, isNamed := lone.(*value.NamedTuple)
		_, isRecord := value.AsDict(lone)
		return w.appendLine(text, row.Fields()), !isNamed && !isRecord
	}
	start := len(text)
	text, plain := w.appendPlainly(text, b.Columns, i)
	if plain {
		return w.endLine(text), true
	}
	text = text[:start]
	for j := range b.Columns {
		if j > 0 {
			text = append(text, w.Separator)
		}
		text = w.appendCell(text, b.Columns[j].Value(i))
	}
	return w.endLine(text), true
}

// appendPlainly appends the cells of a row on the guess that no text among them needs escaping, and says whether
// that was right. One count of the quotes in the line is much quicker than a search of each cell.
func (w *CSV) appendPlainly(text []byte, columns []stream.Column, i int) (_ []byte, plain bool) {
	start, quotes := len(text), 0
	for j := range columns {
		switch column := &columns[j]; {
		case column.Kind == stream.Strs && !w.Excel: // A null is empty too.
			text = append(append(append(text, '"'), column.Strs[i]...), '"', w.Separator)
			quotes += 2
		case column.Kind == stream.Ints && !column.IsNull(i):
			text = append(strconv.AppendInt(text, int64(column.Ints[i]), 10), w.Separator)
		default:
			before := len(text)
			text = append(w.appendCell(text, column.Value(i)), w.Separator)
			quotes += bytes.Count(text[before:], quote)
		}
	}
	return text[:len(text)-1], bytes.Count(text[start:], quote) == quotes
}

var quote = []byte{'"'}
