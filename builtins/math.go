package builtins

import (
	"math"
	"math/big"

	"marceau/internal/base/libm"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() { register("math", newMath) }

func newMath() *value.Module {
	m := value.NewModule("math")
	for name, constant := range map[string]float64{"pi": math.Pi, "e": math.E, "tau": 2 * math.Pi, "inf": math.Inf(1),
		"nan": math.NaN()} {
		m.Set(name, constant)
	}
	addRealFunctions(m)
	addLogarithms(m)
	addFloatParts(m)
	addVectorFunctions(m)
	addIntegerFunctions(m)
	return m
}

func errDomain() *value.Exception { return value.ValueError.New("math domain error") }
func errRange() *value.Exception  { return value.OverflowError.New("math range error") }

// checked raises if a result is NaN or infinite although no operand was.
// Infinite says what an infinite result means: a pole or an overflow.
func checked(result, x, y float64, infinite func() *value.Exception) float64 {
	switch {
	case libm.IsFinite(result):
	case math.IsNaN(result) && !math.IsNaN(x) && !math.IsNaN(y):
		panic(errDomain())
	case libm.IsFinite(x) && libm.IsFinite(y):
		panic(infinite())
	}
	return result
}

func realFunction(name, help string, f func(float64) float64, infinite func() *value.Exception) *value.Builtin {
	return value.Pure(name+"(x, /)", help, func(_ *value.Thread, args []any) any {
		x := value.ToFloat(args[0])
		return checked(f(x), x, 0, infinite)
	}).With(primitive.RealForms(f))
}

func ofFloat[T any](name, help string, f func(float64) T) *value.Builtin {
	return value.Pure(name+"(x, /)", help, func(_ *value.Thread, args []any) any { return f(value.ToFloat(args[0])) })
}

func ofTwoFloats(header, help string, f func(x, y float64) float64) *value.Builtin {
	return value.Pure(header, help, func(_ *value.Thread, args []any) any {
		return f(value.ToFloat(args[0]), value.ToFloat(args[1]))
	}).With(primitive.Forms{primitive.Of2(func(_ *primitive.Machine, x, y float64) float64 { return f(x, y) })})
}

func addRealFunctions(m *value.Module) {
	m.Functions(
		realFunction("sqrt", "The square root.", math.Sqrt, errRange).With(primitive.SqrtForms()),
		realFunction("cbrt", "The cube root.", libm.Cbrt, errRange),
		realFunction("exp", "e to the power x.", libm.Exp, errRange),
		realFunction("exp2", "2 to the power x.", libm.Exp2, errRange),
		realFunction("expm1", "exp(x) - 1, accurate near 0.", math.Expm1, errRange),
		realFunction("sin", "The sine of x radians.", libm.Sin, errRange),
		realFunction("cos", "The cosine of x radians.", libm.Cos, errRange),
		realFunction("tan", "The tangent of x radians.", libm.Tan, errRange),
		realFunction("asin", "The arc sine, in radians.", libm.Asin, errRange),
		realFunction("acos", "The arc cosine, in radians.", libm.Acos, errRange),
		realFunction("atan", "The arc tangent, in radians.", libm.Atan, errRange),
		realFunction("sinh", "The hyperbolic sine.", libm.Sinh, errRange),
		realFunction("cosh", "The hyperbolic cosine.", libm.Cosh, errRange),
		realFunction("tanh", "The hyperbolic tangent.", libm.Tanh, errRange),
		realFunction("asinh", "The inverse hyperbolic sine.", libm.Asinh, errRange),
		realFunction("acosh", "The inverse hyperbolic cosine.", libm.Acosh, errRange),
		realFunction("atanh", "The inverse hyperbolic tangent.", math.Atanh, errDomain),
		realFunction("erf", "The error function.", math.Erf, errRange),
		realFunction("erfc", "1 - erf(x), accurate for a large x.", math.Erfc, errRange),
		realFunction("gamma", "The gamma function.", func(x float64) float64 {
			return math.Gamma(offPoles(x))
		}, errRange),
		realFunction("lgamma", "The logarithm of the size of gamma(x).", logGamma, errRange),
		ofFloat("degrees", "Radians as degrees.", func(x float64) float64 { return x * (180 / math.Pi) }),
		ofFloat("radians", "Degrees as radians.", func(x float64) float64 { return x * (math.Pi / 180) }),
		ofTwoFloats("atan2(y, x, /)", "The angle of the point (x, y), in radians.", libm.Atan2),
		ofTwoFloats("pow(x, y, /)", "x to the power y, as a float.", func(x, y float64) float64 {
			if x == 0 {
				return checked(libm.Pow(x, y), x, y, errDomain)
			}
			return checked(libm.Pow(x, y), x, y, errRange)
		}),
	)
}

// offPoles raises where the gamma function has a pole.
func offPoles(x float64) float64 {
	if x <= 0 && x == math.Trunc(x) {
		panic(errDomain())
	}
	return x
}

func logGamma(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Inf(1)
	}
	// Near zero gamma(x) is 1/x, and Go's own logarithm is wrong for subnormal numbers.
	if size := math.Abs(offPoles(x)); size < 1e-20 {
		return -libm.Log(size)
	}
	result, _ := math.Lgamma(x)
	return result
}

func addLogarithms(m *value.Module) {
	m.Functions(
		value.Pure("log(x, base=?, /)", "The logarithm, natural or to a base.", func(_ *value.Thread, args []any) any {
			if !value.Given(args[1]) {
				return logarithm(args[0], libm.Log)
			}
			return value.Binary(syntax.Div, logarithm(args[0], libm.Log), logarithm(args[1], libm.Log))
		}).With(primitive.RealForms(libm.Log)),
		value.Pure("log2(x, /)", "The logarithm to base 2.", func(_ *value.Thread, args []any) any {
			return logarithm(args[0], libm.Log2)
		}).With(primitive.RealForms(libm.Log2)),
		value.Pure("log10(x, /)", "The logarithm to base 10.", func(_ *value.Thread, args []any) any {
			return logarithm(args[0], libm.Log10)
		}).With(primitive.RealForms(libm.Log10)),
		realFunction("log1p", "log(1 + x), accurate near 0.", math.Log1p, errDomain),
	)
}

// logarithm also takes an integer that is too large for a float.
func logarithm(v any, log func(float64) float64) float64 {
	var doublings int
	var x float64
	if n, ok := v.(*big.Int); !ok {
		x = value.ToFloat(v)
	} else {
		x, _ = n.Float64()
		if math.IsInf(x, 0) {
			mantissa := new(big.Float)
			doublings = new(big.Float).SetInt(n).MantExp(mantissa)
			x, _ = mantissa.Float64()
		}
	}
	result := checked(log(x), x, 0, errDomain)
	if doublings > 0 {
		result += float64(log(2) * float64(doublings))
	}
	return result
}
