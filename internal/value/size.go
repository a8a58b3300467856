package value

import (
	"math/bits"
	"runtime/debug"
	"unsafe"

	"marceau/internal/sys/memory"
)

// ItemSize is the bytes that a place in a list or a tuple takes.
const ItemSize = 16

// CheckSize raises MemoryError rather than let one value hold count things of
// size bytes each. Call it before allocating what a user's number decides.
func CheckSize(count, size int) {
	if high, bytes := bits.Mul64(uint64(max(count, 0)), uint64(size)); high != 0 || bytes > memory.Small {
		checkLarge(high != 0, bytes)
	}
}

func checkLarge(overflows bool, bytes uint64) {
	if limit := memory.Current().Value; overflows || bytes > limit {
		panic(MemoryError.New("the value would take more than %d MiB", limit>>20).
			WithHint(raiseHint(memory.ValueVariable)))
	}
	if !memory.Admit(bytes) {
		panic(errOutOfMemory())
	}
}

func errOutOfMemory() *Exception {
	return MemoryError.New("all values together would take more than %d MiB", memory.Current().Total>>20).
		WithHint(raiseHint(memory.TotalVariable))
}

func raiseHint(variable string) string {
	return "to allow more, set " + variable + " before starting marceau"
}

// Append is append for a slice that a user's loop fills.
func Append[T any](items []T, item T) []T { return AppendOn(nil, items, item) }

// AppendOn is Append on a thread, whose interrupt ends the move of a large slice.
func AppendOn[T any](t *Thread, items []T, item T) []T {
	if len(items) == cap(items) {
		items = WithSpareRoom(t, items)
	}
	return append(items, item)
}

// WithSpareRoom doubles the room of a full slice of middling size. Go would add a quarter,
// and so copy it five times over as it grows. The thread may be nil.
func WithSpareRoom[T any](t *Thread, items []T) []T {
	const fewestItems, mostBytes = 256, 128 << 20
	size := int(unsafe.Sizeof(items[0]))
	CheckSize(len(items)+1, size)
	switch doubled := uint64(2 * len(items) * size); {
	case len(items) < fewestItems:
		return items
	case doubled > memory.Small && doubled > min(mostBytes, memory.Current().Value/2):
		return Moved(t, items, len(items)+len(items)/4)
	}
	return Moved(t, items, 2*len(items))
}

// Moved copies a slice to one with more room. It does so in pieces, since nothing can stop one copy, not even
// the collector. Between them it raises the interrupt of the thread, if there is one, but never gives way.
func Moved[T any](t *Thread, items []T, capacity int) []T {
	const piece = 1 << 16
	moved := memory.Make[T](len(items), capacity)
	for from := 0; from < len(items); from += piece {
		if from > 0 && t != nil && t.Interrupted() != nil {
			panic(t.Interrupted())
		}
		copy(moved[from:], items[from:min(from+piece, len(items))])
	}
	return moved
}

// WatchMemory makes every Poll of the thread's job raise MemoryError, from when
// memory runs short until stop is called. Nothing says whose values are to blame,
// so this befalls every command that is running.
func (t *Thread) WatchMemory() (stop func()) {
	control, watching := t.control, true
	unwatch := memory.Watch(func() {
		control.mutex.Lock()
		defer control.mutex.Unlock()
		if watching && !control.starved.Swap(true) {
			control.alert.Add(1)
		}
	})
	return func() {
		unwatch()
		control.mutex.Lock()
		watching = false
		control.mutex.Unlock()
		if control.starved.Swap(false) {
			control.alert.Add(-1)
			// Otherwise a collection that is under way would blame the next command.
			debug.FreeOSMemory()
		}
	}
}
