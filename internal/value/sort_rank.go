package value

import (
	"math"
	"math/bits"
)

// keyPart is a key, or a field somewhere inside one.
type keyPart struct {
	of func(index int) any
	// steps counts the fields passed on the way to it.
	steps int
}

func (p keyPart) text(index int) (string, bool) {
	text, ok := p.of(index).(string)
	return text, ok
}

// textOf gives a key, or a part of one, if it is a string.
type textOf func(index int) (text string, ok bool)

// maxSteps bounds the recursion on very long or deep keys, which are compared instead.
const maxSteps = 64

// byValue sorts two or more entries by one part of their keys, if all are
// numbers, all strings, all tuples or all lists.
func (s *sorter) byValue(all span, p keyPart, onTie func(span)) {
	switch {
	case rankAll(all, p, rankInt), rankAll(all, p, rankFloat):
		s.byRank(all, onTie)
	case s.byText(all, p.text, 0, onTie):
	case s.byField(all, p, tupleItems, 0, onTie):
	case s.byField(all, p, listItems, 0, onTie):
	default:
		s.leave(all)
	}
}

func rankAll(all span, p keyPart, rank func(any) (uint64, bool)) (ok bool) {
	for i := range all.entries {
		e := &all.entries[i]
		e.rank, ok = rank(p.of(e.Index))
		if !ok {
			return false
		}
	}
	return true
}

const signBit = 1 << 63

func rankInt(v any) (uint64, bool) {
	n, ok := AsInt(v)
	return uint64(n) ^ signBit, ok
}

func rankFloat(v any) (uint64, bool) {
	f, ok := exactFloat(v)
	if f < 0 {
		return ^math.Float64bits(f), ok
	}
	return math.Float64bits(f) | signBit, ok && !math.IsNaN(f)
}

// textStep is how many bytes of a string fit in a rank, beside their count.
const textStep = 7

// rankText is the first bytes of a string, then their count, or one more if it goes on.
func rankText(text string) uint64 {
	return bits.ReverseBytes64(wordAt(text, 0))&^0xff | uint64(min(len(text), textStep+1))
}

const prefetchLength = 128

// byText sorts strings whose first offset bytes are the same.
func (s *sorter) byText(all span, of textOf, offset int, onTie func(span)) bool {
	for i := range all.entries {
		if i%largeSpan == largeSpan-1 && s.ctx.Err() != nil {
			return true
		}
		if s.prefetch != nil && i > 0 && i%prefetchLength == 0 && offset > 0 {
			s.prefetch(all.entries[i:min(i+prefetchLength, len(all.entries))])
		}
		text, ok := of(all.entries[i].Index)
		if !ok {
			return false
		}
		all.entries[i].rank = rankText(text[offset:])
	}
	s.byRank(all, func(tied span) {
		if s.prefetch != nil {
			s.prefetch(tied.entries[:min(len(tied.entries), prefetchLength)])
		}
		if first, _ := of(tied.entries[0].Index); len(first)-offset <= textStep {
			onTie(tied)
		} else if shared, same := sharedPrefix(tied, of, offset+textStep); same {
			onTie(tied)
		} else {
			s.byText(tied, of, shared, onTie)
		}
	})
	return true
}

// sharedPrefix gives how many bytes all the strings start with, which is known to be some
// number at least, and whether they are the same throughout.
func sharedPrefix(tied span, of textOf, least int) (shared int, same bool) {
	first, _ := of(tied.entries[0].Index)
	shared, same = len(first), true
	for _, e := range tied.entries[1:] {
		text, _ := of(e.Index)
		shared = least + commonPrefix(first[least:shared], text[least:])
		same = same && shared == len(first) && shared == len(text)
		if !same && shared == least {
			break
		}
	}
	return shared, same
}

func commonPrefix(a, b string) int {
	size, at := min(len(a), len(b)), 0
	for ; at+8 <= size; at += 8 {
		if differing := Word(a[at:]) ^ Word(b[at:]); differing != 0 {
			return at + bits.TrailingZeros64(differing)/8
		}
	}
	for at < size && a[at] == b[at] {
		at++
	}
	return at
}

func tupleItems(v any) ([]any, bool) { return AsTuple(v) }

func listItems(v any) ([]any, bool) {
	if list, ok := v.(*List); ok {
		return list.Items, true
	}
	return nil, false
}

// byField sorts sequences whose items before a position are the same. Those
// that end there come first.
func (s *sorter) byField(all span, p keyPart, itemsOf func(any) ([]any, bool), position int, onTie func(span)) bool {
	ok := p.steps+position < maxSteps && rankAll(all, p, func(v any) (uint64, bool) {
		items, ok := itemsOf(v)
		return uint64(BoolToInt(position < len(items))), ok
	})
	if !ok {
		return false
	}
	field := keyPart{steps: p.steps + position + 1, of: func(index int) any {
		items, _ := itemsOf(p.of(index))
		return items[position]
	}}
	s.byRank(all, func(alike span) {
		if items, _ := itemsOf(p.of(alike.entries[0].Index)); position >= len(items) {
			onTie(alike)
			return
		}
		s.byValue(alike, field, func(tied span) {
			if !s.byField(tied, p, itemsOf, position+1, onTie) {
				s.leave(tied)
			}
		})
	})
	return true
}
