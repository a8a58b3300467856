package libm

// Sum adds finite floats without error, by Shewchuk's method, and rounds as
// CPython's math.fsum does. The zero Sum is 0.
type Sum struct {
	// parts ascend in size, and no two have a binary place in common.
	parts []float64
}

// Add adds x, and says whether the sum is still finite.
func (s *Sum) Add(x float64) bool {
	kept := s.parts[:0]
	for _, part := range s.parts {
		both := sum(x, part)
		x = both.hi
		if both.lo != 0 {
			kept = append(kept, both.lo)
		}
	}
	s.parts = kept
	if x != 0 {
		s.parts = append(s.parts, x)
	}
	return IsFinite(x)
}

// Float is the float nearest to the sum.
func (s *Sum) Float() float64 {
	var total wide
	left := len(s.parts)
	for ; left > 0 && total.lo == 0; left-- {
		total = sum(total.hi, s.parts[left-1])
	}
	// What looked like a tie is none if the smaller parts lean the same way.
	if left > 0 && (total.lo < 0) == (s.parts[left-1] < 0) {
		if beyond := orderedSum(total.hi, 2*total.lo); beyond.lo == 0 {
			return beyond.hi
		}
	}
	return total.hi
}
