package spool

import (
	"iter"
	"slices"

	"marceau/internal/storage/codec"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Chunk is some encoded rows that can be read without any others.
type Chunk struct {
	Data []byte
	Rows int
	Kept Kept
}

// Kept is the parts of a chunk's rows that are not data, such as functions and
// iterators. They stay in memory, as themselves.
type Kept []any

// recentlyKept is how far back Keep looks for the same value.
const recentlyKept = 16

// Keep implements codec.Keeper.
func (k *Kept) Keep(v any) (ticket int, ok bool) {
	for i := len(*k) - 1; i >= max(len(*k)-recentlyKept, 0); i-- {
		if value.Identical((*k)[i], v) {
			return i, true
		}
	}
	*k = append(*k, v)
	return len(*k) - 1, true
}

// Kept implements codec.Keeper.
func (k *Kept) Kept(ticket int) (any, bool) {
	if ticket < 0 || ticket >= len(*k) {
		return nil, false
	}
	return (*k)[ticket], true
}

// within says whether k's tickets mean the same in other.
func (k Kept) within(other Kept) bool {
	return len(k) <= len(other) && slices.EqualFunc(k, other[:len(k)], value.Identical)
}

// Span is the rows of a spool between two marks.
type Span struct {
	Spool    *Spool
	From, To Mark
}

// Whole is the rows that a spool has now.
func (s *Spool) Whole() Span { return Span{Spool: s, To: s.End()} }

// Len counts the rows.
func (s Span) Len() int { return s.To.Rows - s.From.Rows }

// take takes the first chunk off a span that has one.
func (s *Span) take(buffer []byte) (Chunk, error) {
	c, err := s.Spool.ChunkAfter(s.From, s.To, buffer)
	s.From = Mark{s.From.Rows + c.Rows, s.From.Bytes + len(c.Data)}
	return c, err
}

// Chunks yields each chunk, whose Data is only lent, or else an error.
func (s Span) Chunks() iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		var c Chunk
		var err error
		for rest := s; rest.From != rest.To && err == nil; {
			c, err = rest.take(c.Data)
			if !yield(c, err) {
				return
			}
		}
	}
}

// Backwards sends the rows to emit, from the last to the first.
func (s *Spool) Backwards(emit stream.Sink) error {
	var rows []stream.Row
	for to := s.End(); to.Bytes > 0; {
		c, err := s.ChunkBefore(to)
		if err != nil {
			return err
		}
		to, rows = Mark{to.Rows - c.Rows, to.Bytes - len(c.Data)}, rows[:0]
		decoder := codec.Decoder{Options: codec.Options{Keeper: &c.Kept}}
		for len(c.Data) > 0 {
			var row stream.Row
			row, c.Data, err = decoder.CutRow(c.Data)
			if err != nil {
				return err
			}
			rows = append(rows, row)
		}
		for _, row := range slices.Backward(rows) {
			if err := emit(row); err != nil {
				return err
			}
		}
	}
	return nil
}
