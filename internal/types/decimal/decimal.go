// Package decimal holds Python's decimal.Decimal as a shell value. The
// context is always Python's default one: 28 digits, and halves to even.
package decimal

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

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
type Decimal struct {
	// The size of an ordinary number is digits * 10**exponent. Others have zeros here.
	digits   *big.Int
	exponent int
	negative bool
	form     form
}

type form uint8

const (
	ordinary form = iota
	infinite
	notANumber
)

func finite(negative bool, digits *big.Int, exponent int) *Decimal {
	return &Decimal{digits, exponent, negative, ordinary}
}

func special(form form, negative bool) *Decimal { return &Decimal{new(big.Int), 0, negative, form} }

func whole(n int64) *Decimal { return finite(false, big.NewInt(n), 0) }

func (d *Decimal) signed(negative bool) *Decimal {
	return &Decimal{d.digits, d.exponent, negative, d.form}
}

// Digits gives the size of a finite number, as digits times ten to the exponent. The digits must not be changed.
func (d *Decimal) Digits() (digits *big.Int, exponent int) { return d.digits, d.exponent }

// Parse reads a decimal exactly. It is the inverse of Str.
func Parse(text string) (*Decimal, bool) {
	d, ok := parse(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "_", "")))
	return d, ok && d.inRange()
}

func parse(text string) (*Decimal, bool) {
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	switch text {
	case "inf", "infinity":
		return special(infinite, negative), true
	case "nan":
		return special(notANumber, negative), true
	}
	mantissa, power, scaled := strings.Cut(text, "e")
	if !scaled {
		power = "0"
	}
	exponent, err := strconv.ParseInt(power, 10, 32)
	before, after, _ := strings.Cut(mantissa, ".")
	all := before + after
	if err != nil || all == "" || strings.Trim(all, "0123456789") != "" {
		return nil, false
	}
	digits, _ := new(big.Int).SetString(all, 10)
	return finite(negative, digits, int(exponent)-len(after)), true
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
	return finite(n.Sign() < 0, new(big.Int).Abs(n), 0), true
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
func (d *Decimal) IsFinite() bool { return d.form == ordinary }
func (d *Decimal) isNaN() bool    { return d.form == notANumber }

// adjusted is the exponent of the first digit.
func (d *Decimal) adjusted() int { return d.exponent + d.length() - 1 }

// Type implements value.Object.
func (d *Decimal) Type() *value.Type { return Type }

// Str implements value.Printable.
func (d *Decimal) Str() string {
	if d.IsFinite() && d.needsExponent() {
		return d.text('E')
	}
	return d.text('f')
}

func (d *Decimal) needsExponent() bool { return d.exponent > 0 || d.adjusted() < -6 }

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
func (d *Decimal) Truth() bool { return !d.IsFinite() || d.digits.Sign() != 0 }

// Float implements value.Real.
func (d *Decimal) Float() float64 {
	if d.isNaN() {
		return math.NaN()
	}
	f, _ := strconv.ParseFloat(d.text('e'), 64) // Out of range is an infinity, as in Python.
	return f
}

// Ratio implements value.Rational.
func (d *Decimal) Ratio() *big.Rat {
	if !d.IsFinite() {
		value.AsRatio(d.Float()) // Raises as for a float.
	}
	exponent := min(d.exponent, 0)
	r := new(big.Rat).SetFrac(d.digitsAt(exponent), tenTo(-exponent))
	if d.negative {
		r.Neg(r)
	}
	return r
}

// Truncate implements value.Truncatable.
func (d *Decimal) Truncate() any { return value.TruncateRatio(d.Ratio()) }

// Round implements value.Roundable.
func (d *Decimal) Round(places any) any {
	if places == nil {
		return value.FromBig(value.RoundRatio(d.Ratio()))
	}
	return d.quantize(-value.ToInt(places), halfEven)
}

// Hash implements value.Hashable.
func (d *Decimal) Hash(value.Nesting) int {
	if !d.IsFinite() {
		return value.Hash(d.Float())
	}
	return value.HashRatio(d.Ratio())
}

// direction is -1 with a minus sign, and otherwise 1.
func (d *Decimal) direction() int { return 1 - 2*value.BoolToInt(d.negative) }

func (d *Decimal) sign() int { return d.direction() * value.BoolToInt(d.Truth()) }

// compare orders two decimals that are not NaNs.
func (d *Decimal) compare(other *Decimal) int {
	switch {
	case d.sign() != other.sign():
		return cmp.Compare(d.sign(), other.sign())
	case !d.IsFinite() || !other.IsFinite():
		return d.sign() * cmp.Compare(d.form, other.form)
	}
	x, y, _ := aligned(d, other)
	return d.sign() * x.Cmp(y)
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
	return d.compare(that), false, true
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
