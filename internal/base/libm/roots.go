package libm

import "math"

// Hypot is the length of a vector.
func Hypot(coordinates ...float64) float64 {
	largest := 0.0
	for _, x := range coordinates {
		if math.IsInf(x, 0) {
			return math.Inf(1)
		}
		largest = max(largest, math.Abs(x))
	}
	if !isPositive(largest) {
		return largest
	}
	var squares wide
	if 1e-100 < largest && largest < 1e100 { // No square that matters is out of range.
		for _, x := range coordinates {
			squares = squares.plus(product(x, x))
		}
		return squares.sqrt().hi
	}
	_, exponent := math.Frexp(largest)
	for _, x := range coordinates {
		x = scale(x, -exponent)
		squares = squares.plus(product(x, x))
	}
	return scale(squares.sqrt().hi, exponent)
}

// Cbrt is the cube root.
func Cbrt(x float64) float64 {
	if !isPositive(math.Abs(x)) {
		return x
	}
	return math.Copysign(expOf(log(math.Abs(x)).over(wide{3, 0})), x)
}

func expOf(x wide) float64 { return exp(x.hi, x.lo) }
