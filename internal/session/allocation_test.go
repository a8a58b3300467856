package session

import (
	"fmt"
	"testing"
)

func TestRowsThatAreNotKeptCostNoAllocation(t *testing.T) {
	const rows = 1_000_000
	for _, pipeline := range []string{
		"gen 1000000 | select (x: x % 3 == 0) | (x: (x % 5, x * x)) | red . +",
		"(range(1000, 1001000)) | expand | select (n: sum(d for d in range(n % 4)) == 3) | red max",
		"(product(range(1000, 1010), repeat=6)) | expand | select (*c: sorted(c)[0] > 2000)",
		"(permutations(range(1000, 1101), 3)) | expand | select (a, b, c: a + b == c)",
		"(combinations(range(1000, 1183), 3)) | expand | (a, b, c: a / b + c) | red +",
	} {
		t.Run(fmt.Sprintf("%.20s", pipeline), func(t *testing.T) {
			if allocations := testing.AllocsPerRun(1, func() {
				runTier(t, pipeline, "on", false)
			}); allocations > rows/10 {
				t.Errorf("%s made %.0f allocations for about %d rows", pipeline, allocations, rows)
			}
		})
	}
}
