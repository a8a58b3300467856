package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the usual size of one.
const hugePage = 2 << 20

// Make is make for a slice that may be large. Such a one gets huge pages where the system gives them only
// on request, which spares most of its page faults, and much of the cost of reading it at random.
func Make[T any](length, capacity int) []T {
	items := make([]T, length, capacity)
	if size := capacity * int(unsafe.Sizeof(items[0])); size >= 2*hugePage {
		start := unsafe.Pointer(unsafe.SliceData(items))
		skipped := int(-uintptr(start) % hugePage)
		_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[skipped:], unix.MADV_HUGEPAGE) // It is only advice.
	}
	return items
}
