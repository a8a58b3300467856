package primitive

import (
	"sync/atomic"
)

// TableSize is how large the latest dict or set that some loop filled became. The next is likely to be
// much the same, and giving it room at once spares it from growing step by step.
type TableSize struct{ latest atomic.Int64 }

// sizedTable is a dict or a set.
type sizedTable interface {
	Len() int
	Reserve(n int)
}

// Expect makes room in a table that is empty.
func (s *TableSize) Expect() *Primitive {
	return Of1(func(_ *Machine, table Value) bool {
		table.ref.(sizedTable).Reserve(int(s.latest.Load()))
		return true
	})
}

// Note takes the table once it is full.
func (s *TableSize) Note() *Primitive {
	return Of1(func(_ *Machine, table Value) bool {
		size, expected := int64(min(table.ref.(sizedTable).Len(), mostExpected)), s.latest.Load()
		// Cores share it, so it is seldom written.
		if size > expected || size < expected/2 {
			s.latest.Store(size + size/8)
		}
		return true
	})
}

// mostExpected bounds the room that one large table can make the next waste.
const mostExpected = 1 << 17
