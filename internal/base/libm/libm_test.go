package libm

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// The special cases, and agreement with CPython, are in testdata/math.exprs.

func TestPowIsTheNearestFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		x, n := random.Float64()*100+0.01, random.IntN(100)+1
		exact := long(1)
		for range n {
			exact.Mul(exact, long(x))
		}
		if want, _ := exact.Float64(); Pow(x, float64(n)) != want {
			t.Errorf("Pow(%v, %d) = %v, want %v", x, n, Pow(x, float64(n)), want)
		}
	}
}

func TestSumIsTheNearestFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var s Sum
		exact := new(big.Float).SetPrec(piBits)
		for range 6 {
			x := math.Ldexp(float64(random.IntN(7)-3), 53*random.IntN(4))
			s.Add(x)
			exact.Add(exact, big.NewFloat(x))
		}
		if want, _ := exact.Float64(); s.Float() != want {
			t.Errorf("the sum %v came to %v, want %v", s.parts, s.Float(), want)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for name, f := range map[string]func(float64) float64{"exp": Exp, "log": Log, "sin": Sin, "atan": Atan,
		"pow": Exp2} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f(1.2345)
			}
		})
	}
}
