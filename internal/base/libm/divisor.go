package libm

import (
	"math"
	"math/bits"
)

// Divisor divides by one positive int without the processor's slow division, by
// Granlund and Montgomery's multiplication with a reciprocal.
type Divisor struct {
	Reciprocal uint64
	Shift      uint
}

// NewDivisor takes an int above zero.
func NewDivisor(n int) Divisor {
	// Rounded up to 64 bits, the reciprocal is exact for every dividend of 63.
	shift := uint(bits.Len(uint(n - 1)))
	if shift == 0 {
		return Divisor{Reciprocal: 1 << 63}
	}
	quotient, _ := bits.Div64(1<<(shift-1)-1, math.MaxUint64, uint64(n))
	return Divisor{quotient + 1, shift}
}

// Quotient is a // n.
func (d Divisor) Quotient(a int) int {
	sign := a >> 63
	high, _ := bits.Mul64(uint64(a^sign)<<1, d.Reciprocal)
	return int(high>>(d.Shift&63)) ^ sign
}
