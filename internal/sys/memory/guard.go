package memory

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// The runtime's figures.
const (
	mapped    = "/memory/classes/total:bytes"
	allocated = "/memory/classes/heap/objects:bytes"
	scannable = "/gc/scan/heap:bytes"
	live      = "/gc/heap/live:bytes"
)

var (
	guarding atomic.Bool
	// allowance is how much Admit may allow before it measures the heap again.
	allowance atomic.Int64
	// watchers has a *func() as the key for each call of Watch.
	watchers sync.Map
)

// Guard enforces the total limit from now on. It is for a program whose heap is
// all the shell's, so not for one that embeds it. An error is a bad setting.
func Guard() error {
	_, badValue := setting(ValueVariable)
	_, badTotal := setting(TotalVariable)
	guarding.Store(true)
	afterCollection(func() {
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(int64(withGarbage()))
		}
		inspect()
	})
	return errors.Join(badValue, badTotal)
}

// withGarbage is the size of heap at which garbage must be collected.
func withGarbage() uint64 { return Current().Total / 4 * 5 }

// afterCollection costs nothing until the heap has grown enough to be collected.
func afterCollection(call func()) {
	runtime.AddCleanup(new(*byte), func(struct{}) { call() }, struct{}{})
}

func inspect() {
	afterCollection(inspect)
	allowance.Store(0)
	if measure(live) > Current().Total {
		for exhausted := range watchers.Range {
			(*exhausted.(*func()))()
		}
	}
}

// Watch has exhausted called, on another goroutine, whenever a collection
// leaves more than the total limit in use.
func Watch(exhausted func()) (stop func()) {
	watchers.Store(&exhausted, nil)
	return func() { watchers.Delete(&exhausted) }
}

// Admit says whether there is room for a large value. A few of those could
// exhaust memory between one collection and the next.
func Admit(size uint64) bool {
	if !guarding.Load() || allowance.Add(-int64(size)) >= 0 {
		return true
	}
	used := measure(allocated) + size
	if used > withGarbage() {
		runtime.GC()
		used = measure(live) + size
		if used > Current().Total {
			return false
		}
	}
	// Small values draw on the same room without asking.
	allowance.Store(int64(withGarbage()-used) / 2)
	return true
}

func measure(figure string) uint64 {
	sample := []metrics.Sample{{Name: figure}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
