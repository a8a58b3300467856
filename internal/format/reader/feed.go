package reader

import (
	"context"
	"io"
	"iter"
)

// Feed is a Source whose bytes are handed to it, as a stage's rows are.
type Feed struct {
	*Source
	arrived handed
	stop    func()
}

// NewFeed makes a Feed. The input has no Reader.
func NewFeed(ctx context.Context, input Input, options Options) *Feed {
	f := &Feed{Source: Open(ctx, input, options)}
	// A decompressor cannot go on after errNotYet, so a coroutine suspends it instead.
	resume, stop := iter.Pull(func(yield func(piece) bool) {
		input.Reader = suspending{&f.arrived, yield}
		decoded, buffer := f.newDecoder(input), make([]byte, blockSize)
		for {
			n, err := decoded.Read(buffer)
			if !yield(piece{data: buffer[:n], err: err, transcoded: decoded.transcoded()}) || err != nil {
				return
			}
		}
	})
	f.blocks.input, f.stop = &resuming{resume: resume}, stop
	return f
}

// Add takes the next bytes. Next must give nil before data changes.
func (f *Feed) Add(data []byte, last bool) { f.arrived = handed{data: data, last: last} }

// Close stops the reading.
func (f *Feed) Close() {
	f.Source.Close()
	f.stop()
}

// suspending yields whenever it has nothing to give.
type suspending struct {
	arrived *handed
	yield   func(piece) bool
}

func (s suspending) Read(into []byte) (int, error) {
	for len(s.arrived.data) == 0 && !s.arrived.last {
		if !s.yield(piece{err: errNotYet}) {
			return 0, io.ErrClosedPipe
		}
	}
	return s.arrived.Read(into)
}

// resuming reads what the coroutine yields.
type resuming struct {
	resume  func() (piece, bool)
	current piece
	encoded bool
}

func (r *resuming) transcoded() bool { return r.encoded }

func (r *resuming) Read(into []byte) (int, error) {
	for len(r.current.data) == 0 {
		if err := r.current.err; err != nil {
			r.current.err = nil
			return 0, err
		}
		next, ok := r.resume()
		if !ok {
			return 0, io.EOF
		}
		r.current, r.encoded = next, r.encoded || next.transcoded
	}
	n := copy(into, r.current.data)
	r.current.data = r.current.data[n:]
	return n, nil
}
