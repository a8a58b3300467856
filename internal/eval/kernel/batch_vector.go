package kernel

import (
	"marceau/internal/eval/vector"
	"marceau/internal/value"
)

// vectorForm is a step's function, or its first tests, as a program over whole columns.
type vectorForm struct {
	*vector.Program
	// credit falls when a block fails, and rises when one does not.
	credit int
	// mutations is how many changes in place there had been when it was compiled.
	mutations uint64
}

// A vector form is given up when its credit runs out.
const startingCredit, failureCost = 64, 8

func (s *Step) compileVector(c *compiler) {
	s.vector = vectorForm{vector.Compile(s.function, s.shape, s.kinds, s.selects), startingCredit, s.function.Globals().Mutations()}
	if s.vector.Program != nil {
		for _, cell := range s.vector.Cells {
			c.constantCell(cell)
		}
	}
}

func (v *vectorForm) usable(t *value.Thread) bool {
	return v.Program != nil && v.credit > 0 && t.Check() == nil && (!v.Copied || v.mutations == t.InterpreterLock().Mutations())
}

func (v *vectorForm) note(ok bool) bool {
	if v.credit = min(v.credit+1, startingCredit); !ok {
		v.credit -= failureCost
	}
	return ok
}

// mapWhole does a map to the whole batch by columns, if it can.
func (s *Step) mapWhole(t *value.Thread) bool {
	if s.selects || !s.vector.usable(t) {
		return false
	}
	s.vector.Prepare(&s.Out)
	for from, count := 0, s.in.Len(); from < count; from += vector.BlockRows {
		if !s.vector.note(s.vector.Map(s.in, from, min(from+vector.BlockRows, count), &s.Out)) {
			return false
		}
	}
	s.From = appendRange(s.From[:0], 0, s.in.Len())
	s.columns += s.in.Len()
	return true
}

// prefilter lists the rows that a select has still to test, and says whether
// they are known to pass.
func (s *Step) prefilter(t *value.Thread) (decided bool) {
	s.rows, decided = s.rows[:0], s.selects
	for from, count := 0, s.in.Len(); from < count; from += vector.BlockRows {
		to := min(from+vector.BlockRows, count)
		if s.selects && s.vector.usable(t) {
			if passed, ok := s.vector.Select(s.in, from, to); s.vector.note(ok) {
				s.rows, decided = append(s.rows, passed...), decided && s.vector.Whole
				s.columns += to - from
				continue
			}
		}
		s.rows, decided = appendRange(s.rows, from, to), false
	}
	return decided
}

func appendRange(positions []int, from, to int) []int {
	for i := from; i < to; i++ {
		positions = append(positions, i)
	}
	return positions
}
