package workspace

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"marceau/internal/state/store"
	"marceau/internal/storage/codec"
	"marceau/internal/storage/spool"
	"marceau/internal/value"
)

// savedStream is a stored stream that variables hold by its number in the store, so
// that two names for it still share it in the next shell.
type savedStream struct {
	attachment *attachment
	stream     *spool.Stream
	// id is random, so that shells need not agree on it.
	id   int
	rows int // How many the store had when the stream was first used.
	// saved is the rows that the store has been given, and seen those that the last save found.
	saved, seen spool.Span
}

// holdings is the codec.Keeper of one variable, and lists the streams that it holds.
type holdings struct {
	*attachment
	streams []*savedStream
}

// Keep implements codec.Keeper.
func (h *holdings) Keep(v any) (ticket int, ok bool) {
	stream, ok := v.(*spool.Stream)
	if !ok {
		return 0, false
	}
	s := h.attachment.streams[stream]
	if s == nil {
		s = &savedStream{attachment: h.attachment, stream: stream, id: rand.Int()}
		s.seen, _ = stream.Fetched()
	}
	h.hold(s)
	return s.id, true
}

// Kept implements codec.Keeper.
func (h *holdings) Kept(ticket int) (any, bool) {
	for _, s := range h.attachment.streams {
		if s.id == ticket {
			h.hold(s)
			return s.stream, true
		}
	}
	rows, found, err := h.store.Stream(ticket)
	if !found || err != nil {
		return nil, false
	}
	s := &savedStream{attachment: h.attachment, id: ticket, rows: rows}
	s.stream = spool.ArchivedStream(spool.New(h.shell.Environ()), s)
	h.hold(s)
	return s.stream, true
}

func (h *holdings) hold(s *savedStream) {
	h.attachment.streams[s.stream] = s
	h.streams = append(h.streams, s)
}

// Len implements spool.Archive.
func (s *savedStream) Len() int { return s.rows }

// Fetch implements spool.Archive. From then on, no other shell can change the rows under this one.
func (s *savedStream) Fetch(ctx context.Context, to *spool.Spool) error {
	a := s.attachment
	err := a.store.Chunks(s.id, func(c store.Chunk) error {
		if ctx.Err() != nil {
			return &value.Interrupt{Cause: context.Cause(ctx)}
		}
		kept, err := codec.Unmarshal(c.Kept, a.options(nil))
		if err != nil {
			return err
		}
		items, _ := value.AsItems(kept)
		return to.Add(spool.Chunk{Data: c.Data, Rows: c.Rows, Kept: items})
	})
	if err != nil {
		return err
	}
	if to.End().Rows == 0 {
		if _, found, err := a.store.Stream(s.id); !found {
			return errors.Join(err,
				errors.New("the stored stream has been removed from the workspace since this shell saw it"))
		}
	}
	s.saved, s.seen = to.Whole(), to.Whole()
	return nil
}

// hasMoved says whether the rows have changed since it was last asked.
func (s *savedStream) hasMoved() bool {
	rows, fetched := s.stream.Fetched()
	moved := fetched && rows != s.seen
	s.seen = rows
	return moved
}

func (s *savedStream) isUnsaved() bool {
	rows, fetched := s.stream.Fetched()
	return fetched && rows != s.saved
}

func (s *savedStream) markSaved() { s.saved, _ = s.stream.Fetched() }

// checkKept fails if a row holds something that cannot be saved.
func (s *savedStream) checkKept() (err error) {
	if rows, _ := s.stream.Fetched(); s.isUnsaved() {
		rows.Spool.Keeps(func(v any) bool {
			_, err = codec.Marshal(v, s.attachment.options(nil))
			return err != nil
		})
	}
	return err
}

// write gives the store the rows that it lacks. Those that were appended are
// appended there too, after any from another shell.
func (s *savedStream) write(u *store.Update) error {
	held := u.Holds(s.id)
	if held && !s.isUnsaved() {
		return nil
	}
	rows, err := s.stream.Rows(context.Background())
	if err != nil {
		return err
	}
	if held && rows.Spool == s.saved.Spool {
		rows.From = s.saved.To
	} else {
		u.Clear(s.id)
	}
	for c, err := range rows.Chunks() {
		if err != nil {
			return err
		}
		kept, err := codec.Marshal(value.Tuple(c.Kept), s.attachment.options(nil))
		if err != nil || !u.Append(s.id, store.Chunk{Rows: c.Rows, Data: c.Data, Kept: kept}) {
			return err
		}
	}
	return nil
}

// joinRival makes a stream that an append began into more rows of the one that
// another shell has meanwhile saved under the same name.
func (a *attachment) joinRival(u *store.Update, e *edit, all []edit) {
	if len(e.streams) != 1 || a.variables[e.name] != nil {
		return
	}
	s := e.streams[0]
	shares := func(other edit) bool { return other.name != e.name && slices.Contains(other.streams, s) }
	if !s.stream.BegunByAppend || s.saved.Spool != nil || slices.ContainsFunc(all, shares) {
		return
	}
	theirs, id, found := u.Holder(e.name)
	if !found {
		return
	}
	ownID := s.id
	s.id = id
	// The bytes differ if their stream is only a part of the variable's value.
	if joined, err := a.encode(e.name, s.stream); err != nil || !bytes.Equal(joined.data, theirs) {
		s.id = ownID
		return
	}
	rows, _ := s.stream.Fetched()
	e.data, s.saved = theirs, spool.Span{Spool: rows.Spool}
}
