package value

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sort"

	"marceau/internal/syntax"
)

// SortByKeys sorts items stably, each by the key at the same position. Keys may
// be items itself. If it raises, items are as they were.
func SortByKeys[T any](t *Thread, items []T, keys []any, reverse bool) {
	if len(items) < 2 {
		return
	}
	// Sorting backwards input and reading it backwards keeps equal keys in order.
	entries := make([]sortEntry, len(keys))
	for i := range entries {
		entries[i].position = i
	}
	if reverse {
		slices.Reverse(entries)
	}
	sortEntries(t, entries, keys)
	if reverse {
		slices.Reverse(entries)
	}
	unsorted := slices.Clone(items)
	for i, e := range entries {
		items[i] = unsorted[e.position]
	}
}

// Sorted is sorted(iterable, key=key, reverse=reverse).
func Sorted(t *Thread, iterable, key any, reverse bool) []any {
	items := Collect(t, iterable)
	keys := items
	if key != nil {
		keys = make([]any, len(items))
		for i, item := range items {
			t.Poll()
			keys[i] = Call(t, key, item)
		}
	}
	SortByKeys(t, items, keys, reverse)
	return items
}

// sortEntry stands for a key. It holds no pointer, so moving it is cheap. Of
// two keys, the one with the lower rank is less; equal ranks may say nothing.
type sortEntry struct {
	rank     uint64
	position int
}

func sortEntries(t *Thread, entries []sortEntry, keys []any) {
	less := func(a, b sortEntry) bool { return Compare(t, syntax.Less, keys[a.position], keys[b.position]) }
	ranked, decisive := rankKeys(entries, keys)
	if !ranked {
		mergeSort(t, entries, nil, less)
		return
	}
	spare := make([]sortEntry, len(entries))
	sortByRank(t, entries, spare)
	for !decisive && len(entries) > 0 {
		tied := 1
		for tied < len(entries) && entries[tied].rank == entries[0].rank {
			tied++
		}
		mergeSort(t, entries[:tied], spare, less)
		entries = entries[tied:]
	}
}

// rankKeys ranks the keys, if all are of one simple kind or are tuples that
// start with one. The ranks are decisive if only equal keys share one.
func rankKeys(entries []sortEntry, keys []any) (ranked, decisive bool) {
	_, tuples := keys[0].(Tuple)
	leading := func(key any) any {
		if !tuples {
			return key
		}
		if items, _ := key.(Tuple); len(items) > 0 {
			return items[0]
		}
		return nil
	}
	rankAll := func(rank func(any) (uint64, bool)) (ok bool) {
		for i := range entries {
			if entries[i].rank, ok = rank(leading(keys[entries[i].position])); !ok {
				return false
			}
		}
		return true
	}
	if rankAll(intRank) || rankAll(floatRank) {
		return true, !tuples
	}
	shared := sharedPrefix(keys, leading)
	return rankAll(func(key any) (uint64, bool) { return stringRank(key, shared) }), false
}

const signBit = 1 << 63

func intRank(key any) (uint64, bool) {
	n, ok := key.(int)
	return uint64(n) ^ signBit, ok
}

func floatRank(key any) (uint64, bool) {
	f, ok := exactFloat(key)
	if f < 0 {
		return ^math.Float64bits(f), ok
	}
	return math.Float64bits(f) | signBit, ok && !math.IsNaN(f)
}

// stringRank is the eight bytes that follow the prefix which all keys share.
func stringRank(key any, shared int) (uint64, bool) {
	s, ok := key.(string)
	var head [8]byte
	copy(head[:], s[shared:])
	return binary.BigEndian.Uint64(head[:]), ok
}

// sharedPrefix counts the bytes that all keys start with. Paths and times have many.
func sharedPrefix(keys []any, leading func(any) any) int {
	prefix, _ := leading(keys[0]).(string)
	for i := 1; i < len(keys) && prefix != ""; i++ {
		s, _ := leading(keys[i]).(string)
		n := 0
		for n < len(s) && n < len(prefix) && s[n] == prefix[n] {
			n++
		}
		prefix = prefix[:n]
	}
	return len(prefix)
}

// sortByRank is a radix sort, which passes over the bytes that all ranks share.
func sortByRank(t *Thread, entries, spare []sortEntry) {
	const worthCounting = 128
	if len(entries) < worthCounting {
		slices.SortStableFunc(entries, func(a, b sortEntry) int { return cmp.Compare(a.rank, b.rank) })
		return
	}
	var varying uint64
	for _, e := range entries {
		varying |= e.rank ^ entries[0].rank
	}
	from, to := entries, spare
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		t.Poll()
		var next [256]int
		for _, e := range from {
			next[byte(e.rank>>shift)]++
		}
		start := 0
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, e := range from {
			digit := byte(e.rank >> shift)
			to[next[digit]] = e
			next[digit]++
		}
		from, to = to, from
	}
	copy(entries, from)
}

// mergeSort asks only whether a later entry is less than an earlier one, as
// Python does. Spare is room for half of the entries, or nil.
func mergeSort(t *Thread, entries, spare []sortEntry, less func(a, b sortEntry) bool) {
	const shortRun = 12
	if len(entries) <= shortRun {
		insertionSort(entries, less)
		return
	}
	middle := len(entries) / 2
	if spare == nil {
		spare = make([]sortEntry, middle)
	}
	mergeSort(t, entries[:middle], spare, less)
	mergeSort(t, entries[middle:], spare, less)
	if t.Poll(); !less(entries[middle], entries[middle-1]) {
		return
	}
	left, right := spare[:copy(spare, entries[:middle])], entries[middle:]
	for i := 0; len(left) > 0; i++ {
		t.Poll()
		if len(right) > 0 && less(right[0], left[0]) {
			entries[i], right = right[0], right[1:]
		} else {
			entries[i], left = left[0], left[1:]
		}
	}
}

func insertionSort(entries []sortEntry, less func(a, b sortEntry) bool) {
	inOrder := 1
	for inOrder < len(entries) && !less(entries[inOrder], entries[inOrder-1]) {
		inOrder++
	}
	for i := inOrder; i < len(entries); i++ {
		e := entries[i]
		place := sort.Search(i, func(j int) bool { return less(e, entries[j]) })
		copy(entries[place+1:i+1], entries[place:i])
		entries[place] = e
	}
}
