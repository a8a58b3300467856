package libm

import (
	"math"
	"math/big"
	"sync"
)

const (
	piHi  = 0x1.921fb54442d18p1
	piMid = 0x1.1a62633145c07p-53
	piLo  = math.Pi - piHi - piMid

	fullCircle = 2 * steps
)

// sines holds the sine of each step of a circle.
var sines = sync.OnceValue(func() *[fullCircle]wide {
	var table [fullCircle]wide
	for i := 1; i <= fullCircle/4; i++ {
		s := series(wide{piHi, piMid}.times(wide{float64(i) / steps, 0}), 1, 2)
		table[i], table[fullCircle/2-i], table[fullCircle/2+i], table[fullCircle-i] = s, s, s.negated(), s.negated()
	}
	return &table
})

// angle is some whole steps and a little more or less.
type angle struct {
	step int
	rest wide
}

func toAngle(x float64) angle {
	if math.Abs(x) > 1<<32 {
		return hugeAngle(x)
	}
	n := float64(x*(steps/math.Pi)+rounder) - rounder
	mid := product(n, piMid/steps)
	rest := sum(math.FMA(-n, piHi/steps, x), -mid.hi)
	return angle{int(n), orderedSum(rest.hi, rest.lo-mid.lo-n*(piLo/steps))}
}

// piBits is enough to place the largest float within a circle.
const piBits = 1280

// longStep is pi / steps, by the iteration of Gauss and Legendre.
var longStep = sync.OnceValue(func() *big.Float {
	a, b, t := long(1), long(0).Sqrt(long(0.5)), long(0.25)
	for weight := 1.0; weight < piBits; weight *= 2 {
		mean := long(0).Add(a, b)
		mean.Quo(mean, long(2))
		b.Sqrt(b.Mul(a, b))
		a.Sub(a, mean)
		t.Sub(t, a.Mul(a.Mul(a, a), long(weight)))
		a = mean
	}
	return a.Quo(a.Mul(a, b), t.Mul(t, long(steps)))
})

func long(x float64) *big.Float { return big.NewFloat(x).SetPrec(piBits) }

func hugeAngle(x float64) angle {
	count := long(0).Quo(long(x), longStep())
	n, _ := long(0).Add(count, long(math.Copysign(0.5, x))).Int(nil)
	rest := count.Mul(count.Sub(count, long(0).SetInt(n)), longStep())
	hi, _ := rest.Float64()
	lo, _ := rest.Sub(rest, long(hi)).Float64()
	return angle{int(n.Mod(n, big.NewInt(fullCircle)).Int64()), wide{hi, lo}}
}

func (a angle) sin() wide {
	table := sines()
	s := table[a.step&(fullCircle-1)]
	c := table[(a.step+fullCircle/4)&(fullCircle-1)]
	r := a.rest.hi
	square := r * r
	sinTail := a.rest.lo - r*square*(1./6-square*(1./120-square*(1./5040)))
	cosTail := -r*a.rest.lo - square*(1./2-square*(1./24-square*(1./720-square*(1./40320))))
	linear := product(c.hi, r)
	head := orderedSum(s.hi, linear.hi)
	return orderedSum(head.hi, head.lo+linear.lo+s.lo+c.lo*r+c.hi*sinTail+s.hi*cosTail)
}

func (a angle) cos() wide { return angle{a.step + fullCircle/4, a.rest}.sin() }

// Sin is the sine.
func Sin(x float64) float64 {
	if x == 0 || !IsFinite(x) {
		return math.Sin(x)
	}
	return toAngle(x).sin().hi
}

// Cos is the cosine.
func Cos(x float64) float64 {
	if !IsFinite(x) {
		return math.NaN()
	}
	return toAngle(x).cos().hi
}

// Tan is the tangent.
func Tan(x float64) float64 {
	if x == 0 || !IsFinite(x) {
		return math.Tan(x)
	}
	a := toAngle(x)
	return a.sin().over(a.cos()).hi
}

// direction is the angle of a point that is neither huge nor tiny: package
// math's guess, corrected by the angle between the two.
func direction(y, x wide) float64 {
	guess := math.Atan2(y.hi, x.hi)
	if y.hi == 0 || math.IsNaN(guess) {
		return guess
	}
	a := toAngle(guess)
	sin, cos := a.sin(), a.cos()
	return guess + y.times(cos).plus(x.times(sin).negated()).float()/(x.hi*cos.hi+y.hi*sin.hi)
}

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	larger := max(math.Abs(x), math.Abs(y))
	if !isPositive(larger) || math.Abs(y/x) < 0x1p-500 {
		return math.Copysign(math.Atan2(y, x), y)
	}
	_, exponent := math.Frexp(larger)
	return direction(wide{scale(y, -exponent), 0}, wide{scale(x, -exponent), 0})
}

// Atan is the arc tangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin is the arc sine.
func Asin(x float64) float64 { return direction(wide{x, 0}, otherLeg(x)) }

// Acos is the arc cosine.
func Acos(x float64) float64 { return direction(otherLeg(x), wide{x, 0}) }

func otherLeg(x float64) wide { return sum(1, x).times(sum(1, -x)).sqrt() }
