package value

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestFixedPlacesAgreeWithFmt(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 50000 {
		// Few bits make ties, which must go to the even digit.
		x := math.Ldexp(float64(r.Int64()>>r.IntN(64)), r.IntN(160)-150) * float64(1-2*r.IntN(2))
		layout := fmt.Sprintf("%s%d.%df", []string{"", "0", "+"}[r.IntN(3)], 1+r.IntN(15), r.IntN(22))
		want := fmt.Sprintf("%"+layout, x)
		if got := Format(x, layout); got != want {
			t.Fatalf("format(%v, %q) gives %s, want %s", x, layout, got, want)
		}
		if got := PercentFormat("%"+layout, x); got != want {
			t.Fatalf("%q %% %v gives %s, want %s", layout, x, got, want)
		}
	}
}
