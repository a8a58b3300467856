package reducer

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"marceau/internal/value"
)

// ordered keeps numbers, to pick a result from them in order. They stay unboxed while all are ints, or all floats.
type ordered struct {
	// pick asks for a few numbers by their rank.
	pick   func(count int, ranked func(rank int) any) any
	ints   []int
	floats []float64
	// numbers takes the place of both, and sorted counts its first few that are in order.
	numbers []any
	sorted  int
	hasNaN  bool
	asked   bool
}

func (o *ordered) AddInt(n int) bool {
	if o.numbers != nil || o.floats != nil || o.asked {
		return false
	}
	o.ints = value.Append(o.ints, n)
	return true
}

func (o *ordered) AddFloat(f float64) bool {
	// Which of two zeros is picked depends on the order that they came in.
	if o.numbers != nil || o.ints != nil || o.asked || math.IsNaN(f) || f == 0 && math.Signbit(f) {
		return false
	}
	o.floats = value.Append(o.floats, f)
	return true
}

func (o *ordered) Add(_ *value.Thread, v any) {
	switch number := v.(type) {
	case int:
		if o.AddInt(number) {
			return
		}
	case float64:
		o.hasNaN = o.hasNaN || math.IsNaN(number)
		if o.hasNaN || o.AddFloat(number) {
			return
		}
	}
	if isNumber(v) {
		o.numbers = value.Append(appendBoxed(appendBoxed(o.numbers, o.ints), o.floats), v)
		o.ints, o.floats = nil, nil
	}
}

func appendBoxed[T int | float64](boxed []any, numbers []T) []any {
	for _, n := range numbers {
		boxed = value.Append(boxed, any(n))
	}
	return boxed
}

func (o *ordered) Result(t *value.Thread) any {
	o.asked = true // An incremental reduction asks after every number, which only sorted ones can afford.
	switch unsorted := o.numbers[o.sorted:]; {
	case o.hasNaN:
		return math.NaN()
	case o.ints != nil:
		return o.pick(len(o.ints), func(rank int) any { return selectRank(t, o.ints, rank) })
	case o.floats != nil:
		return o.pick(len(o.floats), func(rank int) any { return selectRank(t, o.floats, rank) })
	case len(o.numbers) == 0:
		return nil
	case len(unsorted) == 1:
		place := sort.Search(o.sorted, func(i int) bool { return value.Less(unsorted[0], o.numbers[i]) })
		o.numbers = slices.Insert(o.numbers[:o.sorted], place, unsorted[0])
	case len(unsorted) > 1:
		value.SortByKeys(t, o.numbers, o.numbers, false)
	}
	o.sorted = len(o.numbers)
	return o.pick(len(o.numbers), func(rank int) any { return o.numbers[rank] })
}

// selectRank finds the number that sorting would put at some position, by Hoare's quickselect. It moves the numbers.
func selectRank[T int | float64](t *value.Thread, numbers []T, rank int) T {
	const few = 16
	// The limit on rounds keeps unlucky pivots from taking quadratic time.
	for rounds := 2 * bits.Len(uint(len(numbers))); len(numbers) > few && rounds > 0; rounds-- {
		t.Poll()
		a := numbers[0]
		b := numbers[len(numbers)/2]
		c := numbers[len(numbers)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		below := partition(numbers, pivot, false)
		if rank < below {
			numbers = numbers[:below]
			continue
		}
		upTo := below + partition(numbers[below:], pivot, true)
		if rank < upTo {
			return pivot
		}
		numbers, rank = numbers[upTo:], rank-upTo
	}
	slices.Sort(numbers)
	return numbers[rank]
}

// partition moves the numbers below a pivot to the front, and counts them. It has no branch to mispredict.
func partition[T int | float64](numbers []T, pivot T, orEqual bool) (count int) {
	equalToo := value.BoolToInt(orEqual)
	for i, n := range numbers {
		numbers[i], numbers[count] = numbers[count], n
		count += value.BoolToInt(n < pivot) | equalToo&value.BoolToInt(n == pivot)
	}
	return count
}
