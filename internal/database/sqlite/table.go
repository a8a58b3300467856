package sqlite

import (
	"cmp"
	"context"

	"marceau/internal/database"
)

// cellsPerLoad is about how many cells are inserted each time that the lock is given up.
const cellsPerLoad = 8192

// columnTypes are those that restorerFor knows. A column without one keeps each value as it is.
var columnTypes = map[database.Kind]string{
	database.SmallInts: "INTEGER", database.Ints: "INTEGER", database.Floats: "REAL", database.Decimals: "NUMERIC",
	database.Strs: "TEXT", database.Bools: "BOOLEAN", database.Blobs: "BLOB", database.Dates: "DATE",
	database.Times: "TIME", database.Moments: "TIMESTAMP", database.ZonedMoments: "TIMESTAMP",
	database.Documents: "JSON",
}

// WithTable implements database.Run. It takes no lock on the database, which may be one that we can only read.
func (r *run) WithTable(table *database.Table, work func() error) error {
	if err := r.open(); err != nil {
		return err
	}
	name := "temp." + database.Quote(table.Name)
	var insert prepared
	if err := r.use(func(ctx context.Context) (err error) {
		err = patiently(ctx, func() error {
			return r.conn.exec("CREATE TABLE " + name + table.Definition(columnTypes))
		})
		if err == nil {
			r.conn.temporary = append(r.conn.temporary, name)
			insert, err = r.conn.prepare("INSERT INTO " + name + table.Values("?"))
		}
		return err
	}); err != nil {
		return err
	}
	var err error
	if raised := r.Thread.Try(func() { err = r.load(table, insert) }); raised != nil {
		err = raised
	}
	r.locked(insert.finalize)
	if err == nil {
		err = work()
	}
	r.locked(func() {
		for _, cur := range r.cursors {
			cur.stop()
		}
		_ = r.conn.exec("DROP TABLE " + name) // If a query is in the way, the end of the command does it.
	})
	return err
}

func (r *run) load(table *database.Table, insert prepared) error {
	var cells []any
	flush := func() error {
		err := r.use(func(context.Context) error { return r.conn.insertAll(insert, cells, len(table.Columns)) })
		cells = cells[:0]
		return err
	}
	err := table.Rows.Each(func(row []any) error {
		for _, cell := range row {
			cells = append(cells, storable(cell, false))
		}
		if len(cells) < cellsPerLoad {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

func (c *connection) insertAll(insert prepared, cells []any, width int) (err error) {
	if err := c.exec("SAVEPOINT load"); err != nil {
		return err
	}
	for i := 0; i < len(cells) && err == nil; i++ {
		err = insert.bind(i%width, cells[i])
		if err == nil && i%width == width-1 {
			_, err = insert.step()
			insert.reset()
		}
	}
	return cmp.Or(err, c.exec("RELEASE load"))
}

// dropTemporary drops the tables that a failure or a rollback has left.
func (c *connection) dropTemporary() {
	for _, name := range c.temporary {
		_ = c.exec("DROP TABLE IF EXISTS " + name) // Nothing is left to be in the way.
	}
}
