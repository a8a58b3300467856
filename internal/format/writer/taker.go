package writer

import (
	"marceau/internal/stream"
	"marceau/internal/value"
)

// mostText bounds the text that is made of one batch ahead of time.
const mostText = 8 << 20

// Taker is the op.Taker of a stage that writes its rows: the workers make the text.
type Taker struct {
	encoder Encoder
	take    TakeText
	text    []byte
	// starts has where each row's text starts, and then where the last ends.
	starts []int
}

// TakeText is op.Taker.Take for rows that fit the encoder.
type TakeText func(b *stream.Batch, from, to int, text TextOfRows) (taken int, err error)

// TextOfRows gives the text of any range of a batch's rows.
type TextOfRows func(from, to int) []byte

// NewTaker makes one worker's Taker.
func NewTaker(encoder Encoder, take TakeText) *Taker { return &Taker{encoder: encoder, take: take} }

// Prepare implements op.Taker.
func (w *Taker) Prepare(t *value.Thread, b *stream.Batch) (ok bool) {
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

// Take implements op.Taker.
func (w *Taker) Take(b *stream.Batch, from, to int) (int, error) {
	if !w.encoder.Fits(b) {
		return 0, nil
	}
	return w.take(b, from, to, func(from, to int) []byte { return w.text[w.starts[from]:w.starts[to]] })
}
