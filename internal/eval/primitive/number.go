package primitive

import (
	"math"
	"math/bits"

	"marceau/internal/base/libm"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// RealForms is a function of a float, whose boxed form knows which results that are not finite are errors.
func RealForms(f func(float64) float64) Forms {
	return Forms{Checked1(func(_ *Machine, x float64) (float64, bool) {
		result := f(x)
		return result, libm.IsFinite(result)
	})}
}

// SqrtForms is math.sqrt.
func SqrtForms() Forms {
	return Forms{Checked1(func(_ *Machine, x float64) (float64, bool) {
		return math.Sqrt(x), x >= 0
	}).Means(SquareRoot)}
}

// ISqrt is math.isqrt.
func ISqrt(_ *Machine, n int) (int, bool) {
	root := uint(math.Sqrt(float64(max(n, 0))))
	if root*root > uint(n) {
		root--
	} else if (root+1)*(root+1) <= uint(n) {
		root++
	}
	return int(root), n >= 0
}

// GCD is math.gcd.
func GCD(_ *Machine, a, b int) (int, bool) {
	for b != 0 {
		a, b = b, a%b
	}
	a = max(a, -a)
	return a, a >= 0
}

// ModularPower is pow(base, exponent, modulus).
func ModularPower(_ *Machine, base, exponent, modulus int) (int, bool) {
	if exponent < 0 || modulus <= 0 {
		return 0, false
	}
	result, square := 1%modulus, value.ModInts(base, modulus)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result = ModularOperation(syntax.Mul, result, square, uint64(modulus))
		}
		square = ModularOperation(syntax.Mul, square, square, uint64(modulus))
	}
	return result, true
}

// BitCount is int.bit_count.
func BitCount(n int) int { return bits.OnesCount(uint(max(n, -n))) }

// BitLength is int.bit_length.
func BitLength(n int) int { return bits.Len(uint(max(n, -n))) }
