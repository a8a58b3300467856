// Package sqlite runs statements on the embedded SQLite.
//
// It calls SQLite's own interface, not the database/sql driver over it, which
// turns the text of date columns into Go times and so loses their zones.
package sqlite

import (
	"errors"
	"sync"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // It sets the library up for this platform.
	lib "modernc.org/sqlite/lib"

	"marceau/internal/value"
)

// transient is SQLITE_TRANSIENT, which has SQLite copy what is bound.
const transient = ^uintptr(0)

const pointerSize = 8

// errBusy means that another connection holds a lock. The call can be repeated.
var errBusy = errors.New("the database is locked by another program or job")

// handle is a connection. One goroutine uses it at a time, but any may interrupt it.
type handle struct {
	tls     *libc.TLS
	db      uintptr
	closing sync.Mutex
}

// cString copies text to where SQLite can read it, until it is freed.
func cString(text string) uintptr {
	copied, err := libc.CString(text)
	if err != nil {
		panic(value.MemoryError.New("SQLite is out of memory"))
	}
	return copied
}

// create calls a function that makes something of a text, and gives what it made.
func (h *handle) create(text string, call func(text, result uintptr) int32) (made uintptr, code int32) {
	copied, result := cString(text), h.tls.Alloc(pointerSize)
	defer libc.Xfree(h.tls, copied)
	defer h.tls.Free(pointerSize)
	code = call(copied, result)
	return libc.AtomicLoadPUintptr(result), code
}

func openHandle(name string, flags int32) (*handle, error) {
	h := &handle{tls: libc.NewTLS()}
	var code int32
	h.db, code = h.create(name, func(name, result uintptr) int32 {
		return lib.Xsqlite3_open_v2(h.tls, name, result, flags|lib.SQLITE_OPEN_READWRITE|lib.SQLITE_OPEN_NOMUTEX, 0)
	})
	if err := h.check(code); err != nil {
		h.close()
		return nil, err
	}
	return h, nil
}

func (h *handle) check(code int32) error {
	switch code {
	case lib.SQLITE_OK, lib.SQLITE_ROW, lib.SQLITE_DONE:
		return nil
	case lib.SQLITE_BUSY:
		return errBusy
	}
	return errors.New(libc.GoString(lib.Xsqlite3_errmsg(h.tls, h.db)))
}

// close rolls back what is not committed.
func (h *handle) close() {
	h.closing.Lock()
	defer h.closing.Unlock()
	lib.Xsqlite3_close_v2(h.tls, h.db)
	h.tls.Close()
	h.db = 0
}

func (h *handle) interrupt() {
	h.closing.Lock()
	defer h.closing.Unlock()
	if h.db != 0 {
		tls := libc.NewTLS()
		defer tls.Close()
		lib.Xsqlite3_interrupt(tls, h.db)
	}
}

func (h *handle) inTransaction() bool { return lib.Xsqlite3_get_autocommit(h.tls, h.db) == 0 }

// changes counts the rows of the last insert, update or delete.
func (h *handle) changes() int { return int(lib.Xsqlite3_changes64(h.tls, h.db)) }

// exec runs a statement that has no parameters and no results.
func (h *handle) exec(sql string) error {
	copied := cString(sql)
	defer libc.Xfree(h.tls, copied)
	return h.check(lib.Xsqlite3_exec(h.tls, h.db, copied, 0, 0, 0))
}

// prepared is a compiled statement.
type prepared struct {
	*handle
	stmt uintptr
}

func (h *handle) prepare(sql string) (prepared, error) {
	stmt, code := h.create(sql, func(sql, result uintptr) int32 {
		return lib.Xsqlite3_prepare_v2(h.tls, h.db, sql, -1, result, 0)
	})
	return prepared{h, stmt}, h.check(code)
}

func (p prepared) parameters() int { return int(lib.Xsqlite3_bind_parameter_count(p.tls, p.stmt)) }
func (p prepared) readOnly() bool  { return lib.Xsqlite3_stmt_readonly(p.tls, p.stmt) != 0 }
func (p prepared) columns() int    { return int(lib.Xsqlite3_column_count(p.tls, p.stmt)) }
func (p prepared) reset()          { lib.Xsqlite3_reset(p.tls, p.stmt) }
func (p prepared) finalize()       { lib.Xsqlite3_finalize(p.tls, p.stmt) }

// describe gives a column's name and its declared type, which an expression lacks.
func (p prepared) describe(column int) (name, declared string) {
	return libc.GoString(lib.Xsqlite3_column_name(p.tls, p.stmt, int32(column))),
		libc.GoString(lib.Xsqlite3_column_decltype(p.tls, p.stmt, int32(column)))
}

// bind takes what storable gives.
func (p prepared) bind(position int, stored any) error {
	n := int32(position + 1)
	switch v := stored.(type) {
	case int:
		return p.check(lib.Xsqlite3_bind_int64(p.tls, p.stmt, n, int64(v)))
	case float64:
		return p.check(lib.Xsqlite3_bind_double(p.tls, p.stmt, n, v))
	case string:
		copied := cString(v)
		defer libc.Xfree(p.tls, copied)
		return p.check(lib.Xsqlite3_bind_text64(p.tls, p.stmt, n, copied, uint64(len(v)), transient, lib.SQLITE_UTF8))
	case value.Bytes:
		copied := cString(string(v))
		defer libc.Xfree(p.tls, copied)
		return p.check(lib.Xsqlite3_bind_blob64(p.tls, p.stmt, n, copied, uint64(len(v)), transient))
	}
	return p.check(lib.Xsqlite3_bind_null(p.tls, p.stmt, n))
}

// step gives the next row, or nil at the end.
func (p prepared) step() (value.Tuple, error) {
	if code := lib.Xsqlite3_step(p.tls, p.stmt); code != lib.SQLITE_ROW {
		return nil, p.check(code)
	}
	fields := make(value.Tuple, p.columns())
	for i := range fields {
		fields[i] = p.field(int32(i))
	}
	return fields, nil
}

func (p prepared) field(column int32) any {
	content := func(start uintptr) string {
		return string(libc.GoBytes(start, int(lib.Xsqlite3_column_bytes(p.tls, p.stmt, column))))
	}
	switch lib.Xsqlite3_column_type(p.tls, p.stmt, column) {
	case lib.SQLITE_INTEGER:
		return int(lib.Xsqlite3_column_int64(p.tls, p.stmt, column))
	case lib.SQLITE_FLOAT:
		return lib.Xsqlite3_column_double(p.tls, p.stmt, column)
	case lib.SQLITE_TEXT:
		return content(lib.Xsqlite3_column_text(p.tls, p.stmt, column))
	case lib.SQLITE_BLOB:
		return value.Bytes(content(lib.Xsqlite3_column_blob(p.tls, p.stmt, column)))
	}
	return nil
}
