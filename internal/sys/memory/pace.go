package memory

import (
	"os"
	"runtime/debug"
)

const (
	// headroom is the least garbage between two collections. Go's own would have a
	// streaming pipeline collect after every few megabytes.
	headroom = 12 << 20
	// goMinimum is Go's least heap at GOGC=100. It grows with GOGC.
	goMinimum = 4 << 20
)

// Pace makes collections rarer while the heap is small, unless GOGC is set. Like
// Guard, it is for a program whose heap is all the shell's.
func Pace() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

func pace(inUse uint64) {
	debug.SetGCPercent(int(max(100, 100*headroom/max(inUse, goMinimum))))
	afterCollection(func() { pace(measure(live)) })
}
