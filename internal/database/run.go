package database

import (
	"errors"

	"marceau/internal/database/sqltext"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Run is one stage's use of a database. Its methods are called with the lock
// held, and give it up while they wait.
type Run interface {
	// Execute runs the script once, with a value for each parameter, which came
	// from row. If nothing is to be emitted, it may return before that is done.
	Execute(args []any, row *stream.Row) error
	// WithTable does work while there is a temporary table.
	WithTable(table *Table, work func() error) error
	// Flush waits for what Execute left to be done.
	Flush() error
	// Close commits or rolls back, and ends the run.
	Close(commit bool) error
}

// Request is what a stage asks of a driver.
type Request struct {
	Thread  *value.Thread
	Script  *sqltext.Script
	Commits Commits
	// Results gives the sink for rows that have these columns.
	Results func(columns []string) func(fields value.Tuple) error
	// Count, if set, takes the number of rows that each execution changed, in
	// place of any rows that a change returns.
	Count func(changed int) error
	// Warn shows a server's warning, and Failed says that work which Execute left
	// to be done has failed. Both are called without the lock.
	Warn   func(message string)
	Failed func()
}

// Sink gives where a statement's result rows go.
func (r *Request) Sink(s *sqltext.Statement, columns []string) func(value.Tuple) error {
	if r.Count != nil && s.ChangesRows {
		return func(value.Tuple) error { return nil }
	}
	return r.Results(columns)
}

// Report passes on the count of one execution, if it is wanted.
func (r *Request) Report(changed int) error {
	if r.Count == nil || r.Script.IsQuery() {
		return nil
	}
	return r.Count(changed)
}

// Commits decides when to commit before the end.
type Commits struct {
	// Always commits each statement. Every, unless zero, commits when that many
	// changed rows have built up.
	Always bool
	Every  int

	changed int
}

// Due counts changed rows, and says whether to commit now.
func (c *Commits) Due(changed int) bool {
	c.changed += changed
	if c.Every == 0 || c.changed < c.Every {
		return false
	}
	c.changed = 0
	return true
}

// Room is how many more rows may change before a commit, up to a limit.
func (c *Commits) Room(limit int) int {
	if c.Every == 0 {
		return limit
	}
	return min(limit, c.Every-c.changed)
}

// Blame names the row, if there is one, that a failure came from.
func Blame(err error, row *stream.Row) error {
	if _, interrupted := errors.AsType[*value.Interrupt](err); err == nil || interrupted {
		return err
	}
	failure := diag.Locate(err, syntax.Span{}, "")
	failure.Row = row
	return failure
}

// Unbindable is the exception for a value that a database has no type for.
func Unbindable(v any, product string) *value.Exception {
	return value.TypeError.New("%s cannot take a value of type %s", product, value.TypeName(v))
}
