package libm

import (
	"math"
	"sync"
)

const (
	ln2Hi = 0x1.62e42fefa39efp-1
	ln2Lo = math.Ln2 - ln2Hi

	// steps is how many entries a table has for each doubling, or half circle.
	stepBits = 7
	steps    = 1 << stepBits

	fractionBits = 52
	exponentBias = 1023
	// rounder rounds a float to an integer when it is added and taken away.
	rounder = 3 << (fractionBits - 1)
)

// powersOfTwo holds 2 ** (i / steps).
var powersOfTwo = sync.OnceValue(func() *[steps]wide {
	var table [steps]wide
	for i := range table {
		table[i] = series(wide{ln2Hi, ln2Lo}.times(wide{float64(i) / steps, 0}), 0, 1)
	}
	return &table
})

// Exp is e ** x.
func Exp(x float64) float64 { return exp(x, 0) }

func exp(hi, lo float64) float64 {
	const beyondRange = 750
	if !(math.Abs(hi) < beyondRange) {
		return math.Exp(hi)
	}
	n := float64(hi*(steps/math.Ln2)+rounder) - rounder
	r := sum(math.FMA(-n, ln2Hi/steps, hi), lo-n*(ln2Lo/steps))
	square := r.hi * r.hi
	tail := r.lo + square*((1./2+r.hi*(1./6))+square*(1./24+r.hi*(1./120)+square*(1./720)))
	base := powersOfTwo()[int(n)&(steps-1)]
	linear := product(base.hi, r.hi)
	head := orderedSum(base.hi, linear.hi)
	return scale(head.hi+(head.lo+linear.lo+base.lo*(1+r.hi)+base.hi*tail), int(n)>>stepBits)
}

// scale is math.Ldexp, with a short cut.
func scale(x float64, exponent int) float64 {
	if -exponentBias < exponent && exponent <= exponentBias {
		return x * math.Float64frombits(uint64(exponent+exponentBias)<<fractionBits)
	}
	return math.Ldexp(x, exponent)
}

// Exp2 is 2 ** x.
func Exp2(x float64) float64 { return Pow(2, x) }

// Pow is x ** y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case x == 0 || !IsFinite(x) || !IsFinite(y):
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && math.Trunc(y/2) != y/2:
		return -Pow(-x, y)
	case x < 0:
		return Pow(-x, y)
	case y == 0.5:
		return math.Sqrt(x)
	}
	l := log(x)
	p := product(l.hi, y)
	return exp(p.hi, p.lo+l.lo*y)
}

// The hyperbolic functions use the identities and thresholds of Sun's fdlibm, as C
// libraries do, which agrees with them more often than the nearest float would.

// negligible is where e ** -x no longer counts beside e ** x.
const negligible = 22

// halfExp is e ** x / 2, which may be finite although e ** x is not.
func halfExp(x float64) float64 {
	if whole := Exp(x); IsFinite(whole) {
		return whole / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh is the hyperbolic sine.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size >= negligible {
		return math.Copysign(halfExp(size), x)
	}
	t := math.Expm1(size)
	if size < 1 {
		return math.Copysign(t-t*t/(t+1)/2, x)
	}
	return math.Copysign((t+t/(t+1))/2, x)
}

// Cosh is the hyperbolic cosine.
func Cosh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < math.Ln2/2:
		t := math.Expm1(size)
		return 1 + t*t/(2*(1+t))
	case size < negligible:
		t := Exp(size)
		return t/2 + 0.5/t
	}
	return halfExp(size)
}

// Tanh is the hyperbolic tangent.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*min(size, negligible))+2), x)
	}
	t := math.Expm1(-2 * size)
	return math.Copysign(t/(t+2), x)
}
