package spool

import (
	"context"
	"errors"

	"marceau/internal/storage/codec"
	"marceau/internal/stream"
	"marceau/internal/value"
)

var (
	streamType   = value.NewType("stream", nil)
	iteratorType = value.NewType("stream_iterator", nil)
)

// Type implements value.Object.
func (s *Stream) Type() *value.Type { return streamType }

// Openable implements stream.Openable.
func (s *Stream) Openable() {}

// Iter implements value.Iterable. A row of one value is a tuple of one.
func (s *Stream) Iter(t *value.Thread) *value.Iterator {
	t.Affect(value.IOEffect)
	rows, err := s.Rows(t.Context())
	raise(err)
	reader := rows.Reader()
	return value.NewIterator(t, iteratorType, func(*value.Thread) (any, bool) {
		row, ok, err := reader.Next()
		raise(err)
		if _, spread := row.Spread(); spread {
			return row.Value, ok
		}
		return value.Tuple{row.Value}, ok
	})
}

// Duplicate implements value.Duplicable.
func (s *Stream) Duplicate(c *value.Copier) any {
	rows, err := s.Rows(c.Thread.Context())
	raise(err)
	if !rows.Spool.Keeps(func(v any) bool { return value.TypeOf(v) != value.TypeType }) {
		return &Stream{rows: rows, borrowed: true}
	}
	twin, copied := &Stream{}, rows.Spool.Empty()
	c.Remember(s, twin)
	raise(copyRows(c.Thread.Context(), copied, rows, c))
	twin.Replace(copied)
	return twin
}

// raise raises unless err is nil.
func raise(err error) {
	if err == nil {
		return
	}
	if interrupt, ok := errors.AsType[*value.Interrupt](err); ok {
		panic(interrupt)
	}
	if exception, ok := errors.AsType[*value.Exception](err); ok {
		panic(exception)
	}
	panic(value.OSError.New("%v", err))
}

// Inside another value that is sent, a stream is its rows.
func init() {
	codec.Register(codec.Kind[*Stream]{Name: "stream", Code: true, Split: split, Join: join})
}

func split(s *Stream) (values []any) {
	rows, err := s.Rows(context.Background())
	raise(err)
	if rows.To.Bytes+rows.Len()*value.ItemSize > codec.MaxSize {
		panic(value.MemoryError.New("a stored stream of %d rows is too large to be sent as one value", rows.Len()))
	}
	raise(rows.Each(func(row stream.Row) error {
		values = append(values, row.Value)
		return nil
	}))
	return values
}

func join(p *codec.Parts) *Stream {
	rows := New(p.Session.Environ())
	writer := rows.Writer()
	for _, v := range p.Rest() {
		raise(writer.Write(stream.Of(v)))
	}
	raise(writer.Flush())
	return NewStream(rows)
}
