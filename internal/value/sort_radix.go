package value

import (
	"context"
	"math/bits"
	"runtime"
	"slices"
	"sync"

	"marceau/internal/sys/memory"
)

// SortEntry stands for a key while it is sorted. It holds no pointer, so moving
// it is cheap.
type SortEntry struct {
	// rank is the part of the key that is being looked at, as a number.
	rank uint64
	// Index is the key's position before the sort.
	Index int
}

// span is entries that are equal so far, and as many more to work in.
type span struct{ entries, spare []SortEntry }

func (s span) slice(from, to int) span { return span{s.entries[from:to], s.spare[from:to]} }

// sorter is a stable radix sort on all cores. It cannot raise, and leaves the
// keys that it has no ranks for to be compared afterwards.
type sorter struct {
	ctx        context.Context
	descending bool
	prefetch   func([]SortEntry) // May be nil.
	helpers    chan struct{}
	running    sync.WaitGroup

	mutex    sync.Mutex
	unranked [][]SortEntry
}

// SortTexts sorts entries stably by the text that each one's Index stands for. Prefetch is told
// of texts that will soon be asked for, so that it can wait for all their memory at once. Both are
// called on several cores. An interrupt leaves the entries in some order.
func SortTexts(t *Thread, entries []SortEntry, text func(index int) string, prefetch func([]SortEntry),
	descending bool) {
	runSorter(t, entries, descending, func(s *sorter, all span) {
		texts := textSorter{s, text}
		if texts.hasTrend(all.entries) {
			texts.byMerging(all)
		} else {
			s.prefetch = prefetch
			texts.byRadix(all)
		}
	})
}

// radixSort gives the runs of entries that have yet to be compared.
func radixSort(t *Thread, entries []SortEntry, key func(index int) any, descending bool) [][]SortEntry {
	return runSorter(t, entries, descending, func(s *sorter, all span) {
		s.byValue(all, keyPart{of: key}, func(span) {})
	})
}

func runSorter(t *Thread, entries []SortEntry, descending bool, sort func(*sorter, span)) [][]SortEntry {
	s := &sorter{ctx: t.Context(), descending: descending}
	if len(entries) > largeSpan {
		s.helpers = make(chan struct{}, runtime.GOMAXPROCS(0))
	}
	sort(s, span{entries, memory.Make[SortEntry](len(entries), len(entries))})
	s.running.Wait()
	if err := t.Interrupted(); err != nil {
		panic(err)
	}
	// The first keys are compared first, so that a failure is always the same one.
	slices.SortFunc(s.unranked, func(a, b []SortEntry) int { return a[0].Index - b[0].Index })
	return s.unranked
}

func (s *sorter) leave(rest span) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.unranked = append(s.unranked, rest.entries)
}

// Spans shorter than smallSpan are sorted by insertion, and those longer than
// largeSpan are worth a goroutine.
const (
	smallSpan = 48
	largeSpan = 2048
)

// byRank sorts entries whose ranks have just been set, and passes each run of
// equal ones to onTie.
func (s *sorter) byRank(all span, onTie func(span)) {
	if s.descending {
		for i := range all.entries {
			all.entries[i].rank = ^all.entries[i].rank
		}
	}
	s.distribute(all, onTie)
}

func (s *sorter) distribute(all span, onTie func(span)) {
	if len(all.entries) < smallSpan {
		insertByRank(all, onTie)
		return
	}
	var differing uint64
	for _, e := range all.entries {
		differing |= e.rank ^ all.entries[0].rank
	}
	if differing == 0 {
		onTie(all)
		return
	}
	if len(all.entries) > largeSpan && s.ctx.Err() != nil {
		return
	}
	start := 0
	for _, end := range all.bucket(digitOf(differing)) {
		if end-start > largeSpan {
			s.share(all.slice(start, end), onTie)
		} else if end-start > 1 {
			s.distribute(all.slice(start, end), onTie)
		}
		start = end
	}
}

// share hands a large span to another core, if one is free.
func (s *sorter) share(large span, onTie func(span)) {
	if s.ctx.Err() != nil {
		return
	}
	select {
	case s.helpers <- struct{}{}:
		s.running.Go(func() {
			s.distribute(large, onTie)
			<-s.helpers
		})
	default:
		s.distribute(large, onTie)
	}
}

// digit picks eight bits of a rank, in two fields. Those between the fields are the same in all
// ranks, as the upper halves of decimal digits are.
type digit struct {
	highShift, lowShift int
	highMask, lowMask   byte
}

// digitOf gives the digit that has the first of some bits.
func digitOf(differing uint64) digit {
	top := bits.Len64(differing)
	width := min(bits.LeadingZeros64(^(differing << (64 - top))), 8)
	nextTop := bits.Len64(differing & (1<<(top-width) - 1))
	nextWidth := min(8-width, nextTop)
	lowMask := byte(1<<nextWidth - 1)
	return digit{top - width - nextWidth, nextTop - nextWidth, byte(1<<(width+nextWidth)-1) &^ lowMask, lowMask}
}

func (d digit) of(rank uint64) byte {
	return byte(rank>>(d.highShift&63))&d.highMask | byte(rank>>(d.lowShift&63))&d.lowMask
}

// bucket orders the entries by one digit of their ranks, and gives where each value's entries end.
func (s span) bucket(by digit) (ends [256]int) {
	for _, e := range s.entries {
		ends[by.of(e.rank)]++
	}
	start := 0
	for i, count := range &ends {
		ends[i], start = start, start+count
	}
	for _, e := range s.entries {
		end := &ends[by.of(e.rank)]
		s.spare[*end] = e
		*end++
	}
	copy(s.entries, s.spare)
	return ends
}

func insertByRank(all span, onTie func(span)) {
	entries := all.entries
	for i, e := range entries {
		for ; i > 0 && entries[i-1].rank > e.rank; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
	for start, end := 0, 0; start < len(entries); start = end {
		for end < len(entries) && entries[end].rank == entries[start].rank {
			end++
		}
		if end-start > 1 {
			onTie(all.slice(start, end))
		}
	}
}
