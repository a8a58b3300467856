package kernel

import (
	"marceau/internal/eval/vector"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// columnCode is a step's program, or its first tests, lowered to whole columns.
type columnCode struct {
	code    *batchCode
	program *vector.Program
	// lowerings counts the times that it has been lowered, and mutations the changes in place before the last.
	lowerings int
	mutations uint64
	// misses rises when a block fails, and falls when one does not.
	misses  int
	results []*stream.Column
}

const (
	// Columns are given up when about one block in missCost fails.
	missCost, mostMisses = 8, 64
	// maxLowerings bounds the copies that are made of containers that keep changing.
	maxLowerings = 8
)

func (c *columnCode) usable(t *value.Thread) bool {
	mutations := t.InterpreterLock().Mutations()
	if c.lowerings == 0 || c.program != nil && c.program.Copied && c.mutations != mutations {
		c.program, c.mutations = nil, mutations
		c.lowerings++
		if c.lowerings <= maxLowerings {
			b := c.code
			c.program = vector.Compile(b.version.Program, b.unit.selects, len(b.unit.kinds), b.operand)
		}
	}
	return c.program != nil && c.misses < mostMisses && t.Check() == nil
}

func (c *columnCode) note(ok bool) bool {
	c.misses = max(c.misses-1, 0)
	if !ok {
		c.misses += missCost
	}
	return ok
}

// mapWhole does a map to the whole batch by columns, if it can.
func (c *columnCode) mapWhole(t *value.Thread, s *Step) bool {
	if !c.usable(t) {
		return false
	}
	count := s.in.Len()
	c.program.Start(count)
	c.results = prepare(&s.Out, c.code.version.Result, c.program.Results, c.results[:0])
	for from := 0; from < count; from += vector.BlockRows {
		if !c.note(c.program.Map(s.in, from, min(from+vector.BlockRows, count), c.results)) {
			return false
		}
	}
	s.From = append(s.From, stream.Positions(count)...)
	s.report.Columns += count
	return true
}

// prefilter lists the rows that a step has still to do, and says whether they are known to pass a select.
func (c *columnCode) prefilter(t *value.Thread, s *Step) (decided bool) {
	count, all := s.in.Len(), stream.Positions(s.in.Len())
	s.rows, decided = s.rows[:0], s.selects
	if !s.selects || !c.usable(t) {
		s.rows = append(s.rows, all...)
		return false
	}
	c.program.Start(count)
	for from := 0; from < count; from += vector.BlockRows {
		to := min(from+vector.BlockRows, count)
		if c.misses < mostMisses && t.Check() == nil {
			if passed, ok := c.program.Select(s.in, from, to); c.note(ok) {
				s.rows, decided = append(s.rows, passed...), decided && c.program.Whole
				s.report.Columns += to - from
				continue
			}
		}
		s.rows, decided = append(s.rows, all[from:to]...), false
	}
	return decided
}
