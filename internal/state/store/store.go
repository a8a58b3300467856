// Package store is the SQLite file that holds one workspace. It knows values only
// as bytes. docs/workspaces.md gives the format.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"

	"modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"
)

// Version is that of the format, the encoding of values included.
const Version = 1

// applicationID is "mrco".
const applicationID = 0x6d72636f

// checkedSize is that of the largest file that is read through when it is opened.
const checkedSize = 1 << 20

// ErrDamaged and ErrNewer are why a store is not written to.
var (
	ErrDamaged = errors.New("is damaged")
	ErrNewer   = errors.New("was written by a newer marceau")
)

// Store is a store's file, which is opened when it is first read and made when it
// is first written. One goroutine uses it at a time, but may do so from a callback.
type Store struct {
	path string
	pool *sql.DB
	conn *sql.Conn
	// ready is set once the file is known to have its tables, and writable once it has been set up for Update.
	ready, writable bool
	// refusal, once set, is the answer to every Update.
	refusal error
	seen    int
}

// At gives the store at a path, without touching it.
func At(path string) *Store { return &Store{path: path} }

// Close closes the file. A later use opens it again.
func (s *Store) Close() error {
	if s.pool == nil {
		return nil
	}
	err := errors.Join(s.conn.Close(), s.pool.Close())
	*s = Store{path: s.path, refusal: s.refusal}
	return err
}

// Refuses says whether the file has turned out to be damaged or newer.
func (s *Store) Refuses() bool { return s.refusal != nil }

// open says whether there is anything to read.
func (s *Store) open() (bool, error) {
	if s.ready {
		return true, nil
	}
	info, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil && s.conn == nil {
		err = s.connect()
	}
	if err == nil {
		s.ready, err = s.checkHeader()
	}
	if s.ready && info.Size() <= checkedSize {
		err = s.checkContent()
		s.ready = err == nil
	}
	return s.ready, err
}

func (s *Store) connect() error {
	address := url.URL{Scheme: "file", Path: s.path, RawQuery: url.Values{
		"mode": {"rw"}, "_pragma": {fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "trusted_schema(0)"},
	}.Encode()}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	s.conn, err = pool.Conn(context.Background())
	if err != nil {
		return errors.Join(err, pool.Close())
	}
	s.pool = pool
	return nil
}

// checkHeader gives false for a file that no shell has got as far as setting up.
func (s *Store) checkHeader() (bool, error) {
	var id, version, tables int
	_, err := s.row(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`, nil, &id, &version, &tables)
	switch {
	case err != nil || id == 0 && version == 0 && tables == 0:
		return false, err
	case id != applicationID || version < 1:
		return false, fmt.Errorf("%w: it is a database, but no workspace", ErrDamaged)
	case version > Version:
		return false, fmt.Errorf("%w: its format is %d, and this one knows %d", ErrNewer, version, Version)
	}
	return true, nil
}

// explain names the file in an error, and ends all writing if the fault is the file's.
func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	switch code(err) {
	// Our statements never change, so one that is wrong has met the wrong tables.
	case lib.SQLITE_CORRUPT, lib.SQLITE_NOTADB, lib.SQLITE_ERROR:
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewer) {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	s.refusal = fmt.Errorf("%s %w; it is left as it is", s.path, err)
	return s.refusal
}

// code gives SQLite's primary result code, or zero for another error.
func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func (s *Store) exec(statement string, args ...any) error {
	_, err := s.conn.ExecContext(context.Background(), statement, args...)
	return err
}

// each scans each row of a query into places, and calls visit.
func (s *Store) each(query string, args, places []any, visit func() error) error {
	rows, err := s.conn.QueryContext(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// row is each for a query that has one row at most.
func (s *Store) row(query string, args []any, places ...any) (found bool, err error) {
	err = s.each(query, args, places, func() error {
		found = true
		return nil
	})
	return found, err
}

// Remove removes the file of a closed store, and SQLite's files beside it.
func (s *Store) Remove() (err error) {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if failure := os.Remove(s.path + suffix); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
