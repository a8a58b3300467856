package held

import (
	"context"
	"math/bits"
	"runtime"
	"slices"
	"sync"

	"marceau/internal/value"
)

// entry stands for a row while it is sorted. Its rank is the part of its key
// that is being looked at, as a number.
type entry struct {
	rank  uint64
	index int
}

// span is entries that are equal so far, and as many more to work in.
type span struct{ entries, spare []entry }

func (s span) slice(from, to int) span { return span{s.entries[from:to], s.spare[from:to]} }

// sorter is a stable radix sort on all cores. It cannot raise, and leaves the
// keys that it has no ranks for to be compared afterwards.
type sorter struct {
	ctx        context.Context
	descending bool
	helpers    chan struct{}
	running    sync.WaitGroup

	mutex    sync.Mutex
	unranked [][]entry
}

// sort gives the order of the rows.
func (r *Rows) sort(t *value.Thread) []entry {
	all := span{make([]entry, r.rows.len), make([]entry, r.rows.len)}
	for i := range all.entries {
		all.entries[i].index = i
	}
	s := sorter{ctx: t.Context(), descending: r.Descending, helpers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	if len(all.entries) > 1 {
		s.byValue(all, part{of: r.key}, func(span) {})
	}
	s.running.Wait()
	if err := t.Interrupted(); err != nil {
		panic(err)
	}
	// The first rows are compared first, so that a failure is always the same one.
	slices.SortFunc(s.unranked, func(a, b []entry) int { return a[0].index - b[0].index })
	for _, entries := range s.unranked {
		slices.SortStableFunc(entries, func(a, b entry) int {
			t.Poll()
			return -value.BoolToInt(r.before(t, r.key(a.index), r.key(b.index)))
		})
	}
	return all.entries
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
		insertionSort(all, onTie)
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
	start := 0
	for _, end := range all.bucket(max(bits.Len64(differing)-8, 0)) {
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

// bucket orders the entries by one byte of their ranks, and gives where each byte's entries end.
func (s span) bucket(shift int) (ends [256]int) {
	for _, e := range s.entries {
		ends[byte(e.rank>>shift)]++
	}
	start := 0
	for i, count := range ends {
		ends[i], start = start, start+count
	}
	for _, e := range s.entries {
		end := &ends[byte(e.rank>>shift)]
		s.spare[*end] = e
		*end++
	}
	copy(s.entries, s.spare)
	return ends
}

func insertionSort(all span, onTie func(span)) {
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
