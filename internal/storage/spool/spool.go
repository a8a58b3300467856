// Package spool keeps rows in order, encoded, in a temporary file once they are
// more than a few. Stored streams and the spills of sort and reverse are spools.
package spool

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"marceau/internal/sys/process"
)

// chunkSize is about how many bytes of rows are written, and read, at a time.
const chunkSize = 64 << 10

// Spool is a list of chunks that only grows. It is safe for concurrent use. If
// it is not closed, its file goes when it is collected.
type Spool struct {
	dir string

	mutex   sync.Mutex
	file    *os.File
	written int    // How many bytes are in the file.
	tail    []byte // Those that follow them.
	extents []extent
	end     Mark
}

// extent is where a chunk starts. It ends where the next one starts.
type extent struct {
	start Mark
	kept  Kept
}

// Mark is a place between two chunks that were added. The zero Mark is the start.
type Mark struct{ Rows, Bytes int }

// New makes a spool whose file, if it needs one, is in the environment's TMPDIR.
func New(environ *process.Environ) *Spool { return &Spool{dir: TempDir(environ)} }

// TempDir is the folder for temporary files.
func TempDir(environ *process.Environ) string { return cmp.Or(environ.Get("TMPDIR"), "/tmp") }

// Empty makes another spool in the same folder.
func (s *Spool) Empty() *Spool { return &Spool{dir: s.dir} }

// End is the place after the last chunk.
func (s *Spool) End() Mark {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.end
}

// Keeps says whether any chunk keeps a value of some sort.
func (s *Spool) Keeps(matches func(v any) bool) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.ContainsFunc(s.extents, func(e extent) bool { return slices.ContainsFunc(e.kept, matches) })
}

// Add appends a copy of a chunk, or else changes nothing.
func (s *Spool) Add(c Chunk) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.tail)+len(c.Data) > chunkSize {
		if err := s.drain(); err != nil {
			return err
		}
	}
	// Small chunks become one, so that many appends of a row take no more memory than one.
	if last := len(s.extents) - 1; len(s.tail) == 0 || !c.Kept.within(s.extents[last].kept) {
		s.extents = append(s.extents, extent{s.end, c.Kept})
	}
	s.tail = append(s.tail, c.Data...)
	s.end = Mark{s.end.Rows + c.Rows, s.end.Bytes + len(c.Data)}
	return nil
}

func (s *Spool) drain() (err error) {
	if len(s.tail) == 0 {
		return nil
	}
	if s.file == nil {
		s.file, err = Scratch(s.dir)
		if err != nil {
			return s.explain(err)
		}
	}
	if _, err := s.file.Write(s.tail); err != nil {
		_, unmoved := s.file.Seek(int64(s.written), 0)
		return errors.Join(s.explain(err), unmoved, s.file.Truncate(int64(s.written)))
	}
	s.written, s.tail = s.written+len(s.tail), s.tail[:0]
	return nil
}

func (s *Spool) explain(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot keep rows in a temporary file in %s (TMPDIR chooses the folder): %w", s.dir, err)
}

// ChunkAfter reads from a mark to the end of its chunk, or to limit if that comes first.
// It reuses buffer.
func (s *Spool) ChunkAfter(from, limit Mark, buffer []byte) (Chunk, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	next := s.firstFrom(from.Bytes + 1)
	if next < len(s.extents) && s.extents[next].start.Bytes < limit.Bytes {
		limit = s.extents[next].start
	}
	return s.read(s.extents[next-1].kept, from, limit, buffer)
}

// ChunkBefore reads from the start of a chunk up to a mark.
func (s *Spool) ChunkBefore(to Mark) (Chunk, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	e := s.extents[s.firstFrom(to.Bytes)-1]
	return s.read(e.kept, e.start, to, nil)
}

// firstFrom finds the first extent that starts at an offset or later.
func (s *Spool) firstFrom(offset int) int {
	i, _ := slices.BinarySearchFunc(s.extents, offset, func(e extent, offset int) int { return e.start.Bytes - offset })
	return i
}

// read relies on a chunk being either in the file or in the tail.
func (s *Spool) read(kept Kept, from, to Mark, buffer []byte) (Chunk, error) {
	size := to.Bytes - from.Bytes
	c := Chunk{Data: slices.Grow(buffer[:0], size)[:size], Rows: to.Rows - from.Rows, Kept: kept}
	if from.Bytes >= s.written {
		copy(c.Data, s.tail[from.Bytes-s.written:])
	} else if _, err := s.file.ReadAt(c.Data, int64(from.Bytes)); err != nil {
		return Chunk{}, s.explain(err)
	}
	return c, nil
}

// Close frees the file. The spool must not be used again.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
