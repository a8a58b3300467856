package spool

import (
	"marceau/internal/storage/codec"
	"marceau/internal/stream"
)

// Writer adds rows to a spool. They are there once it is flushed.
type Writer struct {
	spool   *Spool
	encoder codec.Encoder
	chunk   Chunk
}

// Writer makes a writer.
func (s *Spool) Writer() *Writer {
	w := &Writer{spool: s}
	w.encoder.Keeper = &w.chunk.Kept
	return w
}

// LastingWriter makes a writer of rows that outlive the command, so each File takes its metadata along.
func (s *Spool) LastingWriter() *Writer {
	w := s.Writer()
	w.encoder.ForExport = true
	return w
}

// Write adds a row. The error is a *value.Exception if the row holds itself or is
// too deep or large, and then the writer can go on.
func (w *Writer) Write(row stream.Row) (err error) {
	kept := len(w.chunk.Kept)
	w.chunk.Data, err = w.encoder.AppendRow(w.chunk.Data, row)
	if err != nil {
		w.chunk.Kept = w.chunk.Kept[:kept]
		return err
	}
	w.chunk.Rows++
	if len(w.chunk.Data) < chunkSize {
		return nil
	}
	return w.Flush()
}

// Flush ends a chunk.
func (w *Writer) Flush() error {
	if w.chunk.Rows == 0 {
		return nil
	}
	full := w.chunk
	w.chunk = Chunk{Data: full.Data[:0]}
	w.encoder.Reset()
	return w.spool.Add(full)
}

// Reader reads the rows of a span.
type Reader struct {
	rest    Span
	chunk   Chunk
	unread  []byte
	decoder codec.Decoder
}

// Reader makes a reader.
func (s Span) Reader() *Reader {
	r := &Reader{rest: s}
	r.decoder.Keeper = &r.chunk.Kept
	return r
}

// Next gives the next row, unless there is none or an error.
func (r *Reader) Next() (row stream.Row, ok bool, err error) {
	if len(r.unread) == 0 {
		if r.rest.From == r.rest.To {
			return row, false, nil
		}
		r.chunk, err = r.rest.take(r.chunk.Data)
		if err != nil {
			return row, false, err
		}
		r.unread = r.chunk.Data
	}
	row, r.unread, err = r.decoder.CutRow(r.unread)
	return row, err == nil, err
}

// Each sends the rows to emit, until that fails.
func (s Span) Each(emit stream.Sink) error {
	for r := s.Reader(); ; {
		row, ok, err := r.Next()
		if !ok {
			return err
		}
		if err := emit(row); err != nil {
			return err
		}
	}
}
