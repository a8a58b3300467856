package op

import "sync/atomic"

// erred is the service that remembers an error row.
type erred struct{ atomic.Bool }

// NoteError records that the command has had an error row.
func (c *Command) NoteError() { Service[erred](&c.Services).Store(true) }

// HasErred says whether it has. A program's status is no such error.
func (c *Command) HasErred() bool { return Service[erred](&c.Services).Load() }
