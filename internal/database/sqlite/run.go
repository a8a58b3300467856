package sqlite

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"marceau/internal/database"
	"marceau/internal/database/sqltext"
	"marceau/internal/stream"
	"marceau/internal/value"
)

var errUndone = errors.New("its changes were rolled back with those of another stage")

// run implements database.Run.
type run struct {
	database.Request
	connect func() (*connection, error)
	// conn is nil until the first execution, so that a command that cannot start makes no file.
	conn    *connection
	cursors map[*sqltext.Statement]*cursor
	// working is set while the run is inside SQLite.
	working atomic.Bool
	unwatch func() bool
	// undone is set, under the connection's mutex, when its work is rolled back.
	undone bool
}

// Start begins a run on a file, or on memory if path is empty. Only a script
// that can change something creates the file.
func Start(request database.Request, connections *Connections, memory *Memory, path string) database.Run {
	return &run{Request: request, cursors: map[*sqltext.Statement]*cursor{}, connect: func() (*connection, error) {
		return connections.connect(memory, path, !request.Script.IsQuery())
	}}
}

func (r *run) open() (err error) {
	r.Thread.Wait(func() { r.conn, err = r.connect() })
	if err != nil {
		return err
	}
	r.unwatch = context.AfterFunc(r.Thread.Context(), func() {
		// SQLite forgets an interrupt that comes just before a statement starts.
		for ; r.working.Load(); time.Sleep(retryDelay) {
			r.conn.interrupt()
		}
	})
	return nil
}

// locked does work on the connection, without the lock.
func (r *run) locked(work func()) {
	r.Thread.Wait(func() {
		r.conn.mutex.Lock()
		defer r.conn.mutex.Unlock()
		work()
	})
}

// use is locked for work that can be interrupted.
func (r *run) use(work func(ctx context.Context) error) (err error) {
	r.locked(func() {
		r.working.Store(true)
		defer r.working.Store(false)
		err = r.Thread.Interrupted()
		if err == nil && r.undone {
			err = errUndone
		} else if err == nil {
			err = work(r.Thread.Context())
		}
	})
	if err != nil {
		return cmp.Or(r.Thread.Interrupted(), err)
	}
	return nil
}

// Execute implements database.Run.
func (r *run) Execute(args []any, row *stream.Row) error {
	if r.conn == nil {
		if err := r.open(); err != nil {
			return err
		}
	}
	total := 0
	for _, statement := range r.Script.Statements {
		cur, changed, err := r.begin(statement, statement.Args(args))
		if err != nil {
			return database.Blame(err, row)
		}
		if err := r.emit(cur, row); err != nil {
			return err
		}
		total += changed
	}
	if r.Commits.Due(total) {
		if err := r.use(r.commit); err != nil {
			return err
		}
	}
	return r.Report(total)
}

// begin starts a query, or carries out any other statement whole.
func (r *run) begin(statement *sqltext.Statement, args []any) (cur *cursor, changed int, err error) {
	stored := make([]any, len(args))
	if err := r.Thread.Try(func() {
		for i, arg := range args {
			stored[i] = storable(arg, i >= statement.Conditions)
		}
	}); err != nil {
		return nil, 0, err
	}
	dir := r.Thread.Host.Dir()
	err = r.use(func(ctx context.Context) error {
		located, stored, err := r.conn.locateFile(ctx, statement, stored, dir)
		if err != nil {
			return err
		}
		cur = r.cursors[statement]
		if cur == nil {
			cur, err = r.conn.compile(ctx, located)
			if err != nil {
				return err
			}
			r.cursors[statement] = cur
		}
		if statement.IsQuery && cur.readOnly() {
			return cur.start(stored)
		}
		changed, err = r.change(ctx, cur, stored)
		return err
	})
	return cur, changed, err
}

func (r *run) change(ctx context.Context, cur *cursor, stored []any) (changed int, err error) {
	// A query that is under way would see the change, and might never end.
	for query := range r.conn.reading {
		if err := query.readAhead(ctx); err != nil {
			return 0, err
		}
	}
	// These fail, or do nothing, inside a transaction.
	standsAlone := cur.source.ControlsTransaction() || cur.source.VerbIs("pragma", "vacuum", "attach", "detach")
	if !standsAlone && !r.conn.inTransaction() {
		if err := patiently(ctx, func() error { return r.conn.exec("BEGIN IMMEDIATE") }); err != nil {
			return 0, err
		}
	}
	r.conn.writing[r] = true
	if err := cur.start(stored); err != nil {
		return 0, err
	}
	if err := cur.readAhead(ctx); err != nil {
		r.rollBack()
		return 0, err
	}
	if cur.source.ChangesRows {
		changed = r.conn.changes()
	}
	if r.Commits.Always && !standsAlone {
		err = r.commit(ctx)
	}
	return changed, err
}

// emit passes on a statement's result rows.
func (r *run) emit(cur *cursor, row *stream.Row) error {
	for {
		var fields value.Tuple
		var columns []string
		if err := r.use(func(ctx context.Context) (err error) {
			fields, err = cur.next(ctx)
			if cur.sink == nil {
				for i := range cur.columns() {
					name, declared := cur.describe(i)
					columns, cur.restorers = append(columns, name), append(cur.restorers, restorerFor(declared))
				}
			}
			return err
		}); err != nil {
			return database.Blame(err, row)
		}
		if cur.sink == nil && columns != nil {
			cur.sink = r.Sink(cur.source, columns)
		}
		if fields == nil {
			return nil
		}
		for i, restore := range cur.restorers[:min(len(cur.restorers), len(fields))] {
			fields[i] = restore(fields[i])
		}
		if err := cur.sink(fields); err != nil {
			return err
		}
	}
}

func (r *run) commit(ctx context.Context) error {
	if r.conn.inTransaction() {
		if err := patiently(ctx, func() error { return r.conn.exec("COMMIT") }); err != nil {
			r.rollBack()
			return err
		}
	}
	clear(r.conn.writing)
	return nil
}

func (r *run) rollBack() {
	if r.conn.inTransaction() {
		_ = r.conn.exec("ROLLBACK") // It fails only if SQLite has rolled back by itself.
	}
	for writer := range r.conn.writing {
		writer.undone = true
	}
	clear(r.conn.writing)
}

// Flush implements database.Run.
func (r *run) Flush() error { return nil }

// Close implements database.Run. Of the runs that share a transaction, the last commits it.
func (r *run) Close(commit bool) (err error) {
	if r.conn == nil {
		return nil
	}
	r.unwatch()
	r.locked(func() {
		for _, cur := range r.cursors {
			cur.stop()
			cur.finalize()
		}
		switch {
		case commit && r.undone:
			err = errUndone
		case !r.conn.writing[r]:
		case !commit:
			r.rollBack()
		case len(r.conn.writing) == 1:
			err = r.commit(r.Thread.Context())
		default:
			delete(r.conn.writing, r)
		}
	})
	return err
}
