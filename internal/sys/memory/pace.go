package memory

import (
	"os"
	"runtime/debug"
	"sync/atomic"
)

const (
	// headroom is the least garbage between two collections. Go's own would have a
	// streaming pipeline collect after every few megabytes.
	headroom = 12 << 20
	// goMinimum is Go's least heap at GOGC=100. It grows with GOGC.
	goMinimum = 4 << 20
	// growingFrom is more than a streaming pipeline keeps.
	growingFrom = 20 << 20
	mostRoom    = 256 << 20
	// A collection costs in proportion to the memory that holds pointers. From costlyFrom bytes
	// of that, each earns roomPerScanned bytes of garbage, unless rows are streaming.
	costlyFrom, roomPerScanned = 3 << 20, 6
)

// streamed says whether NoteStreaming has been called since the latest collection.
var streamed atomic.Bool

// NoteStreaming says that much of the heap may be rows on their way, and so it should stay small.
func NoteStreaming() {
	if !streamed.Load() {
		streamed.Store(true)
	}
}

// Pace makes collections rarer while the heap is small or growing, unless GOGC is set. Like
// Guard, it is for a program whose heap is all the shell's.
func Pace() {
	if os.Getenv("GOGC") == "" {
		collectAfter(headroom, 0)
	}
}

func pace(before, inUse uint64) {
	garbage := room(before, inUse)
	if scanned := min(measure(scannable), inUse); !streamed.Swap(false) && scanned >= costlyFrom {
		garbage = max(garbage, min(roomPerScanned*scanned, mostRoom))
	}
	collectAfter(garbage, inUse)
}

func collectAfter(garbage, inUse uint64) {
	debug.SetGCPercent(int(100 * garbage / max(inUse, goMinimum)))
	afterCollection(func() { pace(inUse, measure(live)) })
}

// room is how much may be allocated before the next collection, given what the last two left.
// One that finds little garbage is work for nothing, so a growing heap gets more.
func room(before, inUse uint64) uint64 {
	if inUse >= growingFrom && inUse > before+before/2 {
		return max(inUse, min(3*inUse, mostRoom))
	}
	return max(inUse, headroom)
}
