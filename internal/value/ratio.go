package value

import (
	"math"
	"math/big"
)

// Rational is a number besides int and float that has an exact ratio, such as a
// Decimal. Ratio raises if the number is not finite. Its result must not be changed.
type Rational interface{ Ratio() *big.Rat }

// AsRatio gives a number exactly. It raises for a NaN or an infinity.
func AsRatio(v any) (*big.Rat, bool) {
	switch v := v.(type) {
	case float64:
		if math.IsNaN(v) {
			panic(ValueError.New("cannot convert NaN to integer ratio"))
		} else if math.IsInf(v, 0) {
			panic(OverflowError.New("cannot convert Infinity to integer ratio"))
		}
		return new(big.Rat).SetFloat64(v), true
	case Rational:
		return v.Ratio(), true
	}
	if n, ok := AsBig(v); ok {
		return new(big.Rat).SetInt(n), true
	}
	return nil, false
}

// RoundRatio gives the nearest integer, and the even one of two.
func RoundRatio(r *big.Rat) *big.Int {
	quotient, remainder := new(big.Int).DivMod(r.Num(), r.Denom(), new(big.Int))
	if order := remainder.Lsh(remainder, 1).Cmp(r.Denom()); order > 0 || order == 0 && quotient.Bit(0) == 1 {
		quotient.Add(quotient, big.NewInt(1))
	}
	return quotient
}

// TruncateRatio is int(r).
func TruncateRatio(r *big.Rat) any { return FromBig(new(big.Int).Quo(r.Num(), r.Denom())) }

// HashRatio is the hash of every number that equals r.
func HashRatio(r *big.Rat) int {
	inverse := new(big.Int).ModInverse(r.Denom(), big.NewInt(HashModulus))
	if inverse == nil {
		return hashFloat(math.Inf(r.Sign()))
	}
	return Hash(inverse.Mul(inverse, r.Num()))
}
