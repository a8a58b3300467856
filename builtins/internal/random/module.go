// Package random is Python's random module. It draws on its generator just as
// CPython does, so that a seed gives the same numbers.
package random

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"marceau/internal/base/libm"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// draw is both a function of the module and a method of a generator.
type draw struct {
	header, help string
	body         func(t *value.Thread, g *generator, args []any) any
}

func draws() []draw {
	return []draw{
		{"seed(a=None)", "Start again from a seed, so that the numbers repeat.",
			func(_ *value.Thread, g *generator, args []any) any {
				g.seed(args[0])
				return nil
			}},
		{"random()", "A float from 0 up to 1.", func(t *value.Thread, g *generator, _ []any) any {
			return t.Boxes.Float(g.float())
		}},
		{"getrandbits(k, /)", "An integer of k random bits.", func(_ *value.Thread, g *generator, args []any) any {
			count := toCount(args[0])
			if count < bits.UintSize {
				return g.smallBits(count)
			}
			return value.FromBig(g.bigBits(count))
		}},
		{"randbytes(n)", "n random bytes.", randbytes},
		{"randrange(start, stop=None, step=1)", "An integer from a range.", randrange},
		{"randint(a, b)", "An integer from a to b, both included.",
			func(_ *value.Thread, g *generator, args []any) any {
				return g.inRange(args[0], value.Binary(syntax.Add, args[1], 1), 1)
			}},
		{"choice(seq)", "One item of a sequence.", func(t *value.Thread, g *generator, args []any) any {
			return value.Item(t, args[0], g.below(countToChoose(args[0])))
		}},
		{"choices(population, weights=None, *, cum_weights=None, k=1)", "k items, which may repeat.", choices},
		{"sample(population, k, *, counts=None)", "k different items.", sample},
		{"shuffle(x)", "Put a list in a random order.", shuffle},
		distribution("uniform(a, b)", "A float from a to b.", func(g *generator, a, b float64) float64 {
			return scaled(g.float(), a, b-a)
		}),
		distribution("gauss(mu=0.0, sigma=1.0)", "A float from a normal distribution.",
			func(g *generator, mu, sigma float64) float64 {
				return scaled(g.gauss(), mu, sigma)
			}),
		distribution("normalvariate(mu=0.0, sigma=1.0)", "A float from a normal distribution.",
			func(g *generator, mu, sigma float64) float64 {
				return scaled(g.normal(), mu, sigma)
			}),
		distribution("lognormvariate(mu, sigma)", "A float whose logarithm is normal.",
			func(g *generator, mu, sigma float64) float64 {
				return libm.Exp(scaled(g.normal(), mu, sigma))
			}),
		{"expovariate(lambd)", "A float from an exponential distribution with mean 1 / lambd.",
			func(_ *value.Thread, g *generator, args []any) any {
				return value.Binary(syntax.Div, -libm.Log(1-g.float()), args[0])
			}},
		{"paretovariate(alpha)", "A float from a Pareto distribution.",
			func(_ *value.Thread, g *generator, args []any) any {
				return value.Binary(syntax.Pow, 1-g.float(), value.Binary(syntax.Div, -1.0, args[0]))
			}},
		{"triangular(low=0.0, high=1.0, mode=None)", "A float from low to high, likeliest at mode.", triangular},
	}
}

// New makes the module, with a generator of its own.
func New() *value.Module {
	m, g := value.NewModule("random"), newGenerator(nil)
	forms := fastForms(g)
	for _, d := range draws() {
		function := value.IO(d.header, d.help, func(t *value.Thread, args []any) any { return d.body(t, g, args) })
		for _, form := range forms[function.Name()] {
			form.State = g
		}
		m.Functions(function.With(forms[function.Name()]))
	}
	m.Types(generatorType)
	return m
}

func init() {
	generatorType.Define(func(m *value.Members) {
		m.Constructor(value.IO("Random(x=None)", "A separate generator, from a seed.",
			func(_ *value.Thread, args []any) any {
				return newGenerator(args[0])
			}))
		for _, d := range draws() {
			header := strings.NewReplacer("()", "(self)", "(", "(self, ").Replace(d.header)
			m.Methods(value.IO(header, d.help, func(t *value.Thread, args []any) any {
				return d.body(t, args[0].(*generator), args[1:])
			}))
		}
	})
}

func distribution(header, help string, pick func(g *generator, a, b float64) float64) draw {
	return draw{header, help, func(_ *value.Thread, g *generator, args []any) any {
		return pick(g, value.ToFloat(args[0]), value.ToFloat(args[1]))
	}}
}

// scaled rounds twice, as Python does: the conversion forbids a fused multiply-add.
func scaled(x, origin, scale float64) float64 { return origin + float64(x*scale) }

func toCount(v any) int {
	count := value.ToInt(v)
	if count < 0 {
		panic(value.ValueError.New("the count must not be negative"))
	}
	return count
}

func randbytes(_ *value.Thread, g *generator, args []any) any {
	count := toCount(args[0])
	value.CheckSize(count, 1)
	data := g.bigBits(8 * count).FillBytes(make([]byte, count))
	slices.Reverse(data)
	return value.Bytes(data)
}

func triangular(_ *value.Thread, g *generator, args []any) any {
	low := value.ToFloat(args[0])
	high := value.ToFloat(args[1])
	u := g.float()
	peak := 0.5
	if args[2] != nil && low != high {
		peak = (value.ToFloat(args[2]) - low) / (high - low)
	}
	if u > peak {
		low, high, u, peak = high, low, 1-u, 1-peak
	}
	return scaled(math.Sqrt(u*peak), low, high-low)
}
