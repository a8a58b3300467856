// Package decimal holds Python's decimal.Decimal as a shell value, on apd. The
// context is always Python's default one: 28 digits, and halves to even.
package decimal

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// The types of the decimal module.
var (
	Type             = value.NewType("decimal.Decimal", nil)
	Exception        = value.NewType("decimal.DecimalException", value.ArithmeticError)
	InvalidOperation = value.NewType("decimal.InvalidOperation", Exception)
	Overflow         = value.NewType("decimal.Overflow", Exception)
	DivisionByZero   = value.NewType("decimal.DivisionByZero", value.ZeroDivisionError)
)

// Decimal is a decimal number, which remembers its places. It never changes.
type Decimal struct{ number apd.Decimal }

// Parse reads a decimal exactly. It is the inverse of Str.
func Parse(text string) (*Decimal, bool) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	// apd would take a second sign, after the point.
	if strings.Contains(text, ".-") || strings.Contains(text, ".+") {
		return nil, false
	}
	d := new(Decimal)
	_, _, err := d.number.SetString(text)
	return d, err == nil
}

// exactly converts a Decimal or an integer.
func exactly(v any) (*Decimal, bool) {
	if d, ok := v.(*Decimal); ok {
		return d, true
	}
	n, ok := value.AsBig(v)
	if !ok {
		return nil, false
	}
	d := new(Decimal)
	d.number.Coeff.Abs(d.number.Coeff.SetMathBigInt(n))
	d.number.Negative = n.Sign() < 0
	return d, true
}

func fromFloat(f float64) *Decimal {
	const allPlaces = 1074
	text := strconv.FormatFloat(f, 'f', allPlaces, 64)
	d, _ := Parse(strings.TrimSuffix(strings.TrimRight(text, "0"), "."))
	return d
}

// FromRatio gives the nearest decimal.
func FromRatio(r *big.Rat) *Decimal {
	top, _ := exactly(r.Num())
	bottom, _ := exactly(r.Denom())
	return top.divide(bottom)
}

// IsFinite says whether d is neither a NaN nor an infinity.
func (d *Decimal) IsFinite() bool { return d.number.Form == apd.Finite }
func (d *Decimal) isNaN() bool    { return !d.IsFinite() && d.number.Form != apd.Infinite }

// adjusted is the exponent of the first digit.
func (d *Decimal) adjusted() int { return int(d.number.Exponent) + int(d.number.NumDigits()) - 1 }

// Type implements value.Object.
func (d *Decimal) Type() *value.Type { return Type }

// Str implements value.Printable.
func (d *Decimal) Str() string {
	if d.IsFinite() && d.needsExponent() {
		return d.number.Text('E')
	}
	return d.number.Text('f')
}

func (d *Decimal) needsExponent() bool { return d.number.Exponent > 0 || d.adjusted() < -6 }

// JSONNumber implements json.Numeric.
func (d *Decimal) JSONNumber() string {
	if d.isNaN() {
		return "NaN"
	}
	return d.Str()
}

// Repr implements value.Representable.
func (d *Decimal) Repr(p *value.Printer) { p.Text("Decimal('" + d.Str() + "')") }

// Truth implements value.Testable.
func (d *Decimal) Truth() bool { return !d.number.IsZero() }

// Float implements value.Real.
func (d *Decimal) Float() float64 {
	if d.isNaN() {
		return math.NaN()
	}
	f, _ := d.number.Float64() // Out of range is an infinity, as in Python.
	return f
}

// Ratio implements value.Rational.
func (d *Decimal) Ratio() *big.Rat {
	if !d.IsFinite() {
		value.AsRatio(d.Float()) // Raises as for a float.
	}
	r, _ := new(big.Rat).SetString(d.number.Text('e'))
	return r
}

// Truncate implements value.Truncatable.
func (d *Decimal) Truncate() any { return value.TruncateRatio(d.Ratio()) }

// Round implements value.Roundable.
func (d *Decimal) Round(places any) any {
	if places == nil {
		return value.FromBig(value.RoundRatio(d.Ratio()))
	}
	return d.quantize(-value.ToInt(places), apd.RoundHalfEven)
}

// Hash implements value.Hashable.
func (d *Decimal) Hash(value.Nesting) int {
	if !d.IsFinite() {
		return value.Hash(d.Float())
	}
	return value.HashRatio(d.Ratio())
}

// order compares d with any number, exactly.
func (d *Decimal) order(other any) (order int, hasNaN, ok bool) {
	that, ok := exactly(other)
	switch other := other.(type) {
	case *Decimal:
	case float64:
		that, ok = fromFloat(other), true
	case value.Rational:
		if !d.IsFinite() {
			return cmp.Compare(d.Float(), 0), d.isNaN(), true
		}
		return d.Ratio().Cmp(other.Ratio()), false, true
	}
	if !ok || d.isNaN() || that.isNaN() {
		return 0, ok, ok
	}
	return d.number.Cmp(&that.number), false, true
}

// Equal implements value.Comparable.
func (d *Decimal) Equal(other any, _ value.Nesting) bool {
	order, hasNaN, ok := d.order(other)
	return ok && !hasNaN && order == 0
}

// Compare implements value.Ordered.
func (d *Decimal) Compare(op syntax.CompareOp, other any, _ value.Nesting) (result, ok bool) {
	order, hasNaN, ok := d.order(other)
	if hasNaN {
		panic(InvalidOperation.New("a NaN has no order"))
	}
	return op.Holds(order), ok
}
