package libm

import (
	"math"
	"sync"
)

// logEntry serves the numbers near some c: 1/c as a float, and minus its log.
type logEntry struct {
	inverse float64
	log     wide
}

// logTable is for c = i / steps, from 3/4 to 3/2.
var logTable = sync.OnceValue(func() *[2 * steps]logEntry {
	var table [2 * steps]logEntry
	for i := steps * 3 / 4; i <= steps*3/2; i++ {
		inverse := steps / float64(i)
		guess := wide{-math.Log(inverse), 0}
		miss := series(guess, 0, 1).times(wide{inverse, 0}).plus(wide{-1, 0})
		table[i] = logEntry{inverse, guess.plus(miss.negated())}
	}
	return &table
})

func isPositive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// log is the natural logarithm of a positive, finite x.
func log(x float64) wide {
	const threeQuarters = 0x3fe8 << 48
	exponent := 0
	if x < 0x1p-1022 {
		x, exponent = x*(1<<fractionBits), -fractionBits
	}
	doublings := int64(math.Float64bits(x)-threeQuarters) >> fractionBits
	m := math.Float64frombits(math.Float64bits(x) - uint64(doublings)<<fractionBits)
	k := float64(exponent + int(doublings))

	entry := &logTable()[uint8(int(m*steps+0.5))]
	scaled := product(m, entry.inverse)
	r := scaled.hi - 1
	square := product(r, r)
	s := square.hi
	tail := r * s * ((1./3 - r*(1./4)) + s*((1./5-r*(1./6))+s*((1./7-r*(1./8))+s*(1./9))))
	near := orderedSum(r, -s/2)
	whole := product(k, ln2Hi)
	far := orderedSum(whole.hi, entry.log.hi)
	head := sum(far.hi, near.hi)
	small := (whole.lo + k*ln2Lo + entry.log.lo + far.lo) + (scaled.lo*(1-r+s) - square.lo/2 + near.lo)
	return orderedSum(head.hi, head.lo+small+tail)
}

// Log is the natural logarithm.
func Log(x float64) float64 {
	if !isPositive(x) {
		return math.Log(x)
	}
	return log(x).hi
}

// Log2 is the binary logarithm.
func Log2(x float64) float64 {
	const log2EHi = 0x1.71547652b82fep0
	if !isPositive(x) {
		return math.Log(x)
	}
	return log(x).times(wide{log2EHi, math.Log2E - log2EHi}).hi
}

// Log10 is the decimal logarithm. It takes the power of two apart and rounds
// the rest separately, because fdlibm does; powers of ten come out exact.
func Log10(x float64) float64 {
	const (
		log10Of2   = math.Ln2 / math.Ln10
		log10Of2Hi = 0x1.34413509f6p-2 // Short, so that its multiples are exact.
	)
	if !isPositive(x) {
		return math.Log(x)
	}
	m, exponent := math.Frexp(x)
	if exponent > 0 {
		m, exponent = 2*m, exponent-1
	}
	k := float64(exponent)
	return float64(k*(log10Of2-log10Of2Hi)) + float64(math.Log10E*Log(m)) + k*log10Of2Hi
}

// The inverse hyperbolic functions use the identities and thresholds of Sun's fdlibm.

// squareIsAll is where 1 no longer counts beside x * x.
const squareIsAll = 1 << 28

// Asinh is the inverse hyperbolic sine.
func Asinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size > squareIsAll:
		return math.Copysign(Log(size)+math.Ln2, x)
	case size > 2:
		return math.Copysign(Log(2*size+1/(math.Sqrt(x*x+1)+size)), x)
	}
	return math.Asinh(x)
}

// Acosh is the inverse hyperbolic cosine.
func Acosh(x float64) float64 {
	switch {
	case x >= squareIsAll:
		return Log(x) + math.Ln2
	case x > 2:
		return Log(2*x - 1/(x+math.Sqrt(x*x-1)))
	}
	return math.Acosh(x)
}
