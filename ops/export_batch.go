package ops

import (
	"marceau/internal/format"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// exportTaker encodes a batch on a worker, and writes it in its turn.
type exportTaker struct {
	*export
	encode format.Encoder
	// shape is that of the rows as they were encoded.
	shape stream.Shape
	spare stream.Batch
	data  []byte
	// ends has where each row's data ends, after a zero. It is empty until the batch is encoded.
	ends []int
}

func (e *export) newTaker() op.Taker { return &exportTaker{export: e} }

// Prepare implements op.Taker. The first batches come before the output is open, which settles how rows are encoded.
func (t *exportTaker) Prepare(_ *value.Thread, b *stream.Batch) bool {
	t.ends = t.ends[:0]
	if b.Names() == nil && !b.HasFields() && b.Ragged() == nil {
		return false
	}
	t.encodeAll(b)
	return true
}

func (t *exportTaker) encodeAll(b *stream.Batch) {
	writer := t.batchWriter.Load()
	if writer == nil {
		return
	}
	if t.encode == nil {
		t.encode = (*writer).Encoder()
	}
	b = (*writer).Align(b, &t.spare)
	if b == nil {
		return
	}
	t.shape = b.Shape
	data, ends := t.data[:0], t.ends[:0]
	ends = append(ends, 0)
	for row := range b.Len() {
		data = t.encode(data, b, row)
		ends = append(ends, len(data))
	}
	t.data, t.ends = data, ends
}

// Take implements op.Taker.
func (t *exportTaker) Take(b *stream.Batch, from, to int) (taken int, err error) {
	if len(t.ends) == 0 && t.Thread.Try(func() { t.encodeAll(b) }) != nil {
		t.batchWriter.Store(nil) // Push reports the row at fault.
	}
	writer := t.batchWriter.Load()
	if writer == nil || len(t.ends) == 0 {
		return 0, nil
	}
	written, err := (*writer).WriteEncoded(t.shape, t.data[t.ends[from]:t.ends[to]])
	if !written {
		return 0, err
	}
	if t.file != nil {
		t.file.NoRows = false
	}
	return to - from, err
}
