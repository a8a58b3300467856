package ops

import (
	"marceau/internal/format/writer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// mostText bounds the text that is made of one batch ahead of time.
const mostText = 8 << 20

// textTaker is the op.Taker of a stage that writes its rows: the workers make the text.
type textTaker struct {
	encoder writer.Encoder
	// write says no if the next row must go to Push.
	write func(text []byte) (ok bool, err error)
	text  []byte
	// starts has where each row's text starts, and then where the last ends.
	starts []int
}

func (w *textTaker) Prepare(t *value.Thread, b *stream.Batch) (ok bool) {
	w.text, w.starts = w.text[:0], append(w.starts[:0], 0)
	for i := range b.Len() {
		w.text, ok = w.encoder.Append(t, w.text, b, i)
		if !ok || len(w.text) > mostText {
			return false
		}
		w.starts = append(w.starts, len(w.text))
	}
	return true
}

func (w *textTaker) Take(b *stream.Batch, from, to int) (int, error) {
	if !w.encoder.Fits(b) {
		return 0, nil
	}
	if ok, err := w.write(w.text[w.starts[from]:w.starts[to]]); !ok {
		return 0, err
	}
	return to - from, nil
}

// newTaker gives the stage's NewTaker, or nil. Rows that are passed on go one at a
// time, since a later stage may fail after any of them.
func (w *writing) newTaker() func() op.Taker {
	format, ok := w.format.(writer.Batched)
	if !ok || !w.Last && !w.feeds {
		return nil
	}
	return func() op.Taker { return &textTaker{encoder: format.NewEncoder(), write: w.writeText} }
}

// writeText leaves the first row, which opens the file, to push.
func (w *writing) writeText(text []byte) (ok bool, err error) {
	if w.target == nil || w.file != nil && (w.file.NoRows || w.file.Converts()) {
		return false, nil
	}
	_, err = w.target.Write(text)
	return err == nil, err
}

func printTaker(c *op.Call) op.Taker {
	return &textTaker{encoder: writer.TextEncoder(), write: func(text []byte) (bool, error) {
		_, err := c.Shell.Output().Write(text)
		return err == nil, err
	}}
}
