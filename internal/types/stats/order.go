package stats

import (
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Median is statistics.median of sorted values.
func Median(sorted []any) any {
	low, high := Middle(sorted)
	if len(sorted)%2 == 1 {
		return low
	}
	return value.Binary(syntax.Div, value.Binary(syntax.Add, low, high), 2)
}

// Middle gives the two middle ones of sorted values, or the one twice.
func Middle(sorted []any) (low, high any) {
	if len(sorted) == 0 {
		panic(Error.New("no median for empty data"))
	}
	return sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
}

// Percentile interpolates in sorted numbers, of which there must be some: 0 is
// the least and 100 the greatest. Where it falls on a number it gives that one as it is.
func Percentile(sorted []any, percent int) any {
	position := percent * (len(sorted) - 1)
	if position%100 == 0 {
		return sorted[position/100]
	}
	return Interpolate(sorted[position/100], sorted[position/100+1], position%100, 100)
}

// Interpolate goes part/whole of the way from low to high, as statistics.quantiles does.
func Interpolate(low, high any, part, whole int) any {
	weighted := value.Binary(syntax.Add, value.Binary(syntax.Mul, low, whole-part),
		value.Binary(syntax.Mul, high, part))
	return value.Binary(syntax.Div, weighted, whole)
}
