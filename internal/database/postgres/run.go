package postgres

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"marceau/internal/database"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// lingering is how long a query whose rows are no longer wanted gets to finish.
// Cancelling it also undoes whatever the functions that it calls have done.
const lingering = 100 * time.Millisecond

// run implements database.Run.
type run struct {
	database.Request
	link       *link
	cancel     context.CancelFunc
	statements []*statement
	loader     *loader
}

// Start connects, with a profile's settings.
func Start(request database.Request, settings map[string]string) (database.Run, error) {
	r := &run{Request: request, link: &link{commits: request.Commits, plans: map[planKey]*plan{}}}
	if err := r.wait(func() (err error) {
		r.link.conn, err = connect(r.Thread, settings, r.Warn)
		return err
	}); err != nil {
		return nil, err
	}
	r.link.ctx, r.cancel = context.WithCancel(r.Thread.Context())
	r.addStatements()
	return r, nil
}

func (r *run) addStatements() {
	for _, source := range r.Script.Statements {
		r.statements = append(r.statements, &statement{Statement: source, types: make([]uint32, source.Parameters)})
	}
}

// wait does work without the lock.
func (r *run) wait(work func() error) (err error) {
	r.Thread.Wait(func() { err = work() })
	if err != nil {
		return cmp.Or(r.Thread.Interrupted(), explain(err))
	}
	return nil
}

// Execute implements database.Run.
func (r *run) Execute(args []any, row *stream.Row) error {
	total := 0
	for _, s := range r.statements {
		e, err := r.encode(s, s.Args(args), row)
		if err != nil {
			return cmp.Or(r.Flush(), database.Blame(err, row))
		}
		if r.canQueue(s) && e.size <= maxQueuedSize {
			return r.enqueue(s, e)
		}
		if err := r.Flush(); err != nil {
			return err
		}
		changed, err := r.execute(s, e)
		if err != nil {
			return err
		}
		total += changed
	}
	if err := r.wait(func() error { return r.link.count(total) }); err != nil {
		return err
	}
	return r.Report(total)
}

func (r *run) encode(s *statement, args []any, row *stream.Row) (e execution, err error) {
	if s.slots == nil {
		if err := r.wait(func() (err error) {
			s.slots, err = r.link.slots(s.Statement)
			return err
		}); err != nil {
			return e, err
		}
	}
	err = r.Thread.Try(func() { e = s.encode(args, row) })
	return e, err
}

// canQueue says whether nothing needs an execution's outcome at once. Only with
// an insert of one row is it known beforehand where a commit will fall.
func (r *run) canQueue(s *statement) bool {
	return s.silent && !s.IsQuery && len(r.statements) == 1 && r.Count == nil &&
		!r.Commits.Always && (r.Commits.Every == 0 || s.IsRowInsert())
}

func (r *run) enqueue(s *statement, e execution) error {
	if r.loader == nil {
		r.loader = startLoader(r.link, s, r.Failed)
	}
	select {
	case <-r.loader.done:
		return r.Flush()
	default:
	}
	select {
	case r.loader.queue <- e:
	default:
		r.Thread.Wait(func() {
			select {
			case r.loader.queue <- e:
			case <-r.loader.done: // The next call reports why.
			}
		})
	}
	return nil
}

// Flush implements database.Run.
func (r *run) Flush() error {
	finishing := r.loader
	r.loader = nil
	if finishing == nil {
		return nil
	}
	close(finishing.queue)
	return r.wait(func() error {
		<-finishing.done
		return finishing.err
	})
}

// execute runs one statement, and passes on its rows as they arrive.
func (r *run) execute(s *statement, e execution) (changed int, err error) {
	var p *plan
	var results *pgconn.ResultReader
	if err := r.wait(func() (err error) {
		if !s.ControlsTransaction() {
			err = r.link.begin()
		}
		if err == nil {
			p, err = r.link.prepare(s.Statement, 1, e.types)
		}
		if err == nil {
			results = r.link.conn.ExecParams(r.link.ctx, p.sql, e.values, p.types, nil, nil)
		}
		return err
	}); err != nil {
		return 0, database.Blame(err, e.row)
	}
	s.silent = len(p.columns) == 0
	if !s.silent {
		if err := r.emit(s, p, results); err != nil {
			abandon := time.AfterFunc(lingering, r.cancel)
			r.Thread.Wait(func() { _, _ = results.Close() })
			abandon.Stop()
			return 0, err
		}
	}
	err = r.wait(func() error {
		tag, err := results.Close()
		if !s.IsQuery {
			changed = int(tag.RowsAffected())
		}
		return err
	})
	return changed, database.Blame(err, e.row)
}

func (r *run) emit(s *statement, p *plan, results *pgconn.ResultReader) error {
	if s.sink == nil {
		s.sink = r.Sink(s.Statement, p.columns)
	}
	for {
		more := false
		r.Thread.Wait(func() { more = results.NextRow() })
		if !more {
			return nil
		}
		fields := make(value.Tuple, len(p.decoders))
		for i, text := range results.Values() {
			if text != nil {
				fields[i] = p.decoders[i](string(text))
			}
		}
		if err := s.sink(fields); err != nil {
			return err
		}
	}
}

// Close implements database.Run. The server rolls back when the connection ends.
func (r *run) Close(commit bool) error {
	defer r.cancel()
	if !commit && r.Commits.Every == 0 { // Otherwise rows in the queue may be due a commit.
		r.cancel()
	}
	err := r.Flush()
	if abandoned := r.link.ctx.Err() != nil && r.Script.IsQuery(); commit && err == nil && !abandoned {
		err = r.wait(r.link.commit)
	}
	r.Thread.Wait(func() {
		ctx, cancel := context.WithTimeout(context.Background(), cancelTimeout)
		defer cancel()
		_ = r.link.conn.Close(ctx) // All that matters has been settled.
	})
	if !commit {
		return nil
	}
	return err
}
