package tabular

import (
	"errors"
	"math/big"
	"slices"
	"strings"

	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

var describeHeadings = []string{"column", "type", "count", "missing", "distinct", "min", "max", "mean", "median"}

type description struct {
	call      *op.Call
	columns   record.Union
	summaries []*summary
	rows      int
	view      record.View
	part      stream.Batch
}

// Describe is the stage of describe.
func Describe(c *op.Call) op.Stage {
	d := &description{call: c}
	c.OutputColumns = func() []string { return describeHeadings }
	return op.Stage{Push: EachRecord(c, d.push), PushBatch: d.pushBatch, End: d.end}
}

// placesOf gives the position of each column's summary.
func (d *description) placesOf(columns *record.Columns) []int {
	places := d.columns.Add(columns)
	for len(d.summaries) < len(d.columns.Names()) {
		d.summaries = append(d.summaries, newSummary())
	}
	return places
}

func (d *description) push(r Record) error {
	d.rows++
	for i, place := range d.placesOf(r.Columns) {
		d.summaries[place].add(d.call.Thread, &stream.Column{Values: r.Cells[i : i+1]})
	}
	return nil
}

func (d *description) pushBatch(b *stream.Batch, from, to int) (int, error) {
	d.part.View(b, from, to)
	if b.Single || !d.view.Set(&d.part) {
		return 0, nil
	}
	d.rows += to - from
	for i, place := range d.placesOf(d.view.Columns) {
		d.summaries[place].add(d.call.Thread, d.view.Column(i))
	}
	return to - from, nil
}

func (d *description) end() error {
	if d.rows == 0 {
		d.placesOf(value.NewTableClass(d.call.InputColumns()))
	}
	described := value.NewTableClass(describeHeadings)
	for i, name := range d.columns.Names() {
		s := d.summaries[i]
		cells := s.appendStatistics(d.call.Thread, []any{name, s.typeName(), s.count, d.rows - s.count})
		if err := d.call.EmitValue(described.NewRecord(cells)); err != nil {
			return err
		}
	}
	return nil
}

// summary is what has been learnt of one column.
type summary struct {
	types []*value.Type
	count int
	// statistics has distinct, min, max, mean and median, with nil for one that the values do not allow.
	statistics [5]*reducer.Groups
}

// firstNumeric is the position of the first statistic that needs numbers.
const firstNumeric = 3

func newSummary() *summary {
	s := &summary{}
	for i, name := range describeHeadings[len(describeHeadings)-len(s.statistics):] {
		s.statistics[i] = reducer.NewGroups([]reducer.Reducer{reducerOf(name, 1)})
	}
	return s
}

func (s *summary) add(t *value.Thread, column *stream.Column) {
	s.countTypes(column)
	for i, statistic := range s.statistics {
		if statistic == nil {
			continue
		}
		fields := []*stream.Column{column}
		if i == 0 {
			fields[0] = asKeys(column)
		}
		if _, failures := statistic.AddBatch(t, nil, fields, 0, column.Len()); failures != nil {
			passOverTypeError(failures[0].Err)
			s.statistics[i] = nil
		}
	}
}

// passOverTypeError raises any other failure. That one only says that a statistic does not suit the values.
func passOverTypeError(failure error) {
	if raised, ok := errors.AsType[*value.Exception](failure); failure != nil &&
		(!ok || raised.Class != value.TypeError) {
		panic(failure)
	}
}

func (s *summary) countTypes(column *stream.Column) {
	typeIsKnown := false
	for i := range column.Len() {
		if column.IsNull(i) {
			continue
		}
		if !typeIsKnown {
			cell := column.Value(i)
			if cell == nil {
				continue
			}
			s.addType(cell)
			typeIsKnown = column.Kind.IsScalar()
		}
		s.count++
	}
}

func (s *summary) addType(cell any) {
	if typ := value.TypeOf(cell); !slices.Contains(s.types, typ) {
		s.types = append(s.types, typ)
	}
	switch cell.(type) {
	case int, float64, *big.Int, value.Real:
	default:
		clear(s.statistics[firstNumeric:])
	}
}

func (s *summary) appendStatistics(t *value.Thread, cells []any) []any {
	for _, statistic := range s.statistics {
		var result any
		if statistic != nil {
			passOverTypeError(t.Try(func() { result = statistic.Row(t, 0)[0] }))
		}
		cells = append(cells, result)
	}
	return cells
}

// typeName lists the types of the values, of which ints among floats are not worth a mention.
func (s *summary) typeName() any {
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
