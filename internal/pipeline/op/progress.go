package op

import "sync/atomic"

// Progress is how far a command's sources have got, for the progress line.
type Progress struct {
	// Watched is set, before the command starts, if anyone will look. Rows are counted only then.
	Watched bool
	// Rows counts the rows that have been made.
	Rows atomic.Int64
	// A source adds to Total when it learns how much it has to do, and to Done as
	// it does it, in a unit of its own: bytes of a file, or rows. While
	// Total is zero nothing is known.
	Done, Total atomic.Int64
}

// ExpectRows says how many rows a source is about to make.
func (c *Call) ExpectRows(count int) {
	c.expectsRows = true
	c.Command.Progress.Total.Add(int64(count))
}

// CountRows notes that a source has made some rows. EmitValue and EmitChunks call it.
func (c *Call) CountRows(count int) {
	if progress := &c.Command.Progress; progress.Watched {
		progress.Rows.Add(int64(count))
		if c.expectsRows {
			progress.Done.Add(int64(count))
		}
	}
}
