package reader

import (
	"context"
	"io"

	"marceau/internal/stream"
)

// Lines cuts bytes into lines as they are handed over, without unpacking or decoding them.
type Lines struct {
	source  *Source
	arrived handed
}

// NewLines makes a Lines for some input, which has a name for messages. When it runs out of bytes
// it calls more, which reads any that have arrived since.
func NewLines(ctx context.Context, name string, more func(into []byte) int) *Lines {
	l := &Lines{source: &Source{ctx: ctx, input: Input{Name: name}}, arrived: handed{more: more}}
	l.source.blocks = &blocks{ctx: ctx, input: &l.arrived, line: 1, room: blockSize}
	l.source.next = l.source.lines(fillText)
	return l
}

// Add takes the next bytes, and gives the lines that they complete. All of those
// must be drawn before data changes.
func (l *Lines) Add(data []byte, last bool) stream.Chunks {
	l.arrived.data, l.arrived.last = data, last
	return l.source.Next
}

type handed struct {
	data []byte
	last bool
	more func(into []byte) int // May be nil.
}

func (*handed) transcoded() bool { return false }

func (h *handed) Read(into []byte) (int, error) {
	n := copy(into, h.data)
	h.data = h.data[n:]
	if n == 0 && !h.last && h.more != nil {
		n = h.more(into)
	}
	switch {
	case n > 0:
		return n, nil
	case h.last:
		return 0, io.EOF
	}
	return 0, errNotYet
}
