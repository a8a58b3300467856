package decimal

import (
	"math/big"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (d *Decimal) add(other *Decimal) *Decimal {
	switch {
	case d.IsFinite() && !other.IsFinite():
		return other
	case !other.IsFinite() && d.negative != other.negative:
		panic(errUndefined("the difference of two infinities"))
	case !d.IsFinite():
		return d
	}
	x, y, exponent := aligned(d, other)
	if d.negative == other.negative {
		return finite(d.negative, new(big.Int).Add(x, y), exponent).rounded()
	}
	difference := new(big.Int).Sub(x, y)
	negative := difference.Sign()*d.direction() < 0
	return finite(negative, difference.Abs(difference), exponent).rounded()
}

// aligned gives the digits of two finite numbers at one exponent.
func aligned(a, b *Decimal) (x, y *big.Int, exponent int) {
	exponent = min(a.exponent, b.exponent)
	return a.digitsAt(exponent), b.digitsAt(exponent), exponent
}

func (d *Decimal) multiply(other *Decimal) *Decimal {
	negative := d.negative != other.negative
	switch {
	case d.IsFinite() && other.IsFinite():
		return finite(negative, new(big.Int).Mul(d.digits, other.digits), d.exponent+other.exponent).rounded()
	case !d.Truth() || !other.Truth():
		panic(errUndefined("zero times infinity"))
	}
	return special(infinite, negative)
}

func checkDivision(d, divisor *Decimal) {
	switch {
	case !d.IsFinite() && !divisor.IsFinite(), !d.Truth() && !divisor.Truth():
		panic(errUndefined(d.Str() + " / " + divisor.Str()))
	case d.IsFinite() && !divisor.Truth():
		panic(DivisionByZero.New("division by zero"))
	}
}

func (d *Decimal) divide(divisor *Decimal) *Decimal {
	checkDivision(d, divisor)
	negative := d.negative != divisor.negative
	switch {
	case !d.IsFinite():
		return special(infinite, negative)
	case !divisor.IsFinite():
		return finite(negative, new(big.Int), -maxExponent)
	}
	spare := max(precision+1+divisor.length()-d.length(), 0)
	digits, rest := new(big.Int).QuoRem(d.digitsAt(d.exponent-spare), divisor.digits, new(big.Int))
	ideal := d.exponent - divisor.exponent
	return finite(negative, digits, ideal-spare).settled(rest.Sign() == 0, ideal)
}

// divideWhole cuts the quotient off towards zero.
func (d *Decimal) divideWhole(divisor *Decimal) (quotient, remainder *Decimal) {
	checkDivision(d, divisor)
	negative := d.negative != divisor.negative
	switch {
	case !d.IsFinite():
		return special(infinite, negative), nil
	case !divisor.IsFinite():
		return whole(0).signed(negative), d
	}
	x, y, exponent := aligned(d, divisor)
	digits, rest := new(big.Int).QuoRem(x, y, new(big.Int))
	quotient = finite(negative, digits, 0)
	if quotient.length() > precision {
		panic(InvalidOperation.New("the quotient would have more than %d digits", precision))
	}
	return quotient, finite(d.negative, rest, exponent)
}

func (d *Decimal) quotient(divisor *Decimal) *Decimal {
	quotient, _ := d.divideWhole(divisor)
	return quotient
}

func (d *Decimal) remainder(divisor *Decimal) *Decimal {
	if !d.IsFinite() || !divisor.Truth() {
		panic(errUndefined(d.Str() + " % " + divisor.Str()))
	}
	_, remainder := d.divideWhole(divisor)
	return remainder.rounded()
}

func (d *Decimal) subtract(other *Decimal) *Decimal { return d.add(other.signed(!other.negative)) }

// operations take any operands but NaNs.
var operations = [...]func(x, y *Decimal) *Decimal{
	syntax.Add: (*Decimal).add, syntax.Sub: (*Decimal).subtract, syntax.Mul: (*Decimal).multiply,
	syntax.Div:      (*Decimal).divide,
	syntax.FloorDiv: (*Decimal).quotient, syntax.Mod: (*Decimal).remainder, syntax.Pow: (*Decimal).power,
}

// Unary implements value.UnaryOperand.
func (d *Decimal) Unary(op syntax.UnaryOp) (any, bool) {
	switch {
	case op == syntax.Invert:
		return nil, false
	case op == syntax.Abs || !d.Truth():
		d = d.signed(false)
	case op == syntax.Neg && !d.isNaN():
		d = d.signed(!d.negative)
	}
	return d.rounded(), true
}

// Binary implements value.Operand. As in Python it declines floats, which would spoil its exactness.
func (d *Decimal) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	that, ok := exactly(other)
	if !ok || int(op) >= len(operations) {
		return nil, false
	}
	if reflected {
		d, that = that, d
	}
	switch {
	case d.isNaN():
		return d, true
	case that.isNaN():
		return that, true
	}
	return operations[op](d, that), true
}

func toDecimal(v any) *Decimal {
	d, ok := exactly(v)
	if !ok {
		panic(value.TypeError.New("conversion from %s to Decimal is not supported", value.TypeName(v)))
	}
	return d
}
