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
		for _, size := range []int{0, 1, 2, 13, FewKeys, 127, 1000} {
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

func TestTextsWithATrendSortStably(t *testing.T) {
	const size = 5 * largeSpan
	var random *rand.Rand
	for name, text := range map[string]func(i int) string{
		"in order":     func(i int) string { return fmt.Sprintf("at %06d", i/3) },
		"backwards":    func(i int) string { return fmt.Sprintf("at %06d", (size-i)/3) },
		"a little off": func(i int) string { return fmt.Sprintf("at %06d", i/2+random.IntN(2)) },
		"far off":      func(i int) string { return fmt.Sprintf("at %06d", i+random.IntN(500)) },
		"with strays":  func(i int) string { return fmt.Sprintf("at %06d", []int{i, 7}[random.IntN(50)/49]) },
		"in two runs":  func(i int) string { return fmt.Sprintf("at %06d", i%(size-300)) },
		"in many runs": func(i int) string { return fmt.Sprintf("at %06d", i/900*300+i%900) },
		"all the same": func(int) string { return "the very same text" },
	} {
		random = rand.New(rand.NewPCG(1, 2))
		keys := make([]any, size)
		for i := range keys {
			keys[i] = text(i)
		}
		if !sortsStably(t, keys, false) || !sortsStably(t, keys, true) {
			t.Errorf("texts %s are out of order", name)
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
