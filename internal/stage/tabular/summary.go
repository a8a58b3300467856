package tabular

import (
	"math/big"
	"slices"
	"strings"

	"marceau/internal/eval/reducer"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// SummaryHeadings names the cells that a Summary gives.
var SummaryHeadings = []string{"column", "type", "count", "missing", "distinct", "min", "max", "mean", "median"}

// Summary is what describe learns of one column.
type Summary struct {
	types    []*value.Type
	count    int
	distinct reducer.Accumulator
	// statistics has min, max, mean and median, with nil for one that the values do not allow.
	statistics []reducer.Accumulator
}

// The position of the first statistic that needs numbers.
const firstNumeric = 2

// NewSummary makes that of a column with no value so far.
func NewSummary() *Summary {
	return &Summary{distinct: reducer.Summary("distinct")(), statistics: []reducer.Accumulator{
		reducer.Named("min")(), reducer.Named("max")(), reducer.Summary("mean")(), reducer.Summary("median")(),
	}}
}

// Add takes one more cell.
func (s *Summary) Add(t *value.Thread, cell any) {
	if cell == nil {
		return
	}
	s.count++
	if typ := value.TypeOf(cell); !slices.Contains(s.types, typ) {
		s.types = append(s.types, typ)
		if !isNumber(cell) {
			clear(s.statistics[firstNumeric:])
		}
	}
	s.distinct.Add(t, record.ByValue(cell))
	for i, statistic := range s.statistics {
		if statistic != nil && t.Catch(value.TypeError, func() { statistic.Add(t, cell) }) != nil {
			s.statistics[i] = nil
		}
	}
}

func isNumber(v any) bool {
	switch v.(type) {
	case int, float64, *big.Int, value.Real:
		return true
	}
	return false
}

// Cells gives the description of a column in a table of some length.
func (s *Summary) Cells(t *value.Thread, column string, rows int) []any {
	cells := []any{column, s.typeName(), s.count, rows - s.count, s.distinct.Result(t)}
	for _, statistic := range s.statistics {
		var result any
		if statistic != nil {
			_ = t.Catch(value.TypeError, func() { result = statistic.Result(t) }) // None says that there is none.
		}
		cells = append(cells, result)
	}
	return cells
}

// typeName lists the types of the values, of which ints among floats are not worth a mention.
func (s *Summary) typeName() any {
	var names []string
	for _, typ := range s.types {
		if typ != value.IntType || !slices.Contains(s.types, value.FloatType) {
			names = append(names, typ.Name)
		}
	}
	if names == nil {
		return nil
	}
	return strings.Join(names, " | ")
}
