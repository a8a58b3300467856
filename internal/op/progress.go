package op

import "sync/atomic"

// Progress is how far a command's sources have got, for the progress line.
type Progress struct {
	// Rows counts the rows that have been made. EmitValue and EmitChunks add to it.
	Rows atomic.Int64
	// A source adds to Total when it learns how much it has to do, and to Done as
	// it does it, in a unit of its own: bytes of a file, or numbers of gen. While
	// Total is zero nothing is known.
	Done, Total atomic.Int64
}
