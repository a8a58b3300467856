package reducer

import (
	"math"
	"math/big"
	"slices"
	"sort"
	"strconv"
	"strings"

	"marceau/internal/types/stats"
	"marceau/internal/value"
)

// summaries are the reducers that marcel lacks, but for the percentiles.
var summaries = map[string]Reducer{
	"mean":     func() Accumulator { return &moments{Moments: stats.Moments{MeanOnly: true}} },
	"stdev":    func() Accumulator { return new(moments) },
	"median":   func() Accumulator { return &ordered{pick: stats.Median} },
	"first":    func() Accumulator { return new(first) },
	"last":     func() Accumulator { return new(last) },
	"distinct": func() Accumulator { return new(distinct) },
}

// Summary finds a reducer that marcel lacks, or gives nil. All of them pass over
// None, and all but distinct give None when they have too few values.
func Summary(name string) Reducer {
	percent, err := strconv.Atoi(strings.TrimPrefix(name, "p"))
	if err != nil || percent < 0 || percent > 100 || name != "p"+strconv.Itoa(percent) {
		return summaries[name]
	}
	pick := func(sorted []any) any { return stats.Percentile(sorted, percent) }
	return func() Accumulator { return &ordered{pick: pick} }
}

// isNumber says whether v is a number rather than None. It raises for anything else.
func isNumber(v any) bool {
	switch v.(type) {
	case nil:
		return false
	case int, float64, bool, *big.Int, value.Real:
		return true
	}
	failure := value.TypeError.New("a statistic needs numbers, not %s", value.TypeName(v))
	if _, isText := v.(string); isText {
		failure.Hint = "convert the text with number(), int() or float() first"
	}
	panic(failure)
}

// moments gives the mean or else the standard deviation.
type moments struct{ stats.Moments }

func (m *moments) Add(_ *value.Thread, v any) {
	if isNumber(v) {
		m.Moments.Add(v)
	}
}

func (m *moments) Result(*value.Thread) any {
	switch {
	case m.MeanOnly && m.Count() > 0:
		return m.Mean()
	case m.Count() > 1:
		return m.Stdev(stats.Sample, nil)
	}
	return nil
}

// ordered keeps numbers, to pick a result from them in order.
type ordered struct {
	pick    func(sorted []any) any
	numbers []any
	sorted  int // How many of the first numbers are in order.
	hasNaN  bool
}

func (o *ordered) Add(_ *value.Thread, v any) {
	if f, ok := v.(float64); ok && math.IsNaN(f) {
		o.hasNaN = true
	} else if isNumber(v) {
		o.numbers = value.Append(o.numbers, v)
	}
}

func (o *ordered) Result(t *value.Thread) any {
	switch unsorted := o.numbers[o.sorted:]; {
	case o.hasNaN:
		return math.NaN()
	case len(o.numbers) == 0:
		return nil
	case len(unsorted) == 1: // An incremental reduction asks after every number.
		place := sort.Search(o.sorted, func(i int) bool { return value.Less(unsorted[0], o.numbers[i]) })
		o.numbers = slices.Insert(o.numbers[:o.sorted], place, unsorted[0])
	case len(unsorted) > 1:
		value.SortByKeys(t, o.numbers, o.numbers, false)
	}
	o.sorted = len(o.numbers)
	return o.pick(o.numbers)
}

type last struct{ kept any }

func (l *last) Add(_ *value.Thread, v any) {
	if v != nil {
		l.kept = v
	}
}

func (l *last) Result(*value.Thread) any { return l.kept }

type first struct{ last }

func (f *first) Add(_ *value.Thread, v any) {
	if f.kept == nil {
		f.kept = v
	}
}

type distinct struct{ seen value.Set }

func (d *distinct) Add(_ *value.Thread, v any) {
	if v != nil {
		d.seen.Add(v)
	}
}

func (d *distinct) Result(*value.Thread) any { return d.seen.Len() }
