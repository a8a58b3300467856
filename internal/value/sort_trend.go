package value

import "sort"

// textSorter sorts entries that all stand for texts. A radix sort gains nothing from the order that they
// already have, so those with a trend, as the lines of a log have, are merged instead.
type textSorter struct {
	*sorter
	text func(index int) string
}

func (s textSorter) before(a, b string) bool {
	if s.descending {
		return b < a
	}
	return a < b
}

// hasTrend says whether nearly all of some pairs of distant entries are in order, or nearly none.
func (s textSorter) hasTrend(entries []SortEntry) bool {
	const pairs, exceptions = 64, 8
	stride := (len(entries) - largeSpan) / pairs
	if stride <= 0 {
		return false
	}
	rising := 0
	for i := range pairs {
		rising += BoolToInt(s.text(entries[i*stride].Index) < s.text(entries[i*stride+largeSpan].Index))
	}
	return rising <= exceptions || rising >= pairs-exceptions
}

func (s textSorter) byRadix(all span) {
	if len(all.entries) < 2 {
		return
	}
	of := func(index int) (string, bool) { return s.text(index), true }
	if shared, same := sharedPrefix(all, of, 0); !same {
		s.byText(all, of, shared, func(span) {})
	}
}

func (s textSorter) byMerging(all span) {
	if s.ctx.Err() != nil {
		return
	}
	if len(all.entries) <= largeSpan {
		s.byRuns(all)
		return
	}
	middle := len(all.entries) / 2
	left, right := all.slice(0, middle), all.slice(middle, len(all.entries))
	select {
	case s.helpers <- struct{}{}:
		done := make(chan struct{})
		go func() {
			s.byMerging(left)
			<-s.helpers
			close(done)
		}()
		s.byMerging(right)
		<-done
	default:
		s.byMerging(left)
		s.byMerging(right)
	}
	s.merge(all, middle)
}

// byRuns merges the parts that are nearly in order, for as long as those are long.
func (s textSorter) byRuns(all span) {
	const shortestRun = 128
	switch sorted := s.byInsertion(all.entries); {
	case sorted == len(all.entries):
	case sorted < shortestRun:
		s.byRadix(all)
	default:
		s.byRuns(all.slice(sorted, len(all.entries)))
		s.merge(all, sorted)
	}
}

// byInsertion sorts the first entries, until one is far from its place or the moves add up. It gives their count.
func (s textSorter) byInsertion(entries []SortEntry) (sorted int) {
	greatest, moves := s.text(entries[0].Index), 0
	for i, e := range entries[1:] {
		text := s.text(e.Index)
		if !s.before(text, greatest) {
			greatest = text
			continue
		}
		place := i
		for place > 0 && s.before(text, s.text(entries[place-1].Index)) {
			place--
			if i-place > smallSpan {
				return i + 1
			}
		}
		moves += copy(entries[place+1:], entries[place:i+1])
		entries[place] = e
		if moves > i+smallSpan {
			return i + 2
		}
	}
	return len(entries)
}

// merge joins two sorted parts, taking from each in turn as many entries as it can.
func (s textSorter) merge(all span, middle int) {
	left, right := all.entries[:middle], all.entries[middle:]
	done := s.leading(left, right[0], true)
	left = all.spare[:copy(all.spare, left[done:])]
	for turn := 0; len(left) > 0 && (turn%largeSpan != 0 || s.ctx.Err() == nil); turn++ {
		count := 1 + s.leading(right[1:], left[0], false)
		done += copy(all.entries[done:], right[:count])
		right = right[count:]
		if len(right) == 0 {
			break
		}
		count = 1 + s.leading(left[1:], right[0], true)
		done += copy(all.entries[done:], left[:count])
		left = left[count:]
	}
	copy(all.entries[done:], left)
}

// leading counts the sorted entries that come before another, or are equal to it if they win ties.
// It takes time for the logarithm of that count.
func (s textSorter) leading(entries []SortEntry, other SortEntry, winTies bool) int {
	limit := s.text(other.Index)
	follows := func(i int) bool {
		if winTies {
			return s.before(limit, s.text(entries[i].Index))
		}
		return !s.before(s.text(entries[i].Index), limit)
	}
	low, high := 0, 0
	for high < len(entries) && !follows(high) {
		low, high = high+1, 2*high+1
	}
	return low + sort.Search(min(high, len(entries))-low, func(i int) bool { return follows(low + i) })
}
