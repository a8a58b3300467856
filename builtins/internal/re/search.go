package re

import (
	"slices"

	"marceau/internal/value"
)

// mode is where a match may lie.
type mode int

const (
	anywhere mode = iota
	atStart
	entire
	// advancing follows an empty match, and will not give the same one again.
	advancing
)

// hints spare a search the places where no match can start.
type hints struct {
	// prefix starts every match, and required is somewhere in it. Either may be empty.
	prefix, required string
	// anchored says that a match starts where the text does.
	anchored bool
	starts   [256]bool
	// atEdge says that a match starts with \b, and so never inside a word.
	atEdge bool
	// leadingRun is that of a pattern such as \w+@. Where it fails, it would fail further on in the same run.
	leadingRun *charTable
}

func (p *program) findHints(first lead) {
	for b := range p.starts {
		p.starts[b] = first.has(byte(b))
	}
	readsGroups := slices.ContainsFunc(p.code, func(in instruction) bool {
		return in.op == opBackReference || in.op == opIfGroup
	})
	asserted := false
	for _, in := range p.code {
		switch in.op {
		case opOpen, opClose:
			continue
		case opAssert:
			p.anchored = p.anchored || in.anchor == textStart
			p.atEdge = p.atEdge || in.anchor == wordEdge
			asserted = true
			continue
		case opLiteral:
			p.prefix = in.literal
		case opGreedyRun, opLazyRun, opPossessiveRun, opWholeRun:
			if in.times.max == unbounded && !asserted && !readsGroups {
				p.leadingRun = in.table
			}
		}
		return
	}
}

// nextStart gives the first offset, from one on, where a match might start. It may be the end, or -1.
func (h *hints) nextStart(text string, at int) int {
	if h.prefix != "" {
		distance := value.Index(text[at:], h.prefix)
		if distance < 0 {
			return -1
		}
		return at + distance
	}
	for ; at < len(text); at++ {
		if !h.starts[text[at]] {
			continue
		}
		if !h.atEdge || at == 0 || !isWordByte(text[at-1]) || !isWordByte(text[at]) {
			break
		}
		for at+1 < len(text) && isWordByte(text[at+1]) {
			at++
		}
	}
	return at
}

// find gives the spans of the first match from an offset on, or nil. They hold until the next call.
func (m *matcher) find(from int, where mode) spans {
	m.from, m.mode = from, where
	if where == atStart || where == entire || m.anchored {
		return m.attempt(from)
	}
	if m.required != m.prefix && value.Index(m.text[from:], m.required) < 0 {
		return nil
	}
	for at := m.nextStart(m.text, from); at >= 0; at = m.nextStart(m.text, at) {
		if found := m.attempt(at); found != nil {
			return found
		}
		if m.leadingRun != nil {
			at = m.leadingRun.skipAll(m.text, at)
		}
		if at == len(m.text) {
			break
		}
		_, size := m.charAt(at)
		at += size
	}
	return nil
}

func (m *matcher) attempt(start int) spans {
	m.thread.Poll()
	found := m.values[:m.spanRegisters]
	for i := 2; i < len(found); i++ {
		found[i] = -1
	}
	m.values[m.spanRegisters] = 0
	m.trail = m.trail[:0]
	stop := m.run(0, start)
	if stop == failed {
		return nil
	}
	found[0], found[1] = start, stop
	return found
}

// lastClosed is the number of the group that the latest match closed last, or zero.
func (m *matcher) lastClosed() int { return m.values[m.spanRegisters] }
