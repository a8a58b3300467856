// Package memory keeps the process from exhausting its heap, which in Go is
// fatal. Memory belongs to the process, so these limits do too.
package memory

import (
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"
)

// The environment variables that set the limits.
const (
	ValueVariable = "MARCEAU_MAX_VALUE"
	TotalVariable = "MARCEAU_MAX_MEMORY"
)

// Small is the size of value that is always allowed, and so the least limit.
const Small = 1 << 20

const defaultValueLimit = 1 << 30

// Limits is how many bytes one value may take, and all of them together.
type Limits struct{ Value, Total uint64 }

// Current gives the limits. Finding them takes several system calls, which a
// command that needs little memory never makes.
var Current = sync.OnceValue(func() Limits {
	// Guard has reported a bad setting.
	value, _ := setting(ValueVariable)
	total, _ := setting(TotalVariable)
	if total == 0 {
		// The rest is for garbage, and for what is allocated before the next poll.
		total = capacity() / 5 * 3
	}
	if value == 0 {
		// A value that grows is copied, and then what is made of it needs room too.
		value = min(defaultValueLimit, total/4)
	}
	return Limits{Value: value, Total: total}
})

// setting gives 0 for a variable that is not set.
func setting(variable string) (uint64, error) {
	text := os.Getenv(variable)
	if text == "" {
		return 0, nil
	}
	size, err := humanize.ParseBytes(text)
	if err != nil || size < Small || size > math.MaxInt64/2 {
		return 0, fmt.Errorf("%s must be a size from 1MiB up, such as 4GiB, not %q", variable, text)
	}
	return size, nil
}

// capacity is how large the heap can grow.
func capacity() uint64 {
	least := addressSpace()
	for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if size, err := source(); err == nil {
			least = min(least, size)
		}
	}
	return least
}

// addressSpace is the heap that fits under ulimit -v. The runtime reserves over
// a gigabyte for itself, and a third of the rest is allowed for the holes between
// large values, since address space is never given back.
func addressSpace() uint64 {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil || limit.Cur >= math.MaxInt64 {
		return math.MaxInt64
	}
	// Only Linux enforces the limit, and only it has this file.
	var pages uint64
	usage, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(usage), &pages)
	reserved := min(pages*uint64(os.Getpagesize()), limit.Cur)
	return (limit.Cur - reserved + measure(mapped)) / 3 * 2
}
