// Package stats computes the statistics that the statistics module and the
// reducers share. Sums are exact and rounded once, as in Python, so a result
// does not depend on the order of the data.
package stats

import (
	"math"
	"math/big"

	"marceau/internal/syntax"
	"marceau/internal/types/decimal"
	"marceau/internal/types/fraction"
	"marceau/internal/value"
)

// Error is statistics.StatisticsError.
var Error = value.NewType("statistics.StatisticsError", value.ValueError)

// Moments gives the mean and the spread of numbers without keeping them. The
// zero Moments is empty; one that is in use must not be copied.
type Moments struct {
	// MeanOnly saves the work that only Variance and Stdev need.
	MeanOnly bool

	count        int
	sum, squares exactSum
	// notFinite is the sum of the infinities and NaNs, which outweighs the rest.
	notFinite float64
	// kind is the type of the results, or nil while there are only integers.
	kind *value.Type
}

// Count is how many numbers were added.
func (m *Moments) Count() int { return m.count }

// Add takes one more number. For anything else it raises, and changes nothing.
func (m *Moments) Add(v any) {
	switch x := v.(type) {
	case int:
		m.AddInt(x)
	case float64:
		m.AddFloat(x)
	default:
		m.addOther(v)
		m.count++
	}
}

// AddInt is Add for an int.
func (m *Moments) AddInt(n int) {
	m.addScaled(n, 0)
	m.count++
}

// AddFloat is Add for a float.
func (m *Moments) AddFloat(f float64) {
	if m.kind != value.FloatType {
		m.widen(value.FloatType)
	}
	switch {
	case isModerate(f):
		m.sum.addFloat(f)
		if !m.MeanOnly {
			m.squares.addSquare(f)
		}
	case math.IsInf(f, 0) || math.IsNaN(f):
		m.notFinite += f
	default:
		m.addScaled(splitFloat(f))
	}
	m.count++
}

// HasDecimals says whether a float would be refused.
func (m *Moments) HasDecimals() bool { return m.kind == decimal.Type }

func (m *Moments) addScaled(mantissa, exponent int) {
	m.sum.addProduct(mantissa, 1, exponent)
	if !m.MeanOnly {
		m.squares.addProduct(mantissa, mantissa, 2*exponent)
	}
}

func (m *Moments) addOther(v any) {
	ratio, ok := value.AsRatio(v)
	if !ok {
		panic(value.TypeError.New("a statistic needs numbers, not %s", value.TypeName(v)))
	}
	if kind := value.TypeOf(v); !kind.Is(value.IntType) {
		m.widen(kind)
	}
	m.sum.addRatio(ratio)
	if !m.MeanOnly {
		m.squares.addRatio(new(big.Rat).Mul(ratio, ratio))
	}
}

func (m *Moments) widen(kind *value.Type) {
	switch {
	case m.kind == nil || m.kind == kind:
		m.kind = kind
	case m.kind == decimal.Type || kind == decimal.Type:
		panic(value.TypeError.New("a statistic cannot mix %s and %s", m.kind.Name, kind.Name))
	default:
		m.kind = value.FloatType
	}
}

func (m *Moments) convert(r *big.Rat) any {
	switch {
	case m.notFinite != 0:
		return m.notFinite
	case m.kind == decimal.Type:
		return decimal.FromRatio(r)
	case m.kind == fraction.Type:
		return fraction.New(r)
	case m.kind == nil && r.IsInt():
		return value.FromBig(r.Num())
	}
	return value.Binary(syntax.Div, r.Num(), r.Denom())
}

// Sum is the total, rounded once.
func (m *Moments) Sum() any { return m.convert(m.sum.total()) }

// Mean is statistics.mean: an int if the numbers are and it is whole.
func (m *Moments) Mean() any {
	switch {
	case m.count == 0 || m.notFinite != 0 || m.sum.wide != nil:
	case m.kind == nil && m.sum.small%m.count == 0:
		return m.sum.small / m.count
	default:
		if mean, ok := m.sum.quotient(m.count); ok {
			return mean
		}
	}
	return m.convert(m.mean())
}

// InverseMean is 1 / Mean, rounded once. The mean must be positive.
func (m *Moments) InverseMean() any {
	mean := m.mean()
	if mean.Sign() <= 0 {
		panic(Error.New("the sum must be positive"))
	}
	return m.convert(mean.Inv(mean))
}

func (m *Moments) mean() *big.Rat {
	if m.count == 0 {
		panic(Error.New("mean requires at least one data point"))
	}
	total := m.sum.total()
	return total.Quo(total, ratioOf(m.count))
}

// Basis says what the numbers are, and so how many degrees of freedom are lost.
type Basis int

// The numbers are a whole Population, or a Sample of one.
const (
	Population Basis = iota
	Sample
)

// spread is the variance about a centre, or about the mean if that is nil.
func (m *Moments) spread(basis Basis, centre any) *big.Rat {
	if m.count <= int(basis) {
		panic(Error.New("a variance requires at least %s", [...]string{"one data point", "two data points"}[basis]))
	}
	sum, count := m.sum.total(), ratioOf(m.count)
	about := m.mean()
	if centre != nil {
		var given Moments
		given.Add(centre)
		m.notFinite += math.Abs(given.notFinite)
		about = given.sum.total()
		if given.kind != nil {
			m.widen(given.kind)
		}
	}
	// The sum of (x - c)**2 is that of x**2, plus c * (count * c - 2 * sum).
	r := new(big.Rat).Mul(count, about)
	r.Add(r.Mul(r.Sub(r.Sub(r, sum), sum), about), m.squares.total())
	return r.Quo(r, ratioOf(m.count-int(basis)))
}

// Variance is statistics.variance or pvariance. The centre may be nil.
func (m *Moments) Variance(basis Basis, centre any) any { return m.convert(m.spread(basis, centre)) }

// Stdev is statistics.stdev or pstdev. The centre may be nil.
func (m *Moments) Stdev(basis Basis, centre any) any {
	const ampleBits = 256
	variance := m.spread(basis, centre)
	if m.notFinite != 0 {
		return math.NaN()
	}
	root := new(big.Float).SetPrec(ampleBits).SetRat(variance)
	root.Sqrt(root)
	if m.kind == decimal.Type {
		ratio, _ := root.Rat(nil)
		if short := decimal.FromRatio(variance).Sqrt(); short.Ratio().Cmp(decimal.FromRatio(ratio).Ratio()) == 0 {
			return short
		}
		return decimal.FromRatio(ratio)
	}
	f, _ := root.Float64()
	return f
}
