package value

import (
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
	entries := OrderOf(t, nil, keys, reverse)
	unsorted := slices.Clone(items)
	for i, e := range entries {
		items[i] = unsorted[e.Index]
	}
}

// OrderOf gives the stable order of some keys. It uses the room, which may be nil, if they are few.
func OrderOf(t *Thread, room []SortEntry, keys []any, descending bool) []SortEntry {
	if ints, ok := unboxAll[int](keys); ok {
		return OrderOfInts(t, room, ints, descending)
	} else if strs, ok := unboxAll[string](keys); ok {
		return OrderOfStrs(t, room, strs, descending)
	}
	return SortOrder(t, len(keys), func(i int) any { return keys[i] }, descending,
		func(a, b any) bool { return Compare(t, syntax.Less, a, b) })
}

func unboxAll[T any](items []any) (unboxed []T, ok bool) {
	for i, item := range items {
		v, ok := item.(T)
		if !ok {
			return nil, false
		} else if i == 0 {
			unboxed = make([]T, len(items))
		}
		unboxed[i] = v
	}
	return unboxed, true
}

func newSortEntries(count int) []SortEntry {
	entries := make([]SortEntry, count)
	for i := range entries {
		entries[i].Index = i
	}
	return entries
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

// SortOrder gives the stable order of count keys, which key finds by position,
// perhaps on several cores at once. Less must agree with <, but is only asked
// about keys other than numbers, strings, and tuples or lists of those.
func SortOrder(t *Thread, count int, key func(index int) any, descending bool, less func(a, b any) bool) []SortEntry {
	entries := newSortEntries(count)
	unranked := [][]SortEntry{entries}
	if count > shortRun {
		unranked = radixSort(t, entries, key, descending)
	}
	for _, run := range unranked {
		// Sorting backwards input and reading it backwards keeps equal keys in order.
		if descending {
			slices.Reverse(run)
		}
		mergeSort(t, run, nil, func(a, b SortEntry) bool { return less(key(a.Index), key(b.Index)) })
		if descending {
			slices.Reverse(run)
		}
	}
	return entries
}

// shortRun is how many entries are best sorted by insertion.
const shortRun = 12

// mergeSort asks only whether a later entry is less than an earlier one, as
// Python does. Spare is room for half of the entries, or nil.
func mergeSort(t *Thread, entries, spare []SortEntry, less func(a, b SortEntry) bool) {
	if len(entries) <= shortRun {
		insertionSort(entries, less)
		return
	}
	middle := len(entries) / 2
	if spare == nil {
		spare = make([]SortEntry, middle)
	}
	mergeSort(t, entries[:middle], spare, less)
	mergeSort(t, entries[middle:], spare, less)
	t.Poll()
	if !less(entries[middle], entries[middle-1]) {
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

func insertionSort(entries []SortEntry, less func(a, b SortEntry) bool) {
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
