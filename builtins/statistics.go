package builtins

import (
	"math"
	"slices"

	"marceau/internal/base/libm"
	"marceau/internal/syntax"
	"marceau/internal/types/stats"
	"marceau/internal/value"
)

var regressionClass = value.NewTupleClass("LinearRegression", []string{"slope", "intercept"})

func init() { register("statistics", newStatistics) }

func newStatistics() *value.Module {
	m := value.NewModule("statistics",
		value.Pure("mean(data)", "The arithmetic mean, exactly rounded.", func(t *value.Thread, args []any) any {
			return momentsOf(t, args[0], true).Mean()
		}),
		value.Pure("fmean(data, weights=None)", "The mean as a float, with optional weights.", floatMean),
		value.Pure("geometric_mean(data)", "The nth root of the product.", geometricMean),
		value.Pure("harmonic_mean(data)", "The reciprocal of the mean of the reciprocals.", harmonicMean),
		value.Pure("median(data)", "The middle value, or the mean of the middle two.",
			func(t *value.Thread, args []any) any {
				return stats.Median(sortedData(t, args[0]))
			}),
		value.Pure("median_low(data)", "The middle value, or the lower of the middle two.",
			func(t *value.Thread, args []any) any {
				low, _ := stats.Middle(sortedData(t, args[0]))
				return low
			}),
		value.Pure("median_high(data)", "The middle value, or the higher of the middle two.",
			func(t *value.Thread, args []any) any {
				_, high := stats.Middle(sortedData(t, args[0]))
				return high
			}),
		value.Pure("mode(data)", "The first of the most common values.", func(t *value.Thread, args []any) any {
			if common := modes(t, args[0]); len(common) > 0 {
				return common[0]
			}
			panic(stats.Error.New("no mode for empty data"))
		}),
		value.Pure("multimode(data)", "A list of the most common values.", func(t *value.Thread, args []any) any {
			return &value.List{Items: modes(t, args[0])}
		}),
		value.Pure("quantiles(data, *, n=4, method='exclusive')", "The points that cut data into n equal parts.",
			quantiles),
		spreadFunction("variance(data, xbar=None)", "The variance of a sample.", (*stats.Moments).Variance,
			stats.Sample),
		spreadFunction("pvariance(data, mu=None)", "The variance of a population.", (*stats.Moments).Variance,
			stats.Population),
		spreadFunction("stdev(data, xbar=None)", "The standard deviation of a sample.", (*stats.Moments).Stdev,
			stats.Sample),
		spreadFunction("pstdev(data, mu=None)", "The standard deviation of a population.", (*stats.Moments).Stdev,
			stats.Population),
		value.Pure("covariance(x, y, /)", "The covariance of two samples.", func(t *value.Thread, args []any) any {
			x, y := pairedFloats(t, args)
			return dotProduct(centred(x), centred(y)) / float64(len(x)-1)
		}),
		value.Pure("correlation(x, y, /)", "Pearson's correlation, from -1 to 1.", correlation),
		value.Pure("linear_regression(x, y, /, *, proportional=False)", "The slope and intercept of the best line.",
			linearRegression),
	)
	m.Types(stats.Error)
	return m
}

func momentsOf(t *value.Thread, data any, meanOnly bool) *stats.Moments {
	moments := &stats.Moments{MeanOnly: meanOnly}
	for item := range value.Each(t, data) {
		moments.Add(item)
	}
	return moments
}

func spreadFunction(header, help string, measure func(*stats.Moments, stats.Basis, any) any,
	basis stats.Basis) *value.Builtin {
	return value.Pure(header, help, func(t *value.Thread, args []any) any {
		return measure(momentsOf(t, args[0], false), basis, args[1])
	})
}

func sortedData(t *value.Thread, data any) []any { return value.Sorted(t, data, nil, false) }

func floatsOf(t *value.Thread, data any) []float64 {
	items := value.Collect(t, data)
	floats := make([]float64, len(items))
	for i, item := range items {
		floats[i] = value.ToFloat(item)
	}
	return floats
}

func sumOfFloats(floats []float64) float64 {
	moments := stats.Moments{MeanOnly: true}
	for _, f := range floats {
		moments.Add(f)
	}
	return value.ToFloat(moments.Sum())
}

func meanOfFloats(floats []float64) float64 {
	if len(floats) == 0 {
		panic(stats.Error.New("a mean requires at least one data point"))
	}
	return sumOfFloats(floats) / float64(len(floats))
}

