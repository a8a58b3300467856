package ops

import (
	"cmp"
	"time"

	"marceau/internal/format/writer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
)

// newTaker gives the stage's NewTaker, or nil.
func (w *writing) newTaker() func() op.Taker {
	format, ok := w.format.(writer.Batched)
	if !ok || w.passesOn() && (!w.Has("FILE") || w.Has("append")) {
		return nil
	}
	return func() op.Taker { return writer.NewTaker(format.NewEncoder(), w.take) }
}

func (w *writing) passesOn() bool { return !w.Last && !w.feeds }

// take leaves the first row, which opens the file, to push.
func (w *writing) take(b *stream.Batch, from, to int, text writer.TextOfRows) (taken int, err error) {
	if w.target == nil || w.file != nil && (w.file.NoRows || w.file.Converts()) {
		return 0, nil
	}
	taken = to - from
	if w.passesOn() {
		taken, err = w.passOn(b, from, to)
	}
	_, writeErr := w.target.Write(text(from, from+taken))
	return taken, cmp.Or(err, writeErr)
}

// writeDelay is about the longest that rows wait for later stages before they are written.
const writeDelay = 5 * time.Millisecond

// passOn gives later stages some rows before they are written, since those may cut the batch
// short. It gives them few while they are slow, and none if the file is a pipe or a device.
func (w *writing) passOn(b *stream.Batch, from, to int) (taken int, err error) {
	if !w.file.IsRegular() {
		return 0, nil
	}
	start := time.Now()
	taken, err = w.EmitBatch(b, from, min(to, from+1+w.stride))
	if time.Since(start) < writeDelay {
		w.stride = max(w.stride, 2*taken)
	} else {
		w.stride /= 2
	}
	return taken, err
}

func printTaker(c *op.Call) op.Taker {
	take := func(_ *stream.Batch, from, to int, text writer.TextOfRows) (int, error) {
		_, err := c.Shell.Output().Write(text(from, to))
		return to - from, err
	}
	return writer.NewTaker(writer.TextEncoder(), take)
}
