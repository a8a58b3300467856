package decimal

import (
	"math"
	"math/big"

	"marceau/internal/value"
)

// Sqrt is the square root.
func (d *Decimal) Sqrt() *Decimal {
	switch {
	case d.isNaN() || d.form == infinite && !d.negative:
		return d
	case d.sign() < 0:
		panic(errUndefined("the square root of a negative number"))
	}
	ideal := d.exponent >> 1
	exponent := ideal - precision - 1
	square := d.digitsAt(2 * exponent)
	root := new(big.Int).Sqrt(square)
	return finite(d.negative, root, exponent).settled(new(big.Int).Mul(root, root).Cmp(square) == 0, ideal)
}

func (d *Decimal) exp() *Decimal {
	switch {
	case d.form == infinite && d.negative:
		return whole(0)
	case !d.IsFinite():
		return d
	case !d.Truth():
		return whole(1)
	}
	return nearest(exponential(wide().SetRat(d.Ratio())))
}

func (d *Decimal) ln() *Decimal {
	switch {
	case d.isNaN() || d.form == infinite && !d.negative:
		return d
	case d.sign() < 0:
		panic(errUndefined("the logarithm of a negative number"))
	case !d.Truth():
		return special(infinite, true)
	case d.compare(whole(1)) == 0:
		return whole(0)
	}
	return nearest(logarithm(d.Ratio()))
}

func (d *Decimal) power(y *Decimal) *Decimal {
	isWhole := y.IsFinite() && y.Ratio().IsInt()
	switch {
	case !d.Truth() && !y.Truth():
		panic(errUndefined("0 ** 0"))
	case !y.Truth():
		return whole(1)
	case d.sign() < 0 && !isWhole:
		panic(errUndefined("a fractional power of a negative number"))
	}
	negative := d.negative && isWhole && y.Ratio().Num().Bit(0) == 1
	return d.signed(false).positivePower(y, isWhole).signed(negative)
}

func (d *Decimal) positivePower(y *Decimal, isWhole bool) *Decimal {
	const mostExactDigits = 10_000
	order := d.compare(whole(1))
	switch {
	case order == 0 && !y.IsFinite():
		return d.withDigits(precision)
	case !d.IsFinite() || !d.Truth() || !y.IsFinite():
		if (order > 0) == y.negative {
			return whole(0)
		}
		return special(infinite, false)
	case isWhole && math.Abs(y.Float())*float64(d.length()) <= mostExactDigits:
		n := int(math.Abs(y.Float()))
		exact := finite(false, new(big.Int).Exp(d.digits, big.NewInt(int64(n)), nil), d.exponent*n)
		if y.negative {
			return whole(1).divide(exact)
		}
		return exact.rounded()
	case isWhole && order == 0 && (y.negative || d.exponent == 0):
		return whole(1)
	}
	product := logarithm(d.Ratio())
	return nearest(exponential(product.Mul(product, wide().SetRat(y.Ratio()))))
}

// wideBits is so much more than the precision that only the last rounding shows.
const wideBits = 320

func wide() *big.Float { return new(big.Float).SetPrec(wideBits) }

func nearest(x *big.Float) *Decimal {
	d, _ := parse(x.Text('e', 2*precision))
	return d.rounded()
}

// negligible says whether a series may end before a term.
func negligible(term, sum *big.Float) bool {
	return term.Sign() == 0 || term.MantExp(nil) < sum.MantExp(nil)-wideBits
}

// exponential sums the series for a small part of x, and squares its way back.
func exponential(x *big.Float) *big.Float {
	if size, _ := x.Float64(); math.Abs(size) > (maxExponent+1)*math.Ln10 {
		panic(errOutOfRange(size > 0))
	}
	halvings := max(x.MantExp(nil)+8, 0)
	small := wide().SetMantExp(x, -halvings)
	sum, term := wide().SetInt64(1), wide().Set(small)
	for n := 2.0; !negligible(term, sum); n++ {
		sum.Add(sum, term)
		term.Quo(term.Mul(term, small), big.NewFloat(n))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

func logarithm(x *big.Rat) *big.Float {
	mantissa := wide()
	doublings := wide().SetRat(x).MantExp(mantissa)
	if doublings == 0 || doublings == 1 {
		return logarithmNearOne(x)
	}
	rest, _ := mantissa.Rat(nil)
	sum := logarithmNearOne(big.NewRat(2, 1))
	sum.Mul(sum, big.NewFloat(float64(doublings)))
	return sum.Add(sum, logarithmNearOne(rest))
}

// logarithmNearOne sums the series for 2 atanh((x-1) / (x+1)).
func logarithmNearOne(x *big.Rat) *big.Float {
	power := wide().SetInt(new(big.Int).Sub(x.Num(), x.Denom()))
	power.Quo(power, wide().SetInt(new(big.Int).Add(x.Num(), x.Denom())))
	square, sum := wide().Mul(power, power), wide().Set(power)
	for n := 3.0; !negligible(power, sum); n += 2 {
		sum.Add(sum, wide().Quo(power.Mul(power, square), big.NewFloat(n)))
	}
	return sum.Add(sum, sum)
}

func errUndefined(what string) *value.Exception { return InvalidOperation.New("%s is undefined", what) }
