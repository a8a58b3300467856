package value

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

func TestSortByKeysAgreesWithAPlainStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	makers := map[string]func() any{
		"few ints":  func() any { return random.IntN(7) - 3 },
		"wide ints": func() any { return int(random.Uint64()) },
		"numbers": func() any {
			return []any{random.NormFloat64(), random.IntN(3), -1 * random.Float64() * 0, true}[random.IntN(4)]
		},
		"paths":  func() any { return fmt.Sprintf("/var/%d/a long name/%d", random.IntN(3), random.IntN(50)) },
		"tuples": func() any { return Tuple{fmt.Sprint(random.IntN(9)), random.IntN(9)} },
		"lists":  func() any { return &List{[]any{random.IntN(99)}} },
	}
	for _, name := range slices.Sorted(maps.Keys(makers)) {
		for _, size := range []int{0, 1, 2, 13, 127, 1000} {
			keys := make([]any, size)
			for i := range keys {
				keys[i] = makers[name]()
			}
			for _, reverse := range []bool{false, true} {
				if !sortsStably(t, keys, reverse) {
					t.Errorf("%d %s with reverse=%v are out of order", size, name, reverse)
				}
			}
		}
	}
}

func sortsStably(t *testing.T, keys []any, reverse bool) bool {
	got := make([]int, len(keys))
	for i := range got {
		got[i] = i
	}
	want := slices.Clone(got)
	sort.SliceStable(want, func(i, j int) bool {
		if reverse {
			i, j = j, i
		}
		return Less(keys[want[i]], keys[want[j]])
	})
	if err := Detached(func(thread *Thread) { SortByKeys(thread, got, keys, reverse) }); err != nil {
		t.Fatal(err)
	}
	return slices.Equal(got, want)
}
