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
	w := newStrictJSON(out)
	w.isArray = true
	if out.Flags.Has("indent") {
		spaces, _ := strconv.Atoi(out.Flags["indent"])
		w.encoder.Indented, w.encoder.Indent = true, strings.Repeat(" ", min(spaces, maxIndent))
	}
	return w, nil
}

// StrictJSONLines starts an output with a value on each line.
func StrictJSONLines(out *format.Output) (format.Writer, error) { return newStrictJSON(out), nil }

func newStrictJSON(out *format.Output) *strictJSON {
	return &strictJSON{out: out, encoder: json.Encoder{Rich: true, Unicode: true, NullNaN: true, Poll: out.Thread.Poll}}
}

func (w *strictJSON) Write(row stream.Row) error {
	// An array that was read with one element is still an array.
	v := row.Value
	if _, isList := v.(*value.List); !isList {
		v = row.Whole()
	}
	before := "["
	if w.begun {
		before = ","
	}
	switch text := w.text[:0]; {
	case !w.isArray:
		w.text = append(w.encoder.Append(text, v), w.out.LineEnd...)
	case w.encoder.Indented:
		// As the only element of an array, it gets the right indent.
		text = w.encoder.Append(text, value.Tuple{v})
		text[0] = before[0]
		w.text = text[:len(text)-len("\n]")]
	default:
		w.text = w.encoder.Append(append(append(text, before...), "\n  "...), v)
	}
	w.begun = true
	_, err := w.out.Write(w.text)
	return err
}

func (w *strictJSON) End() (err error) {
	if w.isArray && w.begun {
		_, err = io.WriteString(w.out, "\n]\n")
	} else if w.isArray {
		_, err = io.WriteString(w.out, "[]\n")
	}
	return err
}
