package fraction

import (
	"math/big"
	"regexp"
	"strings"
	"sync"

	"marceau/internal/value"
)

func init() { Type.Define(define) }

func define(m *value.Members) {
	m.Constructor(value.Pure("Fraction(numerator=0, denominator=None)",
		"An exact ratio, from integers, a number or text.", construct))
	m.Property("numerator", func(_ *value.Thread, self any) any { return self.(*Fraction).parts()[0] })
	m.Property("denominator", func(_ *value.Thread, self any) any { return self.(*Fraction).parts()[1] })
	m.Methods(
		value.Pure("as_integer_ratio(self)", "The numerator and the denominator.",
			func(_ *value.Thread, args []any) any {
				return args[0].(*Fraction).parts()
			}),
		value.Pure("limit_denominator(self, max_denominator=1000000)",
			"The nearest fraction with a denominator no larger.",
			func(t *value.Thread, args []any) any {
				return New(nearest(t, args[0].(*Fraction).ratio, value.ToBig(args[1])))
			}),
	)
}

func construct(_ *value.Thread, args []any) any {
	if args[1] != nil {
		return New(divide(toExact(args[0]), toExact(args[1])))
	}
	if text, ok := args[0].(string); ok {
		return New(parse(text))
	}
	ratio, ok := value.AsRatio(args[0])
	if !ok {
		panic(value.TypeError.New("argument should be a string or a number, not %s", value.TypeName(args[0])))
	}
	return New(ratio)
}

func toExact(v any) *big.Rat {
	if f, ok := v.(*Fraction); ok {
		return f.ratio
	}
	return new(big.Rat).SetInt(value.ToBig(v))
}

// literal is narrower than what big.Rat reads, which includes other bases.
var literal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(`^[-+]?(N/N|(N\.?|N?\.N)([eE][-+]?N)?)$`, "N", `(\d+(_\d+)*)`))
})

func parse(text string) *big.Rat {
	trimmed := strings.TrimSpace(text)
	top, bottom, _ := strings.Cut(strings.ReplaceAll(trimmed, "_", "")+"/1", "/")
	numerator, ok := new(big.Rat).SetString(top)
	if !ok || !literal().MatchString(trimmed) {
		panic(value.ValueError.New("Invalid literal for Fraction: %s", value.Repr(text)))
	}
	denominator, _ := new(big.Rat).SetString(strings.TrimSuffix(bottom, "/1"))
	return divide(numerator, denominator)
}

// nearest follows the continued fraction of x while its denominators fit. The
// answer is the last convergent, or the furthest step toward the next one.
func nearest(t *value.Thread, x *big.Rat, limit *big.Int) *big.Rat {
	if limit.Sign() <= 0 {
		panic(value.ValueError.New("max_denominator should be at least 1"))
	} else if x.Denom().Cmp(limit) <= 0 {
		return x
	}
	type pair struct{ top, bottom *big.Int }
	earlier, last := pair{big.NewInt(0), big.NewInt(1)}, pair{big.NewInt(1), big.NewInt(0)}
	step := func(count *big.Int) pair {
		top, bottom := new(big.Int).Mul(count, last.top), new(big.Int).Mul(count, last.bottom)
		return pair{top.Add(top, earlier.top), bottom.Add(bottom, earlier.bottom)}
	}
	for rest := (pair{x.Num(), x.Denom()}); ; t.Poll() {
		term, remainder := new(big.Int).DivMod(rest.top, rest.bottom, new(big.Int))
		next := step(term)
		if next.bottom.Cmp(limit) > 0 {
			break
		}
		earlier = last
		last = next
		rest = pair{rest.bottom, remainder}
	}
	room := new(big.Int).Sub(limit, earlier.bottom)
	partial := step(room.Div(room, last.bottom))
	a, b := new(big.Rat).SetFrac(last.top, last.bottom), new(big.Rat).SetFrac(partial.top, partial.bottom)
	distance := func(r *big.Rat) *big.Rat { return new(big.Rat).Abs(new(big.Rat).Sub(r, x)) }
	if distance(a).Cmp(distance(b)) <= 0 {
		return a
	}
	return b
}
