package spool

import (
	"context"
	"fmt"

	"marceau/internal/value"
)

// Stream is a stored stream. Like a list, it belongs to whoever holds the lock.
type Stream struct {
	// BegunByAppend is set if the rows were appended to a name that had no stream, and so replace nothing.
	BegunByAppend bool

	rows Span
	// borrowed is set if the spool is another stream's to add to.
	borrowed bool
	// archive, unless nil, has rows that have not been fetched yet.
	archive Archive
}

// Archive is where the rows of a stream are until they are first wanted.
type Archive interface {
	Len() int
	// Fetch adds the rows to an empty spool.
	Fetch(ctx context.Context, to *Spool) error
}

// NewStream makes a stream of what a spool holds now, and takes the spool over.
func NewStream(rows *Spool) *Stream { return &Stream{rows: rows.Whole()} }

// ArchivedStream makes a stream whose rows are elsewhere, and will be put beside an empty spool.
func ArchivedStream(empty *Spool, archive Archive) *Stream {
	return &Stream{rows: empty.Whole(), archive: archive}
}

// Rows gives the rows as they are now. No later change to the stream reaches them.
func (s *Stream) Rows(ctx context.Context) (Span, error) {
	if s.archive != nil {
		fetched := s.rows.Spool.Empty()
		if err := s.archive.Fetch(ctx, fetched); err != nil {
			_ = fetched.Close()
			return Span{}, err
		}
		s.rows, s.archive = fetched.Whole(), nil
	}
	return s.rows, nil
}

// Fetched is Rows for a stream that has been read or changed. Append only moves
// the span's end, so comparing two tells what has happened in between.
func (s *Stream) Fetched() (rows Span, ok bool) { return s.rows, s.archive == nil }

// Replace is New for a stream that exists.
func (s *Stream) Replace(rows *Spool) { *s = *NewStream(rows) }

// Append adds all of some rows, or none.
func (s *Stream) Append(ctx context.Context, more Span) error {
	old, err := s.Rows(ctx)
	if err != nil {
		return err
	}
	target := old.Spool
	// The spool is longer than the rows after an append that failed.
	if s.borrowed || target.End() != old.To {
		target = target.Empty()
		if err := copyRows(ctx, target, old, nil); err != nil {
			return err
		}
	}
	if err := copyRows(ctx, target, more, nil); err != nil {
		return err
	}
	s.Replace(target)
	return nil
}

// copyRows copies chunks, and what they keep too unless copier is nil.
func copyRows(ctx context.Context, to *Spool, from Span, copier *value.Copier) error {
	for chunk, err := range from.Chunks() {
		if err != nil {
			return err
		}
		if ctx.Err() != nil {
			return &value.Interrupt{Cause: context.Cause(ctx)}
		}
		if copier != nil {
			chunk.Kept = copier.CopyAll(chunk.Kept)
		}
		if err := to.Add(chunk); err != nil {
			return err
		}
	}
	return nil
}

// Len implements value.Sized.
func (s *Stream) Len() int {
	if s.archive != nil {
		return s.archive.Len()
	}
	return s.rows.Len()
}

// Repr implements value.Representable.
func (s *Stream) Repr(p *value.Printer) {
	if s.Len() == 1 {
		p.Text("<stored stream of 1 row>")
	} else {
		p.Text(fmt.Sprintf("<stored stream of %d rows>", s.Len()))
	}
}
