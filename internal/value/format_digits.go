package value

import (
	"math"
	"math/bits"
)

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

func magnitudeOf(n int) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// scaleExactly gives x * 10**places, rounded half to even from its exact value. X is not negative.
// It declines what needs more than two words of arithmetic, or gives more than one.
func scaleExactly(x float64, places int) (scaled uint64, ok bool) {
	const fractionBits, bias = 52, 1023
	pattern := math.Float64bits(x)
	shift := uint(bias + fractionBits - int(pattern>>fractionBits))
	if uint(places) >= uint(len(powersOfTen)) || shift-1 >= 127 {
		return 0, x == 0 && uint(places) < uint(len(powersOfTen))
	}
	high, low := bits.Mul64(pattern&(1<<fractionBits-1)|1<<fractionBits, powersOfTen[places])
	// Dropped is what is shifted out, as a fraction of 2**64. Its last bit stands for any beyond.
	var dropped uint64
	switch {
	case shift >= 64:
		scaled = high >> (shift - 64)
		dropped = high<<(128-shift) | low>>(shift-64) | min(low<<(128-shift), 1)
	case high>>(shift-1) != 0:
		return 0, false
	default:
		scaled, dropped = high<<(64-shift)|low>>shift, low<<(64-shift)
	}
	const half = 1 << 63
	if dropped > half || dropped == half && scaled%2 == 1 {
		scaled++
	}
	return scaled, true
}

// digitRoom is where a number is written, from its end.
type digitRoom [24]byte

// put writes at least some digits of n so that they stop at end, and gives where they start.
func (r *digitRoom) put(end int, n uint64, atLeast int) (start int) {
	for start = end; n > 0 || end-start < atLeast; n /= 10 {
		start--
		r[start] = '0' + byte(n%10)
	}
	return start
}

// putFixed writes scaled / 10**places, and gives where it starts and where its whole part stops.
func (r *digitRoom) putFixed(scaled uint64, places int) (start, point int) {
	point = len(r)
	for range places {
		point--
		r[point] = '0' + byte(scaled%10)
		scaled /= 10
	}
	if places > 0 {
		point--
		r[point] = '.'
	}
	return r.put(point, scaled, 1), point
}
