package value

import (
	"math/bits"
	"sync/atomic"
)

// DefaultMaxSize is the most bytes that one value may take, unless raised.
const DefaultMaxSize = 1 << 30

// ItemSize is the bytes that a place in a list or a tuple takes.
const ItemSize = 16

// Running out of memory is fatal in Go, and memory belongs to the process, so
// this limit does too.
var maxSize atomic.Uint64

func init() { maxSize.Store(DefaultMaxSize) }

// CheckSize raises MemoryError rather than let one value hold count things of
// size bytes each. Call it before allocating what a user's number decides.
func CheckSize(count, size int) {
	high, bytes := bits.Mul64(uint64(max(count, 0)), uint64(size))
	if limit := maxSize.Load(); high != 0 || bytes > limit {
		panic(MemoryError.New("the value would take more than %d MiB", limit>>20))
	}
}

// Append is append for a slice of values that a user's loop fills.
func Append(items []any, item any) []any {
	if len(items) == cap(items) {
		CheckSize(len(items)+1, ItemSize)
	}
	return append(items, item)
}
