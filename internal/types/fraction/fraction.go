// Package fraction holds Python's fractions.Fraction as a shell value.
package fraction

import (
	"math"
	"math/big"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Type is fractions.Fraction.
var Type = value.NewType("fractions.Fraction", nil)

// Fraction is a ratio of integers. It never changes.
type Fraction struct{ ratio *big.Rat }

// New makes a fraction, which keeps the ratio.
func New(ratio *big.Rat) *Fraction {
	value.CheckIntBits(float64(ratio.Num().BitLen() + ratio.Denom().BitLen()))
	return &Fraction{ratio}
}

func (f *Fraction) parts() value.Tuple {
	return value.Tuple{value.FromBig(f.ratio.Num()), value.FromBig(f.ratio.Denom())}
}

// Ratio implements value.Rational.
func (f *Fraction) Ratio() *big.Rat { return f.ratio }

// Type implements value.Object.
func (f *Fraction) Type() *value.Type { return Type }

// Str implements value.Printable.
func (f *Fraction) Str() string { return f.ratio.RatString() }

// Repr implements value.Representable.
func (f *Fraction) Repr(p *value.Printer) { p.Items("Fraction(", f.parts(), ")") }

// Truth implements value.Testable.
func (f *Fraction) Truth() bool { return f.ratio.Sign() != 0 }

// Float implements value.Real.
func (f *Fraction) Float() float64 {
	return value.ToFloat(value.Binary(syntax.Div, f.ratio.Num(), f.ratio.Denom()))
}

// Truncate implements value.Truncatable.
func (f *Fraction) Truncate() any { return value.TruncateRatio(f.ratio) }

// Round implements value.Roundable.
func (f *Fraction) Round(places any) any {
	if places == nil {
		return value.FromBig(value.RoundRatio(f.ratio))
	}
	scale := power(big.NewRat(10, 1), value.ToBig(places))
	rounded := new(big.Rat).SetInt(value.RoundRatio(new(big.Rat).Mul(f.ratio, scale)))
	return New(rounded.Quo(rounded, scale))
}

// Hash implements value.Hashable.
func (f *Fraction) Hash(value.Nesting) int { return value.HashRatio(f.ratio) }

// Equal implements value.Comparable.
func (f *Fraction) Equal(other any, depth value.Nesting) bool {
	result, ok := f.Compare(syntax.Equal, other, depth)
	return ok && result
}

// Compare implements value.Ordered.
func (f *Fraction) Compare(op syntax.CompareOp, other any, depth value.Nesting) (result, ok bool) {
	switch that := other.(type) {
	case float64:
		if math.IsNaN(that) || math.IsInf(that, 0) {
			return depth.Order(op, 0, that), true
		}
	case *Fraction:
	case value.Rational: // A Decimal, which alone knows whether it is finite.
		if op == syntax.Equal {
			return depth.Equal(that, f), true
		}
		return false, false
	}
	that, ok := value.AsRatio(other)
	return ok && op.Holds(f.ratio.Cmp(that)), ok
}

// Unary implements value.UnaryOperand.
func (f *Fraction) Unary(op syntax.UnaryOp) (any, bool) {
	if op == syntax.Neg || op == syntax.Abs && f.ratio.Sign() < 0 {
		return New(new(big.Rat).Neg(f.ratio)), true
	}
	return f, op != syntax.Invert
}

// Binary implements value.Operand.
func (f *Fraction) Binary(op syntax.BinaryOp, other any, reflected bool) (any, bool) {
	if op > syntax.Pow {
		return nil, false
	}
	var x, y any = f, other
	if reflected {
		x, y = y, x
	}
	switch other.(type) {
	case int, bool, *big.Int, *Fraction:
		a, _ := value.AsRatio(x)
		b, _ := value.AsRatio(y)
		if op == syntax.Pow && b.IsInt() && b.Sign() >= 0 && value.TypeOf(x) != Type {
			return value.Binary(op, x, value.FromBig(b.Num())), true
		} else if op != syntax.Pow || b.IsInt() {
			return exactBinary(op, a, b), true
		}
	case float64:
	default:
		return nil, false
	}
	return value.Binary(op, value.ToFloat(x), value.ToFloat(y)), true
}

func exactBinary(op syntax.BinaryOp, a, b *big.Rat) any {
	result := new(big.Rat)
	switch op {
	case syntax.Add:
		return New(result.Add(a, b))
	case syntax.Sub:
		return New(result.Sub(a, b))
	case syntax.Mul:
		return New(result.Mul(a, b))
	case syntax.Pow:
		return New(power(a, b.Num()))
	case syntax.Div:
		return New(divide(a, b))
	default:
	}
	quotient := divide(a, b)
	floor := new(big.Int).Div(quotient.Num(), quotient.Denom())
	if op == syntax.FloorDiv {
		return value.FromBig(floor)
	}
	return New(result.Sub(a, result.Mul(result.SetInt(floor), b)))
}

func divide(a, b *big.Rat) *big.Rat {
	if b.Sign() == 0 {
		panic(value.ZeroDivisionError.New("Fraction(%s, 0)", a.Num()))
	}
	return new(big.Rat).Quo(a, b)
}

func power(base *big.Rat, exponent *big.Int) *big.Rat {
	if exponent.Sign() < 0 {
		base = divide(big.NewRat(1, 1), base)
	}
	raise := func(n *big.Int) *big.Int {
		return value.ToBig(value.Binary(syntax.Pow, n, new(big.Int).Abs(exponent)))
	}
	return new(big.Rat).SetFrac(raise(base.Num()), raise(base.Denom()))
}
