package decimal

import (
	"math/big"

	"github.com/cockroachdb/apd/v3"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

const precision = 28

var context = apd.Context{
	Precision: precision, Rounding: apd.RoundHalfEven,
	MaxExponent: apd.MaxExponent, MinExponent: apd.MinExponent, Traps: apd.DefaultTraps,
}

// check raises for the outcome of an operation, and says whether it was exact.
func check(condition apd.Condition, err error) (exact bool) {
	switch {
	case err == nil:
		return !condition.Inexact()
	case condition.DivisionByZero():
		panic(DivisionByZero.New("division by zero"))
	case condition.Overflow() || condition.SystemOverflow():
		panic(Overflow.New("the exponent would be over %d", apd.MaxExponent))
	}
	panic(InvalidOperation.New("%v", err))
}

func (d *Decimal) apply(operation func(result, x *apd.Decimal) (apd.Condition, error)) *Decimal {
	result := new(Decimal)
	check(operation(&result.number, &d.number))
	return result
}

func (d *Decimal) combine(operation func(result, x, y *apd.Decimal) (apd.Condition, error), other *Decimal) *Decimal {
	result := new(Decimal)
	check(operation(&result.number, &d.number, &other.number))
	return result
}

// trimmed drops the zeros that apd pads an exact result with, up to the
// exponent that the decimal standard calls ideal.
func (d *Decimal) trimmed(ideal int32) *Decimal {
	if !d.IsFinite() {
		return d
	}
	var shortest apd.Decimal
	if shortest.Reduce(&d.number); !d.number.IsZero() {
		ideal = max(min(ideal, shortest.Exponent), shortest.Exponent+int32(shortest.NumDigits())-precision)
	}
	return d.rescaled(int(ideal), apd.RoundHalfEven)
}

func (d *Decimal) divide(other *Decimal) *Decimal {
	quotient := new(Decimal)
	if check(context.Quo(&quotient.number, &d.number, &other.number)) && other.IsFinite() {
		return quotient.trimmed(d.number.Exponent - other.number.Exponent)
	}
	return quotient
}

func (d *Decimal) power(exponent *Decimal) *Decimal {
	if !d.IsFinite() || !exponent.IsFinite() || !exponent.Ratio().IsInt() {
		return d.combine(context.Pow, exponent)
	}
	// Spare digits, so that the one rounding is the last.
	result := d.combine(context.WithPrecision(3*precision).Pow, exponent)
	if exponent.number.Negative {
		result = result.trimmed(int32(float64(d.number.Exponent) * exponent.Float()))
	}
	return result.apply(context.Round)
}

// Sqrt is the square root.
func (d *Decimal) Sqrt() *Decimal {
	root := d.apply(context.Sqrt)
	if root.IsFinite() && root.combine(apd.BaseContext.Mul, root).Equal(d, 0) {
		return root.trimmed(d.number.Exponent >> 1)
	}
	return root
}

// rescaled rounds a finite d to an exponent, with as many digits as that takes.
func (d *Decimal) rescaled(exponent int, rounding apd.Rounder) *Decimal {
	if exponent < apd.MinExponent || exponent > apd.MaxExponent {
		panic(InvalidOperation.New("an exponent must be within ±%d", apd.MaxExponent))
	}
	dropped := exponent - int(d.number.Exponent)
	scale := new(apd.BigInt).SetMathBigInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(dropped, -dropped))), nil))
	result := &Decimal{apd.Decimal{Negative: d.number.Negative, Exponent: int32(exponent)}}
	digits := &result.number.Coeff
	if dropped <= 0 {
		digits.Mul(&d.number.Coeff, scale)
		return result
	}
	// Not apd's Quantize, which ignores the rounding when it drops every digit.
	_, rest := digits.QuoRem(&d.number.Coeff, scale, new(apd.BigInt))
	if rest.Sign() != 0 && rounding.ShouldAddOne(digits, d.number.Negative, rest.Lsh(rest, 1).Cmp(scale)) {
		digits.Add(digits, apd.NewBigInt(1))
	}
	return result
}

func (d *Decimal) quantize(exponent int, rounding apd.Rounder) *Decimal {
	if d.isNaN() {
		return d
	} else if !d.IsFinite() {
		panic(InvalidOperation.New("an infinity cannot be rounded"))
	}
	result := d.rescaled(exponent, rounding)
	if result.number.NumDigits() > precision {
		panic(InvalidOperation.New("the result would have more than %d digits", precision))
	}
	return result
}

// Unary implements value.UnaryOperand.
func (d *Decimal) Unary(op syntax.UnaryOp) (any, bool) {
	switch {
	case op == syntax.Invert:
		return nil, false
	case op == syntax.Abs || d.number.IsZero():
		return d.apply(context.Abs), true
	case op == syntax.Neg:
		return d.apply(context.Neg), true
	}
	return d.apply(context.Round), true
}

// Binary implements value.Operand. As in Python it declines floats, which would spoil its exactness.
func (d *Decimal) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	that, ok := exactly(other)
	if !ok {
		return nil, false
	}
	if reflected {
		d, that = that, d
	}
	switch op {
	case syntax.Add:
		return d.combine(context.Add, that), true
	case syntax.Sub:
		return d.combine(context.Sub, that), true
	case syntax.Mul:
		return d.combine(context.Mul, that), true
	case syntax.Div:
		return d.divide(that), true
	case syntax.FloorDiv:
		return d.combine(context.QuoInteger, that), true
	case syntax.Mod:
		return d.combine(context.Rem, that), true
	case syntax.Pow:
		return d.power(that), true
	default:
		return nil, false
	}
}

func toDecimal(v any) *Decimal {
	d, ok := exactly(v)
	if !ok {
		panic(value.TypeError.New("conversion from %s to Decimal is not supported", value.TypeName(v)))
	}
	return d
}
