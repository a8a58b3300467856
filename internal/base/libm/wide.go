// Package libm has the floating-point functions for which Go's math package
// and a C library differ in the last digit. Most work with about 68 bits and
// round once, so they give the nearest float in all but a few cases in 10,000.
// Special cases are those of package math, and nothing here raises. It also has a
// quick way to divide by a constant.
package libm

import "math"

// wide is a number held as the sum of two floats, the second far the smaller.
// Its arithmetic is that of Dekker and Knuth.
type wide struct{ hi, lo float64 }

// sum is a + b, exactly.
func sum(a, b float64) wide {
	hi := a + b
	fromB := hi - a
	return wide{hi, (a - (hi - fromB)) + (b - fromB)}
}

// orderedSum is sum for an a that is zero or at least as large as b.
func orderedSum(a, b float64) wide {
	hi := a + b
	return wide{hi, b - (hi - a)}
}

// product is a * b, exactly.
func product(a, b float64) wide {
	hi := float64(a * b) // The conversion keeps the compiler from fusing this into a sum.
	return wide{hi, math.FMA(a, b, -hi)}
}

func (a wide) float() float64 { return a.hi + a.lo }

func (a wide) negated() wide { return wide{-a.hi, -a.lo} }

func (a wide) plus(b wide) wide {
	s := sum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+a.lo+b.lo)
}

func (a wide) times(b wide) wide {
	p := product(a.hi, b.hi)
	return orderedSum(p.hi, p.lo+a.hi*b.lo+a.lo*b.hi)
}

func (a wide) over(b wide) wide {
	q := a.hi / b.hi
	return orderedSum(q, (math.FMA(-q, b.hi, a.hi)+a.lo-q*b.lo)/b.hi)
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.hi)
	if root == 0 {
		return wide{}
	}
	return orderedSum(root, (math.FMA(-root, root, a.hi)+a.lo)/(2*root))
}

// series is the slow way to fill a table: the sum, for n = first, first+step
// and so on, of x**n / n!, with alternating signs if step is 2.
func series(x wide, first, step int) (total wide) {
	const terms = 40
	term := wide{1, 0}
	for n := range terms {
		if n >= first && (n-first)%step == 0 {
			total = total.plus(term)
			if step == 2 {
				term = term.negated()
			}
		}
		term = term.times(x).over(wide{float64(n + 1), 0})
	}
	return total
}

// IsFinite says whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
