package postgres

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"marceau/internal/database"
)

const (
	// batchRows is the most executions that are sent together.
	batchRows = 4096
	// maxQueuedSize keeps large rows out of the queue, which bounds its memory.
	maxQueuedSize = 16 << 10
	// mergedRows is how many inserts become one statement, if maxParameters allows.
	mergedRows    = 128
	maxParameters = 65535
	// gathering is how long a row waits for others to join it.
	gathering = 2 * time.Millisecond
)

// loader runs executions in the background, and has the link to itself until it
// is done. It sends whatever has queued up whenever the server is free, so a fast
// source gets large batches and a slow one is never held back.
type loader struct {
	*link
	source *statement
	queue  chan execution
	done   chan struct{}
	err    error
	bulk   bulk
	// text is space for the rows of a COPY.
	text []byte
}

func startLoader(l *link, source *statement, failed func()) *loader {
	ld := &loader{link: l, source: source, queue: make(chan execution, batchRows), done: make(chan struct{})}
	go func() {
		defer close(ld.done)
		ld.err = ld.load()
		if ld.err != nil {
			failed()
		}
	}()
	return ld
}

func (l *loader) load() (err error) {
	l.bulk, err = l.findBulk(l.source)
	if err != nil {
		return explain(err)
	}
	var batch []execution
	for first := range l.queue {
		batch = append(batch[:0], first)
		room := l.commits.Room(batchRows) - 1
		if len(l.queue) < room {
			time.Sleep(gathering)
		}
		for range min(len(l.queue), room) {
			batch = append(batch, <-l.queue)
		}
		if err := l.begin(); err != nil {
			return explain(err)
		}
		changed, err := l.run(batch)
		if err != nil {
			return err
		}
		if err := l.count(changed); err != nil {
			return explain(err)
		}
	}
	return nil
}

// run copies or merges inserts where it can. If the server refuses them so, they go again
// one by one, which finds the row at fault.
func (l *loader) run(batch []execution) (changed int, err error) {
	if l.bulk.copyTarget != "" && len(batch) >= mergedRows {
		if changed, sent, err := l.copyIn(batch); sent || err != nil {
			return changed, explain(err)
		}
	}
	if rows := min(mergedRows, maxParameters/max(l.source.Parameters, 1)); l.bulk.merges && len(batch) >= rows {
		refusal, err := l.attempt(func() (err error) {
			changed, _, err = l.send(batch, max(rows, 1))
			return err
		})
		if refusal == nil || err != nil {
			return changed, explain(err)
		}
	}
	changed, culprit, err := l.send(batch, 1)
	return changed, database.Blame(explain(err), batch[min(culprit, len(batch)-1)].row)
}

// send runs a batch in one exchange, with each group of some rows that have the
// same types as one statement. It also gives the position of a statement that fails.
func (l *loader) send(batch []execution, rows int) (changed, position int, err error) {
	var message pgconn.Batch
	var values [][]byte
	var parsed *plan
	for group := range slices.Chunk(batch, rows) {
		size := 1
		if len(group) == rows &&
			!slices.ContainsFunc(group, func(e execution) bool { return !slices.Equal(e.types, group[0].types) }) {
			size = rows
		}
		for merged := range slices.Chunk(group, size) {
			p, err := l.prepare(l.source.Statement, size, merged[0].types)
			if err != nil {
				return 0, position, err
			}
			values = values[:0]
			for _, e := range merged {
				values = append(values, e.values...)
			}
			if p == parsed {
				message.ExecPrepared(unnamed, values, nil, nil)
			} else {
				message.ExecParams(p.sql, values, p.types, nil, nil)
				parsed = p
			}
			position++
		}
	}
	results := l.conn.ExecBatch(l.ctx, &message)
	for position = 0; results.NextResult(); position++ {
		tag, err := results.ResultReader().Close()
		if err != nil {
			break
		}
		changed += int(tag.RowsAffected())
	}
	return changed, position, results.Close()
}
