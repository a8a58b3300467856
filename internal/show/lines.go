// Package show turns rows into text for people: lines, tables and charts.
package show

import (
	"marceau/internal/file"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Lines writes the rows of one run as they print. It has state, since the
// columns of Files grow to fit.
type Lines struct {
	thread *value.Thread
	files  fileColumns
}

// NewLines makes lines without colours or escapes, for a file or a pipe.
func NewLines(t *value.Thread) *Lines { return &Lines{thread: t} }

// Append appends a row's line, without its ending. It may raise.
func (l *Lines) Append(line []byte, row stream.Row) []byte {
	switch v := row.Whole().(type) {
	case string:
		return append(line, v...)
	case *file.File:
		return l.appendFile(line, v)
	default:
		return value.AppendStr(line, v)
	}
}
