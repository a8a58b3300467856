package wire

import (
	"io"
	"slices"
)

// Writer sends a stream of bytes as frames of one kind.
type Writer struct {
	To   io.Writer
	Kind Kind
}

func (w Writer) Write(text []byte) (int, error) {
	for block := range slices.Chunk(text, BlockSize) {
		if err := Send(w.To, w.Kind, block); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}

// DataReader reads Data frames as a stream of bytes, which ends at a frame of the kind Last.
type DataReader struct {
	Next func() (Frame, error)
	Last Kind

	unread []byte
	err    error
}

func (r *DataReader) Read(into []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		switch frame, err := r.Next(); {
		case err != nil:
			r.err = err
		case frame.Kind == Data:
			r.unread = frame.Payload
		case frame.Kind == r.Last:
			r.err = io.EOF
		default:
			r.err = ErrUnexpected(frame.Kind)
		}
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
