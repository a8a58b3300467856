package random

import (
	"math"
	"sort"

	"marceau/internal/base/libm"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func (g *generator) inRange(start, stop, step any) any {
	low, lowIsSmall := start.(int)
	high, highIsSmall := stop.(int)
	if lowIsSmall && highIsSmall && step == 1 && low < high && high-low > 0 {
		return low + g.below(high-low)
	}
	for _, bound := range [...]any{start, stop, step} {
		if _, ok := bound.(int); !ok {
			value.ToBig(bound) // Raises unless it is an integer.
		}
	}
	if !value.Truth(step) {
		panic(value.ValueError.New("zero step for randrange()"))
	}
	count := value.Unary(syntax.Neg, value.Binary(syntax.FloorDiv, value.Binary(syntax.Sub, start, stop), step))
	if !value.Less(0, count) {
		panic(value.ValueError.New("empty range for randrange() (%v, %v, %v)", start, stop, step))
	}
	return value.Binary(syntax.Add, start, value.Binary(syntax.Mul, step, g.belowAny(count)))
}

func randrange(_ *value.Thread, g *generator, args []any) any {
	if args[1] != nil {
		return g.inRange(args[0], args[1], args[2])
	} else if !value.Equal(args[2], 1) {
		panic(value.TypeError.New("Missing a non-None stop argument"))
	}
	return g.inRange(0, args[0], 1)
}

func countToChoose(sequence any) int {
	count := value.Len(sequence)
	if count == 0 {
		panic(value.IndexError.New("Cannot choose from an empty sequence"))
	}
	return count
}

func shuffle(t *value.Thread, g *generator, args []any) any {
	list, ok := args[0].(*value.List)
	if !ok {
		panic(value.TypeError.New("shuffle() needs a list, not %s", value.TypeName(args[0])))
	}
	t.Affect(value.ValueEffect)
	for i := len(list.Items) - 1; i > 0; i-- {
		j := g.below(i + 1)
		list.Items[i], list.Items[j] = list.Items[j], list.Items[i]
	}
	return nil
}

func picks(t *value.Thread, population any, count int, position func() int) *value.List {
	value.CheckSize(count, value.ItemSize)
	items := make([]any, max(count, 0))
	for i := range items {
		t.Poll()
		items[i] = value.Item(t, population, position())
	}
	return &value.List{Items: items}
}

// totals gives the running totals of weights, unless they are such already.
func totals(t *value.Thread, weights any, count int, accumulated bool) []float64 {
	var sums []float64
	total := 0.0
	for weight := range value.Each(t, weights) {
		if accumulated {
			total = 0
		}
		total += value.ToFloat(weight)
		sums = append(sums, total)
		if len(sums) > count {
			break
		}
	}
	if len(sums) != count {
		panic(value.ValueError.New("the number of weights does not match the population"))
	} else if total <= 0 || math.IsInf(total, 0) || math.IsNaN(total) {
		panic(value.ValueError.New("the total of the weights must be finite and greater than zero"))
	}
	return sums
}

func positionAmong(sums []float64, point float64) int {
	return sort.Search(len(sums)-1, func(i int) bool { return point < sums[i] })
}

func choices(t *value.Thread, g *generator, args []any) any {
	population := args[0]
	weights := args[1]
	accumulated := args[2] != nil
	k := value.ToInt(args[3])
	switch {
	case accumulated && weights != nil:
		panic(value.TypeError.New("Cannot specify both weights and cumulative weights"))
	case accumulated:
		weights = args[2]
	case weights == nil:
		return picks(t, population, k, func() int { return int(g.float() * float64(countToChoose(population))) })
	}
	sums := totals(t, weights, countToChoose(population), accumulated)
	return picks(t, population, k, func() int { return positionAmong(sums, g.float()*sums[len(sums)-1]) })
}

func sample(t *value.Thread, g *generator, args []any) any {
	population, k := args[0], value.ToInt(args[1])
	if kind := value.TypeOf(population); kind.Is(value.DictType) || kind == value.SetType ||
		kind == value.FrozenSetType {
		panic(value.TypeError.New("Population must be a sequence").WithHint("for a dict or a set, use sorted() first"))
	}
	if args[2] == nil {
		return picks(t, population, k, g.distinct(value.Len(population), k))
	}
	sums := totals(t, args[2], value.Len(population), false)
	next := g.distinct(int(sums[len(sums)-1]), k)
	return picks(t, population, k, func() int { return positionAmong(sums, float64(next())) })
}

// distinct draws k different positions below n. Like CPython, whose numbers it must
// give and whose threshold it uses, it deals from a pool if that is small and otherwise redraws repeats.
func (g *generator) distinct(n, k int) func() int {
	if k < 0 || k > n {
		panic(value.ValueError.New("Sample larger than population or is negative"))
	}
	smallPool := 21.0
	if k > 5 {
		smallPool += libm.Pow(4, math.Ceil(libm.Log(3*float64(k))/libm.Log(4)))
	}
	if float64(n) <= smallPool {
		return g.deal(n)
	}
	drawn := map[int]bool{}
	return func() int {
		for {
			if i := g.below(n); !drawn[i] {
				drawn[i] = true
				return i
			}
		}
	}
}

// deal fills the gap that each draw leaves with the last of the pool.
func (g *generator) deal(n int) func() int {
	moved := map[int]int{} // How far the position at each place has come.
	return func() int {
		i := g.below(n)
		n--
		dealt := i + moved[i]
		moved[i] = n + moved[n] - i
		return dealt
	}
}
