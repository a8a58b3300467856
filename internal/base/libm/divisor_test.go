package libm

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDivisorAgreesWithDivision(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		by := max(random.Int()>>random.IntN(63), 1)
		for _, by := range []int{by, 1 << random.IntN(63), math.MaxInt} {
			multiple := math.MaxInt / by * by
			for _, a := range []int{0, -1, by, -by, multiple, multiple - 1, math.MaxInt, math.MinInt,
				int(random.Uint64())} {
				if got, want := NewDivisor(by).Quotient(a), floorDiv(a, by); got != want {
					t.Fatalf("%d // %d is %d, not %d", a, by, want, got)
				}
			}
		}
	}
}

func floorDiv(a, by int) int {
	if a%by < 0 {
		return a/by - 1
	}
	return a / by
}
