package extsort

import (
	"math"
	"slices"

	"marceau/internal/stream"
)

// contenders finds the rows of a batch that may be among the first few, going by a number at the start of each key.
type contenders struct {
	// ranks has that number, or its opposite, so that the least comes first. Best has the least so far, in order.
	ranks, best []float64
	rows        []int
}

// mostContenders is the greatest Limit for which that pays.
const mostContenders = 100

// of gives all the rows, unless every key is sure to have an encoding of the same types.
func (c *contenders) of(b *stream.Batch, keys *stream.Column, order Order) []int {
	fields := b.Columns
	switch {
	case keys == nil && !b.HasFields():
		return stream.Positions(b.Len())
	case keys != nil && keys.Kind == stream.Tuples:
		fields = keys.Items
	case keys != nil:
		fields = []stream.Column{*keys}
	}
	if order.Limit > min(mostContenders, b.Len()) || fields[0].Kind == stream.Strs || len(fields) > maxKeyCells/2 ||
		slices.ContainsFunc(fields, mayLackEncoding) {
		return stream.Positions(b.Len())
	}
	c.rank(&fields[0], order.Descending)
	worst := c.cutoff(order.Limit)
	c.rows = c.rows[:0]
	for i, rank := range c.ranks {
		if rank <= worst {
			c.rows = append(c.rows, i)
		}
	}
	return c.rows
}

func mayLackEncoding(column stream.Column) bool {
	return !column.Kind.IsScalar() || column.HasNulls() || slices.ContainsFunc(column.Floats, math.IsNaN) ||
		slices.ContainsFunc(column.Strs, func(text string) bool { return !fitsCell(text) })
}

func (c *contenders) rank(numbers *stream.Column, descending bool) {
	sign := 1.0
	if descending {
		sign = -1
	}
	c.ranks = c.ranks[:0]
	for _, n := range numbers.Ints {
		c.ranks = append(c.ranks, sign*float64(n))
	}
	for _, f := range numbers.Floats {
		c.ranks = append(c.ranks, sign*f)
	}
}

// cutoff gives the rank that so many rows reach. It works inwards, so as to meet the best early in sorted input.
func (c *contenders) cutoff(count int) float64 {
	c.best = append(c.best[:0], slices.Repeat([]float64{math.Inf(1)}, count)...)
	for n := range c.ranks {
		i := n / 2
		if n%2 == 1 {
			i = len(c.ranks) - 1 - i
		}
		if rank := c.ranks[i]; rank < c.best[count-1] {
			place, _ := slices.BinarySearch(c.best, rank)
			c.best = slices.Insert(c.best[:count-1], place, rank)
		}
	}
	return c.best[count-1]
}
