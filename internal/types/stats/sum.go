package stats

import (
	"math"
	"math/big"

	"marceau/internal/value"
)

// exactSum adds without rounding. Ints and floats are kept apart from other
// ratios, because they add up with no division.
type exactSum struct {
	small int
	// scaled is in units of 2**-places.
	scaled  big.Int
	places  int
	ratios  big.Rat
	term    big.Int
	operand big.Int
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
	if -exponent > s.places {
		s.scaled.Lsh(&s.scaled, uint(-exponent-s.places))
		s.places = -exponent
	}
	s.term.Mul(s.term.SetInt64(int64(a)), s.operand.SetInt64(int64(b)))
	s.scaled.Add(&s.scaled, s.term.Lsh(&s.term, uint(exponent+s.places)))
}

func (s *exactSum) addRatio(r *big.Rat) { s.ratios.Add(&s.ratios, r) }

func (s *exactSum) total() *big.Rat {
	total := new(big.Rat).SetFrac(&s.scaled, new(big.Int).Lsh(big.NewInt(1), uint(s.places)))
	return total.Add(total.Add(total, &s.ratios), ratioOf(s.small))
}

func ratioOf(n int) *big.Rat { return big.NewRat(int64(n), 1) }
