package store

import (
	"errors"
	"fmt"
	"hash/crc32"
	"time"
)

// Chunk is some rows of a stored stream.
type Chunk struct {
	Rows int
	// Data is the rows, and Kept the list of what their tickets stand for.
	Data, Kept []byte
}

// checksum is there because SQLite does not notice a change inside a value.
func checksum(parts ...[]byte) (sum uint32) {
	for _, part := range parts {
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	return sum
}

func verify(what string, sum uint32, parts ...[]byte) error {
	if checksum(parts...) != sum {
		return fmt.Errorf("%w: %s is not as it was written", ErrDamaged, what)
	}
	return nil
}

// read does some reading, unless there is nothing to read.
func (s *Store) read(work func() error) error {
	exists, err := s.open()
	if exists {
		err = work()
	}
	return s.explain(err)
}

// News gives each variable's name and when it was saved, or nil if no other
// shell has written since the last call.
func (s *Store) News() (saved map[string]time.Time, err error) {
	err = s.read(func() error {
		var version int
		if _, err := s.row("PRAGMA data_version", nil, &version); err != nil || version == s.seen {
			return err
		}
		var name string
		var when int64
		s.seen, saved = version, map[string]time.Time{}
		return s.each("SELECT name, saved FROM variables", nil, []any{&name, &when}, func() error {
			saved[name] = time.Unix(0, when)
			return nil
		})
	})
	return saved, err
}

// Variable gives a variable's value.
func (s *Store) Variable(name string) (data []byte, found bool, err error) {
	err = s.read(func() (err error) {
		var sum uint32
		found, err = s.row("SELECT checksum, value FROM variables WHERE name = ?", []any{name}, &sum, &data)
		if !found {
			return err
		}
		return verify("the variable "+name, sum, []byte(name), data)
	})
	return data, found, err
}

// Setting gives a setting, or nil.
func (s *Store) Setting(name string) (data []byte, err error) {
	err = s.read(func() error {
		_, err := s.row("SELECT value FROM settings WHERE name = ?", []any{name}, &data)
		return err
	})
	return data, err
}

// Stream counts the rows of a stream, and says whether any variable still holds it.
func (s *Store) Stream(id int) (rows int, found bool, err error) {
	err = s.read(func() error {
		_, err := s.row(`SELECT coalesce(sum(rows), 0), EXISTS (SELECT 1 FROM holdings WHERE stream = ?1)
			FROM chunks WHERE stream = ?1`, []any{id}, &rows, &found)
		return err
	})
	return rows, found, err
}

// Chunks visits the chunks that a stream has at one moment.
func (s *Store) Chunks(id int, visit func(Chunk) error) error {
	var refused error
	err := s.read(func() error {
		return s.eachChunk("WHERE stream = ? ORDER BY id", []any{id}, func(c Chunk) error {
			refused = visit(c)
			if refused != nil {
				return errRefused
			}
			return nil
		})
	})
	if refused != nil {
		return refused
	}
	return err
}

// errRefused stands in for a callback's error, which is no fault of the file's.
var errRefused = errors.New("the reader has stopped")

func (s *Store) eachChunk(clauses string, args []any, visit func(Chunk) error) error {
	var c Chunk
	var sum uint32
	return s.each("SELECT rows, checksum, kept, data FROM chunks "+clauses, args,
		[]any{&c.Rows, &sum, &c.Kept, &c.Data}, func() error {
			if err := verify("a stored stream", sum, c.Kept, c.Data); err != nil {
				return err
			}
			return visit(c)
		})
}

// Check reads the whole file for damage, and says whether it is a store at all.
func (s *Store) Check() (exists bool, err error) {
	err = s.read(s.checkContent)
	return s.ready, err
}

func (s *Store) checkContent() error {
	var verdict string
	if _, err := s.row("PRAGMA integrity_check(1)", nil, &verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return fmt.Errorf("%w: it fails SQLite's integrity check", ErrDamaged)
	}
	var name, data []byte
	var sum uint32
	err := s.each("SELECT name, checksum, value FROM variables", nil, []any{&name, &sum, &data}, func() error {
		return verify("the variable "+string(name), sum, name, data)
	})
	if err != nil {
		return err
	}
	return s.eachChunk("", nil, func(Chunk) error { return nil })
}

// CopyTo writes the store, as it is at one moment, into an empty file.
func (s *Store) CopyTo(path string) error {
	if exists, err := s.Check(); !exists || err != nil {
		return err
	}
	return s.exec("VACUUM INTO ?", path)
}
