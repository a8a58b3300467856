package decimal

import (
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"marceau/internal/value"
)

// Roundings are Python's names for the ways to round.
var Roundings = []string{
	"ROUND_UP", "ROUND_DOWN", "ROUND_CEILING", "ROUND_FLOOR", "ROUND_HALF_UP", "ROUND_HALF_DOWN", "ROUND_HALF_EVEN", "ROUND_05UP",
}

var tupleClass = value.NewTupleClass("DecimalTuple", []string{"sign", "digits", "exponent"})

func toRounder(v any) apd.Rounder {
	if v == nil {
		return apd.RoundHalfEven
	}
	name, _ := v.(string)
	if !slices.Contains(Roundings, name) {
		panic(value.TypeError.New("rounding must be one of %s", strings.Join(Roundings, ", ")))
	}
	return apd.Rounder(strings.ToLower(strings.TrimPrefix(name, "ROUND_")))
}

func init() { Type.Define(define) }

func define(m *value.Members) {
	method := func(name, help string, body func(d *Decimal) any) {
		m.Methods(value.Pure(name+"(self)", help, func(_ *value.Thread, args []any) any { return body(args[0].(*Decimal)) }))
	}
	method("sqrt", "The square root.", func(d *Decimal) any { return d.Sqrt() })
	method("exp", "e to this power.", func(d *Decimal) any { return d.apply(context.Exp) })
	method("ln", "The natural logarithm.", func(d *Decimal) any { return d.apply(context.Ln) })
	method("normalize", "The same number without trailing zeros.", func(d *Decimal) any { return d.normalized() })
	method("adjusted", "The exponent of the first digit.", func(d *Decimal) any { return d.adjusted() })
	method("is_finite", "Whether it is neither a NaN nor an infinity.", func(d *Decimal) any { return d.IsFinite() })
	method("is_infinite", "Whether it is an infinity.", func(d *Decimal) any { return d.number.Form == apd.Infinite })
	method("is_nan", "Whether it is a NaN.", func(d *Decimal) any { return d.isNaN() })
	method("is_zero", "Whether it is zero.", func(d *Decimal) any { return !d.Truth() })
	method("is_signed", "Whether it has a minus sign.", func(d *Decimal) any { return d.number.Negative })
	method("as_tuple", "The sign, the digits and the exponent.", (*Decimal).asTuple)
	method("as_integer_ratio", "The numerator and the denominator.", func(d *Decimal) any {
		ratio := d.Ratio()
		return value.Tuple{value.FromBig(ratio.Num()), value.FromBig(ratio.Denom())}
	})
	m.Constructor(value.Pure("Decimal(value=0)", "An exact decimal number, from text or a number.", construct))
	m.Functions(value.Pure("from_float(number, /)", "The exact value of a float.", construct))
	m.Methods(
		value.Pure("quantize(self, exp, rounding=None)", "Round to the places of another decimal.", func(_ *value.Thread, args []any) any {
			model := toDecimal(args[1])
			if !model.IsFinite() {
				panic(InvalidOperation.New("cannot round to the places of %s", model.Str()))
			}
			return args[0].(*Decimal).quantize(int(model.number.Exponent), toRounder(args[2]))
		}),
		value.Pure("to_integral_value(self, rounding=None)", "Round to a whole number.", func(_ *value.Thread, args []any) any {
			if d := args[0].(*Decimal); d.IsFinite() && d.number.Exponent < 0 {
				return d.rescaled(0, toRounder(args[1]))
			}
			return args[0]
		}),
		value.Pure("scaleb(self, other)", "Multiply by a power of ten.", func(_ *value.Thread, args []any) any {
			return args[0].(*Decimal).shifted(value.ToInt(toDecimal(args[1]).Truncate())).apply(context.Round)
		}),
	)
}

func construct(_ *value.Thread, args []any) any {
	switch source := args[0].(type) {
	case string:
		d, ok := Parse(source)
		if !ok {
			panic(InvalidOperation.New("%s is not a decimal number with an exponent within ±%d", value.Repr(source), apd.MaxExponent))
		}
		return d
	case float64:
		return fromFloat(source)
	}
	return toDecimal(args[0])
}

func (d *Decimal) normalized() *Decimal {
	result := d.apply(context.Round)
	result.number.Reduce(&result.number)
	result.number.Negative = d.number.Negative
	return result
}

func (d *Decimal) asTuple() any {
	var digits value.Tuple
	for _, c := range d.number.Coeff.String() {
		digits = append(digits, int(c-'0'))
	}
	var exponent any = int(d.number.Exponent)
	if d.isNaN() {
		digits, exponent = nil, "n"
	} else if !d.IsFinite() {
		exponent = "F"
	}
	return tupleClass.New(value.BoolToInt(d.number.Negative), digits, exponent)
}
