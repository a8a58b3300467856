package stats

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestMomentsAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draws := []func() float64{
		func() float64 { return float64(random.IntN(20000)) / 100 },
		func() float64 { return 1 + float64(random.IntN(8))/(1<<52) },
		func() float64 { return math.Ldexp(random.NormFloat64(), random.IntN(200)-100) },
		func() float64 { return math.Ldexp(random.NormFloat64(), random.IntN(1000)-500) },
	}
	for trial := range 4000 {
		var m Moments
		var numbers []float64
		sum, squares := new(big.Rat), new(big.Rat)
		for i := range 1 + random.IntN(12) {
			f := draws[trial%len(draws)]()
			if i > 0 && random.IntN(8) == 0 {
				f = float64(random.IntN(100))
				m.Add(int(f))
			} else {
				m.Add(f)
			}
			exact := new(big.Rat).SetFloat64(f)
			sum.Add(sum, exact)
			squares.Add(squares, exact.Mul(exact, exact))
			numbers = append(numbers, f)
		}
		want, _ := sum.Quo(sum, ratioOf(len(numbers))).Float64()
		if m.Mean() != want || m.squares.total().Cmp(squares) != 0 {
			t.Fatalf("of %v: the mean is %v, want %v; the squares add up to %v, want %v",
				numbers, m.Mean(), want, m.squares.total(), squares)
		}
	}
}
