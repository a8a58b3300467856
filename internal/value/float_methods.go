package value

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Float is float(v).
func Float(v any) float64 {
	if text, ok := numberText(v); ok {
		f, ok := ParseFloat(text)
		if !ok {
			panic(ValueError.New("could not convert string to float: %s", quoteBriefly(v)))
		}
		return f
	}
	if f, ok := AsFloat(v); ok {
		return f
	}
	if number, ok := v.(Real); ok {
		return number.Float()
	}
	panic(TypeError.New("float() argument must be a string or a real number, not '%s'", TypeName(v)))
}

func init() { FloatType.Define(defineFloat) }

func defineFloat(m *Members) {
	m.Constructor(Pure("float(x=0, /)", "A floating-point number from a number or from text.",
		func(_ *Thread, args []any) any {
			return Float(args[0])
		}))
	m.Property("real", func(_ *Thread, self any) any { return self })
	m.Property("imag", func(*Thread, any) any { return 0.0 })
	m.Functions(Pure("fromhex(string, /)", "The number that hexadecimal text such as '0x1.8p1' stands for.",
		func(_ *Thread, args []any) any {
			return parseHexFloat(ToStr(args[0], "fromhex() argument"))
		}))
	m.Methods(
		Pure("conjugate(self, /)", "The number itself.", func(_ *Thread, args []any) any { return args[0] }),
		Pure("is_integer(self, /)", "Whether the number is whole.", func(_ *Thread, args []any) any {
			f := args[0].(float64)
			return f == math.Trunc(f) && !math.IsInf(f, 0)
		}),
		Pure("as_integer_ratio(self, /)", "The number as an exact fraction in lowest terms.",
			func(_ *Thread, args []any) any {
				return integerRatio(args[0].(float64))
			}),
		Pure("hex(self, /)", "The number, exactly, in hexadecimal.", func(_ *Thread, args []any) any {
			return hexFloat(args[0].(float64))
		}),
	)
}

func integerRatio(f float64) Tuple {
	switch {
	case math.IsNaN(f):
		panic(ValueError.New("cannot convert NaN to integer ratio"))
	case math.IsInf(f, 0):
		panic(OverflowError.New("cannot convert Infinity to integer ratio"))
	}
	ratio := new(big.Rat).SetFloat64(f)
	return Tuple{FromBig(ratio.Num()), FromBig(ratio.Denom())}
}

func hexFloat(f float64) string {
	const fractionBits, bias = 52, 1023
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return Repr(f)
	case math.Signbit(f):
		return "-" + hexFloat(-f)
	case f == 0:
		return "0x0.0p+0"
	}
	pattern := math.Float64bits(f)
	exponent := int(pattern >> fractionBits)
	return fmt.Sprintf("0x%d.%013xp%+d", min(exponent, 1), pattern&(1<<fractionBits-1), max(exponent, 1)-bias)
}

func parseHexFloat(original string) float64 {
	s, negative := cutSign(strings.Trim(original, byteSpaces))
	if !IsASCII(s) {
		s = ""
	}
	s = strings.ToLower(s)
	switch s {
	case "inf", "infinity":
		return withSign(math.Inf(1), negative)
	case "nan":
		return withSign(math.NaN(), negative)
	}
	if !strings.Contains(s, "p") {
		s += "p0"
	}
	f, err := strconv.ParseFloat("0x"+strings.TrimPrefix(s, "0x"), 64)
	switch {
	case math.IsInf(f, 0):
		panic(OverflowError.New("hexadecimal value too large to represent as a float"))
	case err != nil || strings.Contains(s, "_"):
		panic(ValueError.New("invalid hexadecimal floating-point string: %s", quoteBriefly(original)))
	}
	return withSign(f, negative)
}
