package odometer

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var kinds = map[string]Kind{
	"product": Product, "permutations": Permutations,
	"combinations": Combinations, "with replacement": CombinationsWithReplacement,
}

// expected builds the vectors by recursion, straight from the definitions.
func expected(kind Kind, sizes, prefix []int) (vectors []string) {
	if len(prefix) == len(sizes) {
		return []string{fmt.Sprint(prefix)}
	}
	for position := range sizes[len(prefix)] {
		vector := append(slices.Clone(prefix), position)
		repeated := slices.Contains(prefix, position) && (kind == Permutations || kind == Combinations)
		unsorted := !slices.IsSorted(vector) && (kind == Combinations || kind == CombinationsWithReplacement)
		if !repeated && !unsorted {
			vectors = append(vectors, expected(kind, sizes, vector)...)
		}
	}
	return vectors
}

func remaining(o *Odometer) (vectors []string) {
	for o.Next() {
		vectors = append(vectors, fmt.Sprint(o.Positions()))
	}
	return vectors
}

func forEachShape(t *testing.T, check func(t *testing.T, kind Kind, sizes []int)) {
	for name, kind := range kinds {
		for size := range 5 {
			for places := range 5 {
				sizes := slices.Repeat([]int{size}, places)
				t.Run(fmt.Sprint(name, sizes), func(t *testing.T) { check(t, kind, sizes) })
			}
		}
	}
	t.Run("uneven product", func(t *testing.T) { check(t, Product, []int{2, 1, 3}) })
}

func TestNextGivesEveryVectorInOrder(t *testing.T) {
	reused := New(Permutations, []int{6, 6})
	forEachShape(t, func(t *testing.T, kind Kind, sizes []int) {
		reused.Reset(kind, sizes)
		if diff := cmp.Diff(expected(kind, sizes, nil), remaining(reused)); diff != "" {
			t.Error(diff)
		}
		if reused.Next() {
			t.Error("Next found a vector after the last")
		}
	})
}

func TestSkipIsRepeatedNext(t *testing.T) {
	forEachShape(t, func(t *testing.T, kind Kind, sizes []int) {
		want := expected(kind, sizes, nil)
		for stride := 1; stride <= len(want)+1; stride++ {
			o, steps := New(kind, sizes), stride
			for ; o.Skip(stride); steps += stride {
				if got := fmt.Sprint(o.Positions()); steps > len(want) || got != want[steps-1] {
					t.Fatalf("%d steps in strides of %d gave %s", steps, stride, got)
				}
			}
			if steps <= len(want) {
				t.Fatalf("strides of %d ended at step %d of %d", stride, steps, len(want))
			}
		}
	})
}

func TestCloneGoesOnAlone(t *testing.T) {
	o := New(Permutations, []int{4, 4})
	o.Skip(5)
	if diff := cmp.Diff(remaining(o.Clone()), remaining(o)); diff != "" {
		t.Error(diff)
	}
}
