package sqlite

import (
	"context"
	"net/url"
	"strings"

	lib "modernc.org/sqlite/lib"

	"marceau/internal/database/sqltext"
	"marceau/internal/value"
)

// attachFlags lets a connection attach a file by its URI, and make it if it is new.
const attachFlags = lib.SQLITE_OPEN_CREATE | lib.SQLITE_OPEN_URI

// locateFile rewrites an ATTACH or a VACUUM INTO so that its file is an ordinary
// one, found from dir. Left to itself, SQLite would start from the process's
// folder, and would keep the file in memory if the main database is there.
func (c *connection) locateFile(ctx context.Context, statement *sqltext.Statement, stored []any,
	dir string) (*sqltext.Statement, []any, error) {
	nameQuery, rest := statement.SplitFile()
	if nameQuery == nil {
		return statement, stored, nil
	}
	cur, err := c.compile(ctx, nameQuery)
	if err != nil {
		return nil, nil, err
	}
	defer cur.finalize()
	defer cur.stop()
	var fields value.Tuple
	err = cur.start(stored[:nameQuery.Parameters])
	if err == nil {
		fields, err = cur.next(ctx)
	}
	if len(fields) != 1 {
		return statement, stored, err
	}
	if name, ok := fields[0].(string); ok {
		fields[0] = fileURI(name, dir)
	}
	return rest, append(fields, stored[nameQuery.Parameters:]...), nil
}

// fileURI gives the URI for a path, or for a URI that may be relative.
func fileURI(name, dir string) string {
	escape := func(path string) string { return (&url.URL{Path: path}).EscapedPath() }
	uri, isURI := strings.CutPrefix(name, "file:")
	path, options, _ := strings.Cut(uri, "?")
	if !isURI {
		path, options = escape(name), ""
	}
	if path == "" || path == ":memory:" {
		return name
	}
	if path[0] != '/' {
		path = escape(dir) + "/" + path
	}
	if !isURI {
		path = "//" + path // No host, even if the path starts with two slashes.
	}
	return "file:" + path + "?vfs=unix&" + options
}
