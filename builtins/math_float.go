package builtins

import (
	"math"
	"math/big"

	"marceau/internal/base/libm"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// addFloatParts adds the functions of math that round, test and take apart floats.
func addFloatParts(m *value.Module) {
	m.Functions(
		rounding("floor", "The greatest integer not above x.", math.Floor, -1),
		rounding("ceil", "The least integer not below x.", math.Ceil, 1),
		rounding("trunc", "The integer that is left without the fraction.", math.Trunc, 0),
		ofFloat("fabs", "The size of x, as a float.", math.Abs).With(primitive.RealForms(math.Abs)),
		ofFloat("isfinite", "Whether x is neither infinite nor NaN.", libm.IsFinite),
		ofFloat("isinf", "Whether x is infinite.", func(x float64) bool { return math.IsInf(x, 0) }),
		ofFloat("isnan", "Whether x is NaN.", math.IsNaN),
		ofFloat("ulp", "The worth of the last bit of x.", unitInLastPlace),
		ofFloat("frexp", "The m and e for which x is m * 2 ** e.", func(x float64) value.Tuple {
			mantissa, exponent := math.Frexp(x)
			return value.Tuple{mantissa, exponent}
		}),
		ofFloat("modf", "The fraction and the whole part of x.", func(x float64) value.Tuple {
			whole, fraction := math.Trunc(x), 0.0
			if whole != x {
				fraction = x - whole
			}
			return value.Tuple{math.Copysign(fraction, x), whole}
		}),
		ofTwoFloats("copysign(x, y, /)", "The size of x with the sign of y.", math.Copysign),
		ofTwoFloats("nextafter(x, y, /)", "The float next to x, towards y.", func(x, y float64) float64 {
			if x == y {
				return y
			}
			return math.Nextafter(x, y)
		}),
		ofTwoFloats("fmod(x, y, /)", "The remainder of x / y, with the sign of x.", func(x, y float64) float64 {
			return checked(math.Mod(x, y), x, y, errRange)
		}),
		ofTwoFloats("remainder(x, y, /)", "x less the nearest multiple of y.", func(x, y float64) float64 {
			return checked(math.Remainder(x, y), x, y, errRange)
		}),
		value.Pure("ldexp(x, i, /)", "x * 2 ** i.", func(_ *value.Thread, args []any) any {
			x, exponent := value.ToFloat(args[0]), value.SliceBound(toInteger(args[1]))
			return checked(math.Ldexp(x, min(max(exponent, math.MinInt32), math.MaxInt32)), x, 0, errRange)
		}),
		value.Pure("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", "Whether two numbers are nearly equal.", isClose),
	)
}

// rounding declares a function that takes a fraction down, up, or towards zero.
func rounding(name, help string, round func(float64) float64, direction int) *value.Builtin {
	return value.Pure(name+"(x, /)", help, func(_ *value.Thread, args []any) any {
		switch x := args[0].(type) {
		case int, *big.Int:
			return x
		case value.Truncatable:
			whole := x.Truncate()
			if direction < 0 && value.Less(x, whole) || direction > 0 && value.Less(whole, x) {
				return value.Binary(syntax.Add, whole, direction)
			}
			return whole
		}
		return value.Truncate(round(value.ToFloat(args[0])))
	}).With(primitive.RoundingForms(round))
}

func unitInLastPlace(x float64) float64 {
	x = math.Abs(x)
	switch {
	case !libm.IsFinite(x):
		return x
	case x == math.MaxFloat64:
		return x - math.Nextafter(x, 0)
	}
	return math.Nextafter(x, math.Inf(1)) - x
}

func isClose(_ *value.Thread, args []any) any {
	a := value.ToFloat(args[0])
	b := value.ToFloat(args[1])
	relative := value.ToFloat(args[2])
	absolute := value.ToFloat(args[3])
	if relative < 0 || absolute < 0 {
		panic(value.ValueError.New("tolerances must be non-negative"))
	}
	gap := math.Abs(a - b)
	return a == b ||
		libm.IsFinite(a) && libm.IsFinite(b) && (gap <= absolute || gap <= relative*max(math.Abs(a), math.Abs(b)))
}

func addVectorFunctions(m *value.Module) {
	m.Functions(
		value.Pure("fsum(seq, /)", "The float nearest to the exact sum of the items.", exactSum).With(ir.Drains),
		value.Pure("prod(iterable, /, *, start=1)", "The product of the items.", func(t *value.Thread, args []any) any {
			product := args[1]
			for item := range value.Each(t, args[0]) {
				product = value.Binary(syntax.Mul, product, item)
			}
			return product
		}).With(ir.Product),
		value.Pure("hypot(*coordinates)", "The distance of a point from the origin.",
			func(t *value.Thread, args []any) any {
				return libm.Hypot(coordinates(t, args[0])...)
			}).With(primitive.Forms{primitive.Checked2(hypotOfTwo)}),
		value.Pure("dist(p, q, /)", "The distance between two points.", func(t *value.Thread, args []any) any {
			p, q := coordinates(t, args[0]), coordinates(t, args[1])
			if len(p) != len(q) {
				panic(value.ValueError.New("both points must have the same number of dimensions"))
			}
			for i := range p {
				p[i] -= q[i]
			}
			return libm.Hypot(p...)
		}),
	)
}

func coordinates(t *value.Thread, point any) []float64 {
	var floats []float64
	for item := range value.Each(t, point) {
		value.CheckSize(len(floats), value.ItemSize)
		floats = append(floats, value.ToFloat(item))
	}
	return floats
}

func exactSum(t *value.Thread, args []any) any {
	var finite libm.Sum
	var infinities, nans float64
	for item := range value.Each(t, args[0]) {
		switch x := value.ToFloat(item); {
		case math.IsInf(x, 0):
			infinities += x
		case math.IsNaN(x):
			nans = x
		case !finite.Add(x):
			panic(value.OverflowError.New("intermediate overflow in fsum"))
		}
	}
	if math.IsNaN(infinities) {
		panic(value.ValueError.New("-inf + inf in fsum"))
	}
	return finite.Float() + infinities + nans
}

func hypotOfTwo(_ *primitive.Machine, x, y float64) (float64, bool) {
	length := libm.Hypot(x, y)
	return length, libm.IsFinite(length)
}
