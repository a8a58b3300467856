package postgres

import (
	"strings"

	"marceau/internal/database"
	"marceau/internal/database/sqltext"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

var columnTypes = map[database.Kind]string{
	database.Nones: "text", database.SmallInts: "bigint", database.Ints: "bigint", database.Floats: "double precision",
	database.Decimals: "numeric", database.Strs: "text", database.Bools: "boolean", database.Blobs: "bytea",
	database.Dates: "date", database.Times: "time", database.Moments: "timestamp",
	database.ZonedMoments: "timestamptz", database.Documents: "jsonb", database.Mixed: "text",
}

// WithTable implements database.Run. The table goes with the transaction, even behind a pooler.
func (r *run) WithTable(table *database.Table, work func() error) error {
	name := table.Name
	if syntax.IsIdentifier(name) {
		name = strings.ToLower(name) // As the server reads it in the statement.
	}
	name = "pg_temp." + database.Quote(name)
	create := "CREATE TEMPORARY TABLE " + name + table.Definition(columnTypes) + " ON COMMIT DROP"
	err := r.aside(escapePercent(create), func(own *run) error { return own.Execute(nil, nil) })
	if err != nil {
		return err
	}
	err = r.aside("INSERT INTO "+escapePercent(name)+table.Values("%s"), func(own *run) error {
		return table.Rows.Each(func(cells []any) error { return own.insert(table, cells) })
	})
	if err != nil {
		return err
	}
	return work()
}

func escapePercent(sql string) string { return strings.ReplaceAll(sql, "%", "%%") }

// aside does work with a run of another statement on the same link.
func (r *run) aside(sql string, work func(own *run) error) error {
	script, err := sqltext.Parse(sql, sqltext.Postgres)
	if err != nil {
		return err
	}
	own := &run{Request: database.Request{Thread: r.Thread, Script: script, Failed: func() {}}, link: r.link}
	own.addStatements()
	err = work(own)
	if flushed := own.Flush(); err == nil {
		return flushed
	}
	return err
}

func (r *run) insert(table *database.Table, cells []any) error {
	if err := r.Thread.Try(func() {
		for i, cell := range cells {
			if cell != nil && table.Columns[i].Kind == database.Mixed {
				cells[i] = asText(cell)
			}
		}
	}); err != nil {
		return err
	}
	return r.Execute(cells, nil)
}

func asText(cell any) string {
	if database.IsDocument(cell) {
		return string(database.AppendJSON(nil, cell))
	}
	return value.Str(cell)
}