func dotProduct(x, y []float64) float64 {
	products := make([]float64, len(x))
	for i := range x {
		products[i] = x[i] * y[i]
	}
	return sumOfFloats(products)
}

func centred(floats []float64) []float64 {
	mean, deviations := meanOfFloats(floats), slices.Clone(floats)
	for i := range deviations {
		deviations[i] -= mean
	}
	return deviations
}

func floatMean(t *value.Thread, args []any) any {
	data := floatsOf(t, args[0])
	if args[1] == nil {
		return meanOfFloats(data)
	}
	weights := floatsOf(t, args[1])
	total := sumOfFloats(weights)
	if len(weights) != len(data) || total == 0 {
		panic(stats.Error.New("there must be a weight for each value, and their sum must not be zero"))
	}
	return dotProduct(data, weights) / total
}

func geometricMean(t *value.Thread, args []any) any {
	logs := floatsOf(t, args[0])
	for i, f := range logs {
		if f <= 0 {
			panic(stats.Error.New("geometric mean requires positive numbers"))
		}
		logs[i] = libm.Log(f)
	}
	return libm.Exp(meanOfFloats(logs))
}

func harmonicMean(t *value.Thread, args []any) any {
	data := value.Collect(t, args[0])
	if slices.ContainsFunc(data, func(item any) bool { return value.Less(item, 0) }) {
		panic(stats.Error.New("harmonic mean does not support negative values"))
	} else if len(data) == 1 {
		return data[0]
	}
	reciprocals := stats.Moments{MeanOnly: true}
	for _, item := range data {
		if !value.Truth(item) {
			return 0
		}
		reciprocals.Add(value.Binary(syntax.Div, 1, item))
	}
	return reciprocals.InverseMean()
}

func modes(t *value.Thread, data any) []any {
	var counts value.Table[int]
	most := 0
	for item := range value.Each(t, data) {
		count, _ := counts.Insert(item)
		*count++
		most = max(most, *count)
	}
	var common []any
	for item, count := range counts.All() {
		if count == most {
			common = append(common, item)
		}
	}
	return common
}

func quantiles(t *value.Thread, args []any) any {
	data := sortedData(t, args[0])
	n := value.ToInt(args[1])
	method := value.ToStr(args[2], "method")
	switch {
	case n < 1:
		panic(stats.Error.New("n must be at least 1"))
	case len(data) < 2:
		panic(stats.Error.New("must have at least two data points"))
	case method != "exclusive" && method != "inclusive":
		panic(value.ValueError.New("Unknown method: %s", value.Repr(method)))
	}
	value.CheckSize(n, value.ItemSize)
	points := make([]any, n-1)
	for i := range points {
		t.Poll()
		position := (i + 1) * (len(data) - 1) // In nths of the gap between two values.
		if method == "exclusive" {
			position = (i+1)*(len(data)+1) - n
		}
		below := min(max(position/n, 0), len(data)-2)
		points[i] = stats.Interpolate(data[below], data[below+1], position-below*n, n)
	}
	return &value.List{Items: points}
}

func pairedFloats(t *value.Thread, args []any) (x, y []float64) {
	x, y = floatsOf(t, args[0]), floatsOf(t, args[1])
	if len(x) != len(y) || len(x) < 2 {
		panic(stats.Error.New("x and y must have the same number of data points, and at least two"))
	}
	return x, y
}

func correlation(t *value.Thread, args []any) any {
	x, y := pairedFloats(t, args)
	x, y = centred(x), centred(y)
	scale := math.Sqrt(dotProduct(x, x) * dotProduct(y, y))
	if scale == 0 {
		panic(stats.Error.New("at least one of the inputs is constant"))
	}
	return dotProduct(x, y) / scale
}

func linearRegression(t *value.Thread, args []any) any {
	x, y := pairedFloats(t, args)
	var meanX, meanY float64
	if !value.Truth(args[2]) {
		meanX = meanOfFloats(x)
		meanY = meanOfFloats(y)
		x = centred(x)
		y = centred(y)
	}
	squares := dotProduct(x, x)
	if squares == 0 {
		panic(stats.Error.New("x is constant"))
	}
	slope := dotProduct(x, y) / squares
	return regressionClass.New(slope, meanY-float64(slope*meanX))
}
