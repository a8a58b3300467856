package extsort

import (
	"runtime"

	"marceau/internal/value"
)

// prefetchLength is how many rows are brought into the cache together.
const prefetchLength = 256

// prefetch reads some rows just before they are emitted. In sorted order they lie
// all over memory, and only in short loops does the processor wait for many at
// once. This halves the time of sorting a large file.
func (r *Rows) prefetch(entries []value.SortEntry) {
	if !r.unpacked.Load() {
		r.packed.prefetch(entries)
		return
	}
	var values [prefetchLength]any
	for i, e := range entries {
		values[i] = r.rows.at(e.Index).Value
	}
	sum := 0
	for _, v := range values[:len(entries)] {
		sum += touch(v)
	}
	for _, v := range values[:len(entries)] {
		fields, _ := v.(value.Tuple)
		for _, field := range fields[:min(len(fields), prefetchFields)] {
			sum += touch(field)
		}
	}
	runtime.KeepAlive(sum)
}

const prefetchFields = 8

// touch reads the memory behind a value, and gives a number that depends on it.
func touch(v any) int {
	switch v := v.(type) {
	case string:
		if v != "" {
			return int(v[0] + v[len(v)-1])
		}
	case int:
		return v
	case value.Tuple:
		return value.BoolToInt(len(v) > 0 && v[0] == nil)
	}
	return 0
}
