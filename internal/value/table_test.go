package value

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Some of these keys are equal although their types differ, and some differ although their hashes are equal.
func randomKey(r *rand.Rand, spread int) any {
	n := r.IntN(spread) - 2
	switch r.IntN(9) {
	case 7:
		return Tuple{n%5 + HashModulus, n / 5}
	case 8:
		return Tuple{n % 5, -n / 5}
	case 0:
		return float64(n)
	case 1:
		return n + HashModulus
	case 2:
		return Str(n)
	case 3:
		return Tuple{n % 5, n / 5}
	case 4:
		return Tuple{float64(n % 5), n / 5}
	}
	return n
}

func insertUnboxed(table *Table[int], key any) (place *int, added bool) {
	switch key := key.(type) {
	case int:
		return table.InsertInt(key, &Boxes{})
	case string:
		return table.InsertString(key)
	case Tuple:
		if first, ok := key[0].(int); ok {
			return table.InsertInts([]int{first, key[1].(int)}, &Boxes{})
		}
		return table.InsertItems(key)
	}
	return table.Insert(key)
}

func TestTableAgreesWithAList(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, spread := range []int{3, 10, 200} {
		var table Table[int]
		var keys []any
		for step := range 5000 {
			key := randomKey(r, spread)
			at := slices.IndexFunc(keys, func(held any) bool { return Equal(held, key) })
			if found := table.Find(key) != nil; found != (at >= 0) {
				t.Fatalf("step %d: Find(%s) gives %v", step, Repr(key), found)
			}
			if r.IntN(3) == 0 && at >= 0 {
				table.Delete(key)
				keys = slices.Delete(keys, at, at+1)
				continue
			}
			_, added := insertUnboxed(&table, key)
			if added != (at < 0) {
				t.Fatalf("step %d: inserting %s gives %v", step, Repr(key), added)
			}
			if added {
				keys = append(keys, key)
			}
		}
		var held []any
		for i := table.Next(0); i >= 0; i = table.Next(i + 1) {
			key, _ := table.Entry(i)
			held = append(held, key)
		}
		if got, want := Repr(Tuple(held)), Repr(Tuple(keys)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestKeyThatComesAndGoesStaysNearHome(t *testing.T) {
	var table Table[int]
	for n := range 5000 {
		table.InsertInt(n, &Boxes{})
	}
	for range 2000 {
		table.Delete(7)
		table.InsertInt(7, &Boxes{})
	}
	if _, tried := table.candidate(7, 0); tried > 20 {
		t.Errorf("it takes %d tries to find", tried)
	}
}
