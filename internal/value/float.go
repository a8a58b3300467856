package value

import (
	"bytes"
	"math"
	"strconv"

	"marceau/internal/base/libm"
	"marceau/internal/syntax"
)

func floatBinary(op syntax.BinaryOp, a, b float64) (any, bool) {
	switch op {
	case syntax.Add:
		return a + b, true
	case syntax.Sub:
		return a - b, true
	case syntax.Mul:
		return a * b, true
	case syntax.Div:
		if b == 0 {
			panic(ZeroDivisionError.New("float division by zero"))
		}
		return a / b, true
	case syntax.FloorDiv:
		quotient, _ := DivModFloats(a, b)
		return quotient, true
	case syntax.Mod:
		_, remainder := DivModFloats(a, b)
		return remainder, true
	case syntax.Pow:
		return PowFloats(a, b), true
	default:
		return nil, false
	}
}

// DivModFloats is divmod(a, b).
func DivModFloats(a, b float64) (quotient, remainder float64) {
	if b == 0 {
		panic(ZeroDivisionError.New("float division or modulo by zero"))
	}
	remainder = truncatedRemainder(a, b)
	quotient = math.Round((a - remainder) / b)
	if remainder == 0 {
		remainder = math.Copysign(0, b)
	} else if (remainder < 0) != (b < 0) {
		remainder += b
		quotient--
	}
	if quotient == 0 {
		quotient = math.Copysign(0, a/b)
	}
	return quotient, remainder
}

// truncatedRemainder is math.Mod, which is slow, with a short cut: the fused
// multiply-add is exact whenever the rounded quotient was the true one.
func truncatedRemainder(a, b float64) float64 {
	if quotient := math.Trunc(a / b); a > 0 && b > 0 && quotient < ExactFloatLimit {
		if remainder := math.FMA(-quotient, b, a); remainder >= 0 && remainder < b {
			return remainder
		}
	}
	return math.Mod(a, b)
}

// PowFloats is a ** b.
func PowFloats(a, b float64) float64 {
	finite := !math.IsInf(a, 0) && !math.IsInf(b, 0)
	switch {
	case a == 0 && b < 0 && finite:
		panic(ZeroDivisionError.New("0.0 cannot be raised to a negative power"))
	case a < 0 && finite && b != math.Trunc(b) && !math.IsNaN(b):
		panic(ValueError.New(
			"a negative number to a fractional power is complex, and complex numbers are not supported"))
	}
	result := libm.Pow(a, b)
	if finite && math.IsInf(result, 0) {
		panic(OverflowError.New("the result of ** is too large for a float"))
	}
	return result
}

// AppendFloat appends repr(f).
func AppendFloat(text []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(text, "nan"...)
	case math.IsInf(f, 1):
		return append(text, "inf"...)
	case math.IsInf(f, -1):
		return append(text, "-inf"...)
	case size >= 1e16 || size < 1e-4 && size != 0:
		return strconv.AppendFloat(text, f, 'e', -1, 64)
	}
	start := len(text)
	text = strconv.AppendFloat(text, f, 'f', -1, 64)
	if bytes.IndexByte(text[start:], '.') < 0 {
		text = append(text, ".0"...)
	}
	return text
}
