package value

import (
	"slices"
	"strings"
)

// FewKeys is how many keys are sorted by counting, for each, those that come before it. That compares
// every pair, but has no branch for the processor to guess wrong.
const FewKeys = 28

// OrderOfInts is OrderOf for ints.
func OrderOfInts(t *Thread, room []SortEntry, keys []int, descending bool) []SortEntry {
	if len(keys) <= FewKeys {
		var ranks [FewKeys]uint64
		for i, n := range keys {
			ranks[i] = uint64(n) ^ signBit
		}
		return orderOfFew(room, ranks[:len(keys)], descending)
	}
	entries := newSortEntries(len(keys))
	for i, n := range keys {
		entries[i].rank = uint64(n) ^ signBit
	}
	runSorter(t, entries, descending, func(s *sorter, all span) { s.byRank(all, func(span) {}) })
	return entries
}

// OrderOfStrs is OrderOf for strs.
func OrderOfStrs(t *Thread, room []SortEntry, keys []string, descending bool) []SortEntry {
	if len(keys) > FewKeys {
		entries := newSortEntries(len(keys))
		SortTexts(t, entries, func(i int) string { return keys[i] }, nil, descending)
		return entries
	}
	var ranks [FewKeys]uint64
	for i, text := range keys {
		ranks[i] = rankText(text)
	}
	entries, wrong := orderOfFew(room, ranks[:len(keys)], descending), 1-2*BoolToInt(descending)
	// Those that start alike are still in the order in which they came.
	for i, e := range entries {
		for i > 0 && entries[i-1].rank == e.rank && strings.Compare(keys[entries[i-1].Index], keys[e.Index]) == wrong {
			entries[i] = entries[i-1]
			i--
		}
		entries[i] = e
	}
	return entries
}

// orderOfFew may change ranks.
func orderOfFew(room []SortEntry, ranks []uint64, descending bool) []SortEntry {
	if descending {
		for i := range ranks {
			ranks[i] = ^ranks[i]
		}
	}
	var places [FewKeys]int
	entries := slices.Grow(room[:0], len(ranks))[:len(ranks)]
	for i, rank := range ranks {
		before := 0
		for j, earlier := range ranks[:i] {
			stays := BoolToInt(earlier <= rank)
			before += stays
			places[j] += 1 - stays
		}
		places[i] = before
	}
	for i, rank := range ranks {
		entries[places[i]] = SortEntry{rank, i}
	}
	return entries
}
