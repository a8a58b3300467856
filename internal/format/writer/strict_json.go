package writer

import (
	"io"
	"strconv"
	"strings"

	"marceau/internal/format"
	"marceau/internal/format/json"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// maxIndent is far more than anyone can read.
const maxIndent = 64

// strictJSON writes JSON that any program accepts.
type strictJSON struct {
	out     *format.Output
	encoder json.Encoder
	text    []byte
	isArray bool
	begun   bool
}

// StrictJSON starts one array, with a line or more for each row.
func StrictJSON(out *format.Output) (format.Writer, error) {
	w := newStrictJSON(out, true)
	w.encoder.Poll = out.Thread.Poll
	return w, nil
}

// StrictJSONLines starts an output with a value on each line.
func StrictJSONLines(out *format.Output) (format.Writer, error) {
	w := newStrictJSON(out, false)
	w.encoder.Poll = out.Thread.Poll
	return w, nil
}

func newStrictJSON(out *format.Output, isArray bool) *strictJSON {
	w := &strictJSON{out: out, isArray: isArray, encoder: json.Encoder{Rich: true, Unicode: true, NullNaN: true}}
	if out.Flags.Has("indent") {
		spaces, _ := strconv.Atoi(out.Flags["indent"])
		w.encoder.Indented, w.encoder.Indent = true, strings.Repeat(" ", min(spaces, maxIndent))
	}
	return w
}

func (w *strictJSON) Write(row stream.Row) error {
	w.text = w.appendRow(w.text[:0], row)
	w.begun = true
	_, err := w.out.Write(w.text)
	return err
}

func (w *strictJSON) appendRow(text []byte, row stream.Row) []byte {
	v := json.RowValue(row)
	before := byte('[')
	if w.begun {
		before = ','
	}
	switch start := len(text); {
	case !w.isArray:
		return append(w.encoder.Append(text, v), w.out.LineEnd...)
	case w.encoder.Indented:
		// As the only element of an array, it gets the right indent.
		text = w.encoder.Append(text, value.Tuple{v})
		text[start] = before
		return text[:len(text)-len("\n]")]
	}
	return w.encoder.Append(append(append(text, before), "\n  "...), v)
}

// Align implements format.BatchWriter.
func (*strictJSON) Align(b, _ *stream.Batch) *stream.Batch { return b }

// Encoder implements format.BatchWriter.
func (w *strictJSON) Encoder() format.Encoder {
	own := newStrictJSON(w.out, w.isArray)
	own.begun = true
	encoder := &json.BatchEncoder{Encoder: own.encoder}
	return func(text []byte, b *stream.Batch, row int) []byte {
		switch {
		case encoder.Indented:
			return own.appendRow(text, b.Row(row))
		case own.isArray:
			return encoder.AppendRow(append(text, betweenElements...), b, row)
		}
		return append(encoder.AppendRow(text, b, row), own.out.LineEnd...)
	}
}

// WriteEncoded implements format.BatchWriter.
func (w *strictJSON) WriteEncoded(_ stream.Shape, text []byte) (bool, error) {
	if !w.begun || w.out.Continue != nil {
		return false, nil
	}
	_, err := w.out.Write(text)
	return true, err
}

func (w *strictJSON) End() (err error) {
	if w.isArray && w.begun {
		_, err = io.WriteString(w.out, "\n]\n")
	} else if w.isArray {
		_, err = io.WriteString(w.out, "[]\n")
	}
	return err
}
