package stats

import (
	"math"
	"math/big"

	"marceau/internal/value"
)

// exactSum adds without rounding. The sum is that of all its parts, of which the last is seldom needed.
type exactSum struct {
	small int
	// floats has a rounded sum, and after each the sum of the errors that were made in it.
	floats [4]float64
	wide   *wideSum
}

// wideSum has no limit. Ints and floats are kept apart from other ratios, because they add up with no division.
type wideSum struct {
	// scaled is in units of 2**-places.
	scaled        big.Int
	places        int
	ratios        big.Rat
	term, operand big.Int
}

// isModerate tells the floats whose squares, and any sum of those, can neither overflow nor underflow.
func isModerate(f float64) bool { return f == 0 || 1e-100 < math.Abs(f) && math.Abs(f) < 1e100 }

// twoSum gives a + b, and what was lost in rounding it. It is Knuth's algorithm.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	ofB := sum - a
	return sum, (a - (sum - ofB)) + (b - ofB)
}

// addFloat takes a float that is moderate, or a part of the square of one.
func (s *exactSum) addFloat(f float64) {
	for i := 0; f != 0 && i < len(s.floats); i++ {
		s.floats[i], f = twoSum(s.floats[i], f)
	}
	if f != 0 {
		mantissa, exponent := splitFloat(f)
		s.widened().addProduct(mantissa, 1, exponent)
	}
}

// addSquare takes a moderate float.
func (s *exactSum) addSquare(f float64) {
	square := float64(f * f) // The conversion keeps it from being fused with a later addition.
	s.addFloat(square)
	s.addFloat(math.FMA(f, f, -square))
}

// splitFloat gives a finite f as mantissa * 2**exponent.
func splitFloat(f float64) (mantissa, exponent int) {
	fraction, exponent := math.Frexp(f)
	return int(fraction * value.ExactFloatLimit), exponent - 53
}

// addProduct adds a * b * 2**exponent.
func (s *exactSum) addProduct(a, b, exponent int) {
	if product, ok := value.MulInts(a, b); ok && exponent == 0 {
		if sum, ok := value.AddInts(s.small, product); ok {
			s.small = sum
			return
		}
	}
	s.widened().addProduct(a, b, exponent)
}

func (s *exactSum) widened() *wideSum {
	if s.wide == nil {
		s.wide = &wideSum{}
	}
	return s.wide
}

func (s *wideSum) addProduct(a, b, exponent int) {
	if -exponent > s.places {
		s.scaled.Lsh(&s.scaled, uint(-exponent-s.places))
		s.places = -exponent
	}
	s.term.Mul(s.term.SetInt64(int64(a)), s.operand.SetInt64(int64(b)))
	s.scaled.Add(&s.scaled, s.term.Lsh(&s.term, uint(exponent+s.places)))
}

func (s *exactSum) addRatio(r *big.Rat) { s.widened().ratios.Add(&s.wide.ratios, r) }

func (s *exactSum) total() *big.Rat {
	var all wideSum
	if s.wide != nil {
		all.scaled.Set(&s.wide.scaled)
		all.ratios.Set(&s.wide.ratios)
		all.places = s.wide.places
	}
	all.addProduct(s.small, 1, 0)
	for _, f := range s.floats {
		if f != 0 {
			mantissa, exponent := splitFloat(f)
			all.addProduct(mantissa, 1, exponent)
		}
	}
	total := new(big.Rat).SetFrac(&all.scaled, new(big.Int).Lsh(big.NewInt(1), uint(all.places)))
	return total.Add(total, &all.ratios)
}

// quotient gives the sum over a count, rounded once, if floats are enough to be sure of it.
func (s *exactSum) quotient(count int) (q float64, ok bool) {
	if s.wide != nil || s.floats[2] != 0 || s.floats[3] != 0 || !value.IsExactFloat(s.small) {
		return 0, false
	}
	high, low := twoSum(s.floats[0], float64(s.small))
	low, lost := twoSum(low, s.floats[1])
	high, low = twoSum(high, low)
	n := float64(count)
	q = high / n
	rest, lostOfRest := twoSum(math.FMA(-q, n, high), low)
	step := rest / n
	// A step that was rounded must not be what decides between two floats.
	decided := math.FMA(step, n, -rest) == 0 ||
		q+math.Nextafter(step, math.Inf(1)) == q+math.Nextafter(step, math.Inf(-1))
	return q + step, decided && lost == 0 && lostOfRest == 0
}

func ratioOf(n int) *big.Rat { return big.NewRat(int64(n), 1) }
