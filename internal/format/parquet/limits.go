package parquet

import "fmt"

// What a file may claim. docs/data.md states these.
const (
	maxFooterSize    = 256 << 20
	maxFooterEntries = 3_000_000
	// maxDepth keeps every level within a byte.
	maxDepth     = 250
	maxGroupRows = 1 << 31
	// maxPageCost and maxChunkCost bound the memory of one decoded page, and of all that some rows need at once.
	maxPageCost  = 512 << 20
	maxChunkCost = 1536 << 20
	// valueCost is what a decoded value is taken to cost, besides its bytes.
	valueCost = 16
)

// budget is the memory that the pages of one chunk have taken.
type budget struct{ spent int }

func (b *budget) spend(cost int) error {
	b.spent += cost
	switch {
	case cost > maxPageCost:
		return fmt.Errorf("a page would take %d MiB, and the limit is %d", cost>>20, maxPageCost>>20)
	case b.spent > maxChunkCost:
		return fmt.Errorf("the pages of some rows would take more than the limit of %d MiB", maxChunkCost>>20)
	}
	return nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("it is damaged: "+format, args...)
}

// fault carries an error out of the loops over single values, as a panic.
type fault struct{ cause error }

// catchFault is deferred, and sets err.
func catchFault(err *error) {
	panicked := recover()
	if f, ok := panicked.(fault); ok {
		*err = f.cause
	} else if panicked != nil {
		panic(panicked)
	}
}
