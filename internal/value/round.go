package value

import (
	"math"
	"math/big"
	"strconv"
)

// Roundable is a number that round() accepts.
type Roundable interface {
	// Round gives an integer if places is None, and otherwise its own kind.
	Round(places any) any
}

// Round is round(v, places).
func Round(v, places any) any {
	switch number := v.(type) {
	case float64:
		if places == nil {
			return Truncate(math.RoundToEven(number))
		}
		return RoundFloat(number, decimalPlaces(places))
	case int, bool, *big.Int:
		if places == nil || decimalPlaces(places) >= 0 {
			return Int(v)
		}
		return FromBig(roundToTens(new(big.Rat).SetInt(ToBig(v)), -decimalPlaces(places)))
	case Roundable:
		return number.Round(places)
	}
	panic(TypeError.New("type %s doesn't define __round__ method", TypeName(v)))
}

func decimalPlaces(places any) int {
	if !TypeOf(places).Is(IntType) {
		panic(errNotInteger(places))
	}
	return max(SliceBound(places), -math.MaxInt)
}

// roundToTens rounds to a multiple of 10**zeros, and a half to the even one.
func roundToTens(x *big.Rat, zeros int) *big.Int {
	if zeros > x.Num().BitLen() {
		return new(big.Int)
	}
	unit := ToBig(bigPow(big.NewInt(10), big.NewInt(int64(zeros))))
	divisor := new(big.Int).Mul(unit, x.Denom())
	units, remainder := bigDivMod(x.Num(), divisor)
	if order := remainder.Lsh(remainder, 1).Cmp(divisor); order > 0 || order == 0 && units.Bit(0) == 1 {
		units.Add(units, big.NewInt(1))
	}
	return units.Mul(units, unit)
}

// RoundFloat is round(x, places): the float nearest to the exact value, rounded in decimal.
func RoundFloat(x float64, places int) float64 {
	const exactPowers, preciseHalves, margin = 22, 1 << 40, 0.499
	if 0 <= places && places <= exactPowers {
		// Away from a half, the error of scaling cannot change which integer is nearest.
		scale := math.Pow10(places)
		scaled := float64(x * scale)
		if whole := math.RoundToEven(scaled); math.Abs(scaled) < preciseHalves && math.Abs(scaled-whole) < margin {
			return whole / scale
		}
	}
	if math.IsInf(x, 0) || math.IsNaN(x) || places > exactPlaces {
		return x
	}
	if places >= 0 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', places, 64), 64)
		return rounded
	}
	rounded, _ := roundToTens(new(big.Rat).SetFloat64(x), -places).Float64()
	if math.IsInf(rounded, 0) {
		panic(OverflowError.New("rounded value too large to represent"))
	}
	return math.Copysign(rounded, x)
}
