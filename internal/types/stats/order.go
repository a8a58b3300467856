package stats

import (
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Median is statistics.median of sorted values.
func Median(sorted []any) any {
	low, high := Middle(sorted)
	return MedianOf(2-len(sorted)%2, func(rank int) any { return [...]any{low, high}[rank] })
}

// MedianOf is Median for some values, of which ranked finds one by its position in their order.
func MedianOf(count int, ranked func(rank int) any) any {
	low := ranked((count - 1) / 2)
	if count%2 == 1 {
		return low
	}
	return value.Binary(syntax.Div, value.Binary(syntax.Add, low, ranked(count/2)), 2)
}

// Middle gives the two middle ones of sorted values, or the one twice.
func Middle(sorted []any) (low, high any) {
	if len(sorted) == 0 {
		panic(Error.New("no median for empty data"))
	}
	return sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
}

// Percentile interpolates in some numbers, given as for MedianOf: 0 is the least
// and 100 the greatest. Where it falls on a number it gives that one as it is.
func Percentile(count int, ranked func(rank int) any, percent int) any {
	position := percent * (count - 1)
	if position%100 == 0 {
		return ranked(position / 100)
	}
	return Interpolate(ranked(position/100), ranked(position/100+1), position%100, 100)
}

// Interpolate goes part/whole of the way from low to high, as statistics.quantiles does.
func Interpolate(low, high any, part, whole int) any {
	weighted := value.Binary(syntax.Add, value.Binary(syntax.Mul, low, whole-part),
		value.Binary(syntax.Mul, high, part))
	return value.Binary(syntax.Div, weighted, whole)
}
