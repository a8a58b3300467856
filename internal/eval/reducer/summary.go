package reducer

import (
	"math/big"
	"strconv"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/types/stats"
	"marceau/internal/value"
)

// summaries are the reducers that marcel lacks, but for the percentiles.
var summaries = map[string]Reducer{
	"mean":     func() Accumulator { return &moments{Moments: stats.Moments{MeanOnly: true}} },
	"stdev":    func() Accumulator { return new(moments) },
	"median":   func() Accumulator { return &ordered{pick: stats.MedianOf} },
	"first":    picking(earliest),
	"last":     picking(latest),
	"distinct": newDistinct,
}

// Summary finds a reducer that marcel lacks, or gives nil. All of them pass over
// None, and all but distinct give None when they have too few values.
func Summary(name string) Reducer {
	percent, err := strconv.Atoi(strings.TrimPrefix(name, "p"))
	if err != nil || percent < 0 || percent > 100 || name != "p"+strconv.Itoa(percent) {
		return summaries[name]
	}
	pick := func(count int, ranked func(int) any) any { return stats.Percentile(count, ranked, percent) }
	return func() Accumulator { return &ordered{pick: pick} }
}

// picking makes first or last.
func picking(which shortCut) Reducer {
	next := choose(func(_, _ any) bool { return which == latest })
	return func() Accumulator { return &fold{next: next, shortCut: which} }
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

// allMoments holds those of every group side by side.
type allMoments struct {
	empty moments
	all   []moments
}

func (a *allMoments) addGroup()                             { a.all = value.Append(a.all, a.empty) }
func (a *allMoments) add(t *value.Thread, group int, v any) { a.all[group].Add(t, v) }
func (a *allMoments) result(t *value.Thread, group int) any { return a.all[group].Result(t) }

func (a *allMoments) addUnboxed(rows batchRows) int {
	column := rows.column
	for i := rows.from; i < rows.to; i++ {
		switch m := &a.all[rows.group(i)]; {
		case column.IsNull(i):
		case column.Kind == stream.Ints:
			m.AddInt(column.Ints[i])
		case column.Kind == stream.Floats && !m.HasDecimals():
			m.AddFloat(column.Floats[i])
		default:
			return i
		}
	}
	return rows.to
}
