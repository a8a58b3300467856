package op

import "sync/atomic"

// Progress is how far a command's sources have got, in bytes. A source adds to
// Total when it learns how much it has to read, and to Done as it reads. While
// Total is zero nothing is known.
type Progress struct{ Done, Total atomic.Int64 }
