package value

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Most ints that programs keep are positions and counts, and so are small. Those share their boxes, which
// are outside the heap: the collector passes them by, and the address of one says what it holds.
const (
	leastShared = -1 << 10
	mostShared  = 1 << 20
	// sharedAtOnce is how many boxes are added for each block that would not have been needed if there had
	// been more. So a program touches their memory only in proportion to what it boxes.
	sharedAtOnce = 8 * boxesPerBlock
)

var (
	sharedInts [mostShared]int
	// sharedCount says how many of them are filled in. It grows under the mutex.
	sharedCount atomic.Uint64
	sharedMutex sync.Mutex
)

// Int is any(n).
func (b *Boxes) Int(n int) any {
	if i := uint64(n - leastShared); i < sharedCount.Load() {
		return boxAt(&sharedInts[i%mostShared])
	}
	return b.newInt(n)
}

func (b *Boxes) newInt(n int) any {
	if b.ints.left == 0 && uint(n-leastShared) < mostShared {
		shareMoreInts()
	}
	return boxAt(b.ints.put(n))
}

func shareMoreInts() {
	sharedMutex.Lock()
	defer sharedMutex.Unlock()
	from := int(sharedCount.Load())
	to := min(from+sharedAtOnce, mostShared)
	for i := from; i < to; i++ {
		sharedInts[i] = leastShared + i
	}
	sharedCount.Store(uint64(to))
}

// UnboxInt is v.(int) for a box that is unlikely to be in the processor's cache.
func UnboxInt(v any) (int, bool) {
	if _, ok := v.(int); !ok {
		return 0, false
	}
	box := (*[2]*int)(unsafe.Pointer(&v))[1]
	offset := uintptr(unsafe.Pointer(box)) - uintptr(unsafe.Pointer(&sharedInts))
	if offset < unsafe.Sizeof(sharedInts) {
		return leastShared + int(offset/unsafe.Sizeof(*box)), true
	}
	return *box, true
}
