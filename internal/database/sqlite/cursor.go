package sqlite

import (
	"context"
	"fmt"

	"marceau/internal/database/sqltext"
	"marceau/internal/value"
)

// cursor is a statement of one run, with its place in its results. It is used
// under the connection's mutex.
type cursor struct {
	prepared
	conn   *connection
	source *sqltext.Statement
	// ahead holds rows that were read before they were asked for.
	ahead []value.Tuple

	// sink and restorers are set with the first result, and need no mutex.
	sink      func(value.Tuple) error
	restorers []restorer
}

func (c *connection) compile(ctx context.Context, source *sqltext.Statement) (*cursor, error) {
	cur := &cursor{conn: c, source: source}
	err := patiently(ctx, func() (err error) {
		cur.prepared, err = c.prepare(source.Text(1, func(int) string { return "?" }))
		return err
	})
	if err == nil && cur.parameters() != source.Parameters {
		cur.finalize()
		err = sqltext.ErrForeignParameter // SQLite would take it as NULL.
	}
	return cur, err
}

// start binds the arguments, ready for next.
func (c *cursor) start(stored []any) error {
	for i, v := range stored {
		if err := c.bind(i, v); err != nil {
			return err
		}
	}
	c.conn.reading[c] = true
	return nil
}

// next gives a row, or nil at the end.
func (c *cursor) next(ctx context.Context) (fields value.Tuple, err error) {
	if len(c.ahead) > 0 {
		fields, c.ahead[0], c.ahead = c.ahead[0], nil, c.ahead[1:]
		return fields, nil
	}
	return c.read(ctx)
}

func (c *cursor) read(ctx context.Context) (fields value.Tuple, err error) {
	if !c.conn.reading[c] {
		return nil, nil
	}
	err = patiently(ctx, func() error {
		fields, err = c.step()
		return err
	})
	if fields == nil {
		c.stop()
	}
	return fields, err
}

// readAhead reads the remaining rows, so that the statement is out of the way.
func (c *cursor) readAhead(ctx context.Context) error {
	for {
		fields, err := c.read(ctx)
		if fields == nil {
			return err
		}
		c.ahead = append(c.ahead, fields)
		if err := value.Try(func() { value.CheckSize(len(c.ahead), (len(fields)+2)*value.ItemSize) }); err != nil {
			return fmt.Errorf("too many result rows to hold while their database changes: %w", err)
		}
	}
}

func (c *cursor) stop() {
	c.reset()
	delete(c.conn.reading, c)
}
