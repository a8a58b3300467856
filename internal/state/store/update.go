package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	lib "modernc.org/sqlite/lib"
)

// busyTimeout is how long another shell's save is waited for.
const busyTimeout = 30 * time.Second

const schema = `
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE variables (name TEXT PRIMARY KEY, saved INTEGER NOT NULL, checksum INTEGER NOT NULL, value BLOB NOT NULL);
CREATE TABLE holdings (name TEXT, stream INTEGER, PRIMARY KEY (name, stream)) WITHOUT ROWID;
CREATE TABLE chunks (id INTEGER PRIMARY KEY, stream INTEGER NOT NULL, rows INTEGER NOT NULL, checksum INTEGER NOT NULL,
	kept BLOB NOT NULL, data BLOB NOT NULL);
CREATE INDEX chunks_in_order ON chunks (stream, id, rows);
PRAGMA application_id = %d;
PRAGMA user_version = %d;`

// With a log, a commit needs no wait for the disk to survive a kill, and a power
// cut can undo the last commits but cannot spoil the file.
const writingModes = `PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304;`

// Update is changes that are made together. The first that fails makes the rest do nothing.
type Update struct {
	store *Store
	err   error
	// released lists the streams that a variable has let go of.
	released []int
}

// Update makes all the changes that work asks for, or none.
func (s *Store) Update(work func(u *Update) error) error {
	if s.refusal != nil {
		return s.refusal
	}
	if err := s.begin(); err != nil {
		return s.explain(err)
	}
	// After a commit, there is nothing to roll back.
	defer func() { _ = s.exec("ROLLBACK") }()
	u := &Update{store: s}
	// Another shell may have set the file up, or changed its format, while we waited.
	s.ready, u.err = s.checkHeader()
	if !s.ready {
		u.exec(fmt.Sprintf(schema, applicationID, Version))
	}
	if u.err == nil {
		if err := work(u); err != nil && u.err == nil {
			return err
		}
	}
	for _, id := range u.released {
		u.exec("DELETE FROM chunks WHERE stream = ?1 AND NOT EXISTS (SELECT 1 FROM holdings WHERE stream = ?1)", id)
	}
	u.exec("COMMIT")
	s.ready = s.ready && u.err == nil
	return s.explain(u.err)
}

func (s *Store) begin() error {
	if !s.writable {
		if err := s.prepare(); err != nil {
			return err
		}
		s.writable = true
	}
	return s.exec("BEGIN IMMEDIATE")
}

func (s *Store) prepare() error {
	if err := createPrivate(s.path); err != nil {
		return err
	}
	exists, err := s.open()
	if err != nil {
		return err
	}
	modes := writingModes
	if !exists {
		modes = "PRAGMA auto_vacuum = FULL;" + modes // The file shrinks when a large stream goes.
	}
	// SQLite does not wait by itself when two shells start the log at once.
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(5 * time.Millisecond) {
		if err := s.exec(modes); code(err) != lib.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

// createPrivate makes sure of a file. It opens none that exists, since closing
// that would drop the locks that SQLite has on it.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func (u *Update) exec(statement string, args ...any) {
	if u.err == nil {
		u.err = u.store.exec(statement, args...)
	}
}

// Remove removes a variable, and the streams that only it holds.
func (u *Update) Remove(name string) {
	var id int
	if u.err == nil {
		u.err = u.store.each("SELECT stream FROM holdings WHERE name = ?", []any{name}, []any{&id}, func() error {
			u.released = append(u.released, id)
			return nil
		})
	}
	u.exec("DELETE FROM holdings WHERE name = ?1; DELETE FROM variables WHERE name = ?1", name)
}

// Set saves a variable, whose value holds some streams.
func (u *Update) Set(name string, data []byte, streams []int) {
	u.Remove(name)
	u.exec("INSERT INTO variables VALUES (?, ?, ?, ?)", name, time.Now().UnixNano(), checksum([]byte(name), data), data)
	for _, id := range streams {
		u.exec("INSERT OR IGNORE INTO holdings VALUES (?, ?)", name, id)
	}
}

// Holds says whether any variable holds a stream.
func (u *Update) Holds(id int) (held bool) {
	if u.err == nil {
		held, u.err = u.store.row("SELECT stream FROM holdings WHERE stream = ? LIMIT 1", []any{id}, &id)
	}
	return held
}

// Holder gives the value of a variable that holds a stream, and that stream.
func (u *Update) Holder(name string) (data []byte, id int, found bool) {
	if u.err == nil {
		const query = "SELECT value, stream FROM variables JOIN holdings USING (name) WHERE name = ? LIMIT 1"
		found, u.err = u.store.row(query, []any{name}, &data, &id)
	}
	return data, id, found
}

// Clear empties a stream.
func (u *Update) Clear(id int) { u.exec("DELETE FROM chunks WHERE stream = ?", id) }

// Append adds to a stream, and says whether it is worth going on.
func (u *Update) Append(id int, c Chunk) bool {
	u.exec("INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?)", id, c.Rows, checksum(c.Kept, c.Data), c.Kept, c.Data)
	return u.err == nil
}

// SetSetting changes a setting. An empty one is removed.
func (u *Update) SetSetting(name string, data []byte) {
	u.exec("DELETE FROM settings WHERE name = ?", name)
	if len(data) > 0 {
		u.exec("INSERT INTO settings VALUES (?, ?)", name, data)
	}
}
