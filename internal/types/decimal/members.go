package decimal

import (
	"slices"
	"strings"

	"marceau/internal/value"
)

var tupleClass = value.NewTupleClass("DecimalTuple", []string{"sign", "digits", "exponent"})

func toRounding(v any) rounding {
	if v == nil {
		return halfEven
	}
	name, _ := v.(string)
	if !slices.Contains(Roundings, name) {
		panic(value.TypeError.New("rounding must be one of %s", strings.Join(Roundings, ", ")))
	}
	return rounding(slices.Index(Roundings, name))
}

func init() { Type.Define(define) }

func define(m *value.Members) {
	method := func(name, help string, body func(d *Decimal) any) {
		m.Methods(value.Pure(name+"(self)", help, func(_ *value.Thread, args []any) any {
			return body(args[0].(*Decimal))
		}))
	}
	method("sqrt", "The square root.", func(d *Decimal) any { return d.Sqrt() })
	method("exp", "e to this power.", func(d *Decimal) any { return d.exp() })
	method("ln", "The natural logarithm.", func(d *Decimal) any { return d.ln() })
	method("normalize", "The same number without trailing zeros.", func(d *Decimal) any { return d.normalized() })
	method("adjusted", "The exponent of the first digit.", func(d *Decimal) any { return d.adjusted() })
	method("is_finite", "Whether it is neither a NaN nor an infinity.", func(d *Decimal) any { return d.IsFinite() })
	method("is_infinite", "Whether it is an infinity.", func(d *Decimal) any { return d.form == infinite })
	method("is_nan", "Whether it is a NaN.", func(d *Decimal) any { return d.isNaN() })
	method("is_zero", "Whether it is zero.", func(d *Decimal) any { return !d.Truth() })
	method("is_signed", "Whether it has a minus sign.", func(d *Decimal) any { return d.negative })
	method("as_tuple", "The sign, the digits and the exponent.", (*Decimal).asTuple)
	method("as_integer_ratio", "The numerator and the denominator.", func(d *Decimal) any {
		ratio := d.Ratio()
		return value.Tuple{value.FromBig(ratio.Num()), value.FromBig(ratio.Denom())}
	})
	m.Constructor(value.Pure("Decimal(value=0)", "An exact decimal number, from text or a number.", construct))
	m.Functions(value.Pure("from_float(number, /)", "The exact value of a float.", construct))
	m.Methods(
		value.Pure("quantize(self, exp, rounding=None)", "Round to the places of another decimal.",
			func(_ *value.Thread, args []any) any {
				model := toDecimal(args[1])
				if !model.IsFinite() {
					panic(InvalidOperation.New("cannot round to the places of %s", model.Str()))
				}
				return args[0].(*Decimal).quantize(model.exponent, toRounding(args[2]))
			}),
		value.Pure("to_integral_value(self, rounding=None)", "Round to a whole number.",
			func(_ *value.Thread, args []any) any {
				if d := args[0].(*Decimal); d.IsFinite() && d.exponent < 0 {
					return d.rescaled(0, toRounding(args[1]))
				}
				return args[0]
			}),
		value.Pure("scaleb(self, other)", "Multiply by a power of ten.", func(_ *value.Thread, args []any) any {
			return args[0].(*Decimal).shifted(value.ToInt(toDecimal(args[1]).Truncate())).rounded()
		}),
	)
}

func construct(_ *value.Thread, args []any) any {
	switch source := args[0].(type) {
	case string:
		d, ok := Parse(source)
		if !ok {
			panic(InvalidOperation.New("%s is not a decimal number with an exponent within ±%d", value.Repr(source),
				maxExponent))
		}
		return d
	case float64:
		return fromFloat(source)
	}
	return toDecimal(args[0])
}

func (d *Decimal) normalized() *Decimal {
	if !d.Truth() {
		return d.trimmed(0)
	} else if !d.IsFinite() {
		return d
	}
	return d.rounded().trimmed(maxExponent)
}

func (d *Decimal) asTuple() any {
	var digits value.Tuple
	for _, c := range d.digits.String() {
		digits = append(digits, int(c-'0'))
	}
	var exponent any = d.exponent
	if d.isNaN() {
		digits, exponent = nil, "n"
	} else if !d.IsFinite() {
		exponent = "F"
	}
	return tupleClass.New(value.BoolToInt(d.negative), digits, exponent)
}
