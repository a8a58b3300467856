package decimal

import (
	"math"
	"math/big"
	"sync"

	"marceau/internal/value"
)

const (
	precision   = 28
	maxExponent = 100_000
)

// rounding is a way to round, and a position in Roundings.
type rounding int

const (
	up rounding = iota
	down
	ceiling
	floor
	halfUp
	halfDown
	halfEven
	up05
)

// Roundings are Python's names for the ways to round.
var Roundings = []string{
	up: "ROUND_UP", down: "ROUND_DOWN", ceiling: "ROUND_CEILING", floor: "ROUND_FLOOR",
	halfUp: "ROUND_HALF_UP", halfDown: "ROUND_HALF_DOWN", halfEven: "ROUND_HALF_EVEN", up05: "ROUND_05UP",
}

// growsAway says whether the digits that are kept go up by one. Half is how
// those that were dropped, not all zeros, compare with a half.
func (r rounding) growsAway(kept *Decimal, half int) bool {
	switch r {
	case up, down:
		return r == up
	case ceiling, floor:
		return kept.negative == (r == floor)
	case up05:
		return new(big.Int).Rem(kept.digits, big.NewInt(5)).Sign() == 0
	default:
		return half > 0 || half == 0 && (r == halfUp || r == halfEven && kept.digits.Bit(0) == 1)
	}
}

var smallPowers = sync.OnceValue(func() []*big.Int {
	powers := []*big.Int{big.NewInt(1)}
	for i := range 3 * precision {
		powers = append(powers, new(big.Int).Mul(powers[i], big.NewInt(10)))
	}
	return powers
})

// tenTo gives a power of ten, which must not be changed.
func tenTo(n int) *big.Int {
	if powers := smallPowers(); n < len(powers) {
		return powers[n]
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// length counts the digits.
func (d *Decimal) length() int {
	count := max(int(float64(d.digits.BitLen())*(math.Ln2/math.Ln10)), 1)
	if d.digits.Cmp(tenTo(count)) >= 0 {
		count++
	}
	return count
}

// digitsAt gives the digits for an exponent that is no greater than d's own.
func (d *Decimal) digitsAt(exponent int) *big.Int {
	if exponent == d.exponent {
		return d.digits
	}
	return new(big.Int).Mul(d.digits, tenTo(d.exponent-exponent))
}

// rescaled rounds a finite d to an exponent, with as many digits as that takes.
func (d *Decimal) rescaled(exponent int, how rounding) *Decimal {
	if exponent <= d.exponent {
		return finite(d.negative, d.digitsAt(exponent), exponent)
	}
	scale := tenTo(exponent - d.exponent)
	digits, rest := new(big.Int).QuoRem(d.digits, scale, new(big.Int))
	result := finite(d.negative, digits, exponent)
	if rest.Sign() != 0 && how.growsAway(result, rest.Lsh(rest, 1).Cmp(scale)) {
		digits.Add(digits, tenTo(0))
	}
	return result
}

func (d *Decimal) withDigits(count int) *Decimal {
	rounded := d.rescaled(d.adjusted()-count+1, halfEven)
	// Rounding 9.99 up gains a digit.
	return rounded.rescaled(rounded.adjusted()-count+1, halfEven)
}

// rounded fits a result to the context.
func (d *Decimal) rounded() *Decimal {
	if d.length() > precision {
		d = d.withDigits(precision)
	}
	if !d.inRange() {
		panic(errOutOfRange(d.exponent >= 0))
	}
	return d
}

func (d *Decimal) inRange() bool { return -maxExponent <= d.exponent && d.adjusted() <= maxExponent }

func errOutOfRange(tooLarge bool) *value.Exception {
	if tooLarge {
		return Overflow.New("the exponent would be over %d", maxExponent)
	}
	return InvalidOperation.New("the exponent would be under %d", -maxExponent)
}

// checkedExponent raises unless a user's exponent is in range.
func checkedExponent(exponent int) int {
	if exponent < -maxExponent || exponent > maxExponent {
		panic(InvalidOperation.New("an exponent must be within ±%d", maxExponent))
	}
	return exponent
}

// trimmed drops trailing zeros, up to the exponent that the decimal standard calls ideal.
func (d *Decimal) trimmed(ideal int) *Decimal {
	if !d.Truth() {
		return finite(d.negative, d.digits, ideal)
	}
	for d.exponent < ideal {
		shorter, last := new(big.Int).QuoRem(d.digits, tenTo(1), new(big.Int))
		if last.Sign() != 0 {
			break
		}
		d = finite(d.negative, shorter, d.exponent+1)
	}
	return d
}

// settled rounds a result that was cut off at more digits than the precision.
func (d *Decimal) settled(exact bool, ideal int) *Decimal {
	if exact {
		return d.trimmed(ideal).rounded()
	}
	// One more digit tells a half from a little over a half.
	digits := d.digitsAt(d.exponent - 1)
	return finite(d.negative, digits.Add(digits, tenTo(0)), d.exponent-1).rounded()
}

func (d *Decimal) quantize(exponent int, how rounding) *Decimal {
	if d.isNaN() {
		return d
	} else if !d.IsFinite() {
		panic(InvalidOperation.New("an infinity cannot be rounded"))
	}
	result := d.rescaled(checkedExponent(exponent), how)
	if result.length() > precision {
		panic(InvalidOperation.New("the result would have more than %d digits", precision))
	}
	return result
}
