package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	lib "modernc.org/sqlite/lib"
)

const (
	// lockTimeout is how long to wait for another connection's lock.
	lockTimeout = 30 * time.Second
	retryDelay  = 5 * time.Millisecond
)

// connection is shared by all the stages of a command that use one database,
// and so is its transaction. Were each to have its own, one could wait for
// ever for a lock that another holds.
type connection struct {
	mutex sync.Mutex
	*handle
	// file is nil for the database in memory.
	file fs.FileInfo
	// reading has the queries that are under way, and writing the runs that have
	// work in the transaction.
	reading map[*cursor]bool
	writing map[*run]bool
	release func()
	// temporary names the tables that runs have loaded.
	temporary []string
}

// Connections is a command's service. Its zero value is ready.
type Connections struct {
	mutex sync.Mutex
	open  []*connection
}

// Close implements io.Closer.
func (cs *Connections) Close() error {
	for _, c := range cs.open {
		c.dropTemporary()
		c.release()
	}
	return nil
}

// connect finds or opens the connection to a file, or to memory if path is empty.
func (cs *Connections) connect(memory *Memory, path string, create bool) (c *connection, err error) {
	cs.mutex.Lock()
	defer cs.mutex.Unlock()
	c = &connection{reading: map[*cursor]bool{}, writing: map[*run]bool{}}
	if path != "" {
		c.file, err = findFile(path, create)
		if err != nil {
			return nil, err
		}
	}
	for _, known := range cs.open {
		if known.file == nil && c.file == nil || os.SameFile(known.file, c.file) {
			return known, nil
		}
	}
	if path == "" {
		c.handle, c.release, err = memory.connect()
	} else {
		c.handle, err = openHandle(path, attachFlags)
		if err == nil {
			c.release = c.close
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(path, "the database in memory"), err)
	}
	cs.open = append(cs.open, c)
	return c, nil
}

// findFile never opens a file that exists: closing it would drop the locks that
// SQLite holds on it in this process.
func findFile(path string, create bool) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if create && errors.Is(err, fs.ErrNotExist) {
		if h, failure := openHandle(path, lib.SQLITE_OPEN_CREATE); failure == nil {
			h.close()
		}
		info, err = os.Stat(path)
		if err != nil {
			err = cmp.Or(unix.Access(filepath.Dir(path), unix.W_OK), err) // SQLite does not say why.
		}
	}
	if err == nil && info.IsDir() {
		err = syscall.EISDIR
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the database %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return info, nil
}

// patiently repeats an attempt while another connection is in its way.
func patiently(ctx context.Context, attempt func() error) error {
	err := attempt()
	for waited := time.Duration(0); errors.Is(err, errBusy) && waited < lockTimeout &&
		ctx.Err() == nil; waited += retryDelay {
		time.Sleep(retryDelay)
		err = attempt()
	}
	return err
}

// Memory is a session's database in memory. Its zero value is ready.
type Memory struct {
	// Parent, if set, is the one whose database this one uses.
	Parent *Memory

	mutex sync.Mutex
	name  string
	// keeper keeps the database alive, along with any temporary tables and
	// attached files. A command that finds it lent gets another connection.
	keeper *handle
	lent   bool
}

// memories tells apart the databases of the sessions in one process.
var memories atomic.Int64

func (m *Memory) connect() (h *handle, release func(), err error) {
	if m.Parent != nil {
		return m.Parent.connect()
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.lent {
		h, err = openHandle(m.name, attachFlags)
		return h, func() { h.close() }, err
	}
	if m.keeper == nil {
		m.name = fmt.Sprintf("file:/marceau-%d?vfs=memdb", memories.Add(1))
		m.keeper, err = openHandle(m.name, attachFlags)
		if err != nil {
			return nil, nil, err
		}
	}
	m.lent = true
	return m.keeper, func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.lent = false
	}, nil
}

// Close implements io.Closer.
func (m *Memory) Close() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.keeper != nil && !m.lent {
		m.keeper.close()
		m.keeper = nil
	}
	return nil
}
