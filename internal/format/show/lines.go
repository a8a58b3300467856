// Package show turns rows into text for people: lines, tables and charts.
package show

import (
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/types/color"
	"marceau/internal/types/file"
	"marceau/internal/types/history"
	"marceau/internal/types/ps"
	"marceau/internal/value"
)

// Lines writes the rows of one run as they print. It has state, since the
// columns of Files grow to fit.
type Lines struct {
	thread   *value.Thread
	terminal bool
	scheme   *color.Scheme
	files    fileColumns
}

// NewLines makes lines without colours or escapes, for a file or a pipe.
func NewLines(t *value.Thread) *Lines { return &Lines{thread: t} }

// TerminalLines makes lines for the session's output, which is a terminal.
func TerminalLines(t *value.Thread) *Lines {
	return &Lines{thread: t, terminal: true, scheme: color.For(t.Host, t.Host.Stdout())}
}

// Append appends a row's line, without its ending. It may raise.
func (l *Lines) Append(line []byte, row stream.Row) []byte {
	whole := row.Whole()
	switch v := whole.(type) {
	case string:
		return append(line, v...)
	case *file.File:
		return l.appendFile(line, v)
	case *ps.Process:
		return l.appendProcess(line, v)
	case *history.Record:
		return l.appendHistory(line, v)
	}
	if l.terminal && mayHoldName(whole) {
		return append(line, diag.Escape(l.thread.Walk().Str(whole))...)
	}
	return l.thread.Walk().AppendStr(line, whole)
}

// IsPlain says whether the line of a row that is this value is only its str, away from a terminal.
func IsPlain(whole any) bool {
	switch whole.(type) {
	case *file.File, *ps.Process, *history.Record:
		return false
	}
	return true
}

// mayHoldName tells paths, and containers that Files may be in, from values
// whose str is a text of their own.
func mayHoldName(v any) bool {
	_, isPath := v.(value.PathLike)
	_, isContainer := v.(value.Iterable)
	return isPath || isContainer
}

// safe keeps text that others chose from driving the terminal.
func (l *Lines) safe(text string) string {
	if l.terminal {
		return diag.Escape(text)
	}
	return text
}
