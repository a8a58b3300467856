package op

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// dayMemo has what a map or a select of one date has made of each day. A table has few days, and many rows for each.
type dayMemo struct {
	// changes is the count of changed values for which it holds.
	changes uint64
	// places has, for each day from the first, its row in results plus one, or zero.
	first   int
	places  []int32
	results stream.Batch
	// passes has the results of a select.
	passes []bool
	// useless is set once the function has given something that cannot be shared, or the days have been too many.
	useless bool

	fresh, out stream.Batch
	made       stream.Made
	rows       []int
}

// memoDays is how many days are remembered, around the first that is met.
const memoDays = 1 << 15

// run is the Run of a Transform, if the batch is of dates alone. Compute is the Run that it spares.
func (m *dayMemo) run(t *value.Thread, in *stream.Batch, selects bool, made *stream.Made,
	compute func(in *stream.Batch, made *stream.Made) bool) bool {
	days := in.Columns[0].Values
	if m.useless || len(in.Columns) > 1 || len(days) < FewRows || in.Names() != nil {
		return false
	}
	if !m.findFresh(days, t.InterpreterLock().Changes()) || m.fresh.Len() > 0 && !m.learn(selects, compute) {
		m.useless = true
		return false
	}
	made.From = made.From[:0]
	made.Failed = made.Failed[:0]
	made.Out = &m.out
	if !selects {
		made.OneEach(len(days))
		m.out.Pick(&m.results, m.rows)
		return true
	}
	for i, row := range m.rows {
		if m.passes[row] {
			made.From = append(made.From, i)
		}
	}
	m.out.Pick(in, made.From)
	return true
}

// findFresh sets the row of each day in the results, and lists the days that have yet to get theirs.
func (m *dayMemo) findFresh(days []any, changes uint64) bool {
	first, isDate := days[0].(datetime.Date)
	if !isDate {
		return false
	}
	if m.places == nil || m.changes != changes {
		*m = dayMemo{changes: changes, first: first.Ordinal - memoDays/2, places: make([]int32, memoDays)}
	}
	m.fresh.Reset(stream.Shape{}, 1, stream.Values)
	m.rows = m.rows[:0]
	fresh, known := &m.fresh.Columns[0], len(m.passes)+m.results.Len()
	for _, v := range days {
		day, isDate := v.(datetime.Date)
		at := day.Ordinal - m.first
		if !isDate || at < 0 || at >= memoDays {
			return false
		}
		if m.places[at] == 0 {
			fresh.Values = append(fresh.Values, v)
			m.places[at] = int32(known + len(fresh.Values))
		}
		m.rows = append(m.rows, int(m.places[at]-1))
	}
	return true
}

func (m *dayMemo) learn(selects bool, compute func(in *stream.Batch, made *stream.Made) bool) bool {
	m.useless = true // In case the work is cut short.
	if !compute(&m.fresh, &m.made) || len(m.made.Failed) > 0 {
		return false
	}
	m.useless = false
	if selects {
		known := len(m.passes)
		m.passes = append(m.passes, make([]bool, m.fresh.Len())...)
		for _, i := range m.made.From {
			m.passes[known+i] = true
		}
		return true
	}
	out := m.made.Out
	if m.results.Len() == 0 {
		m.results.Reset(out.Shape, len(out.Columns), stream.Values)
	}
	if out.Shape != m.results.Shape || len(out.Columns) != len(m.results.Columns) ||
		slices.ContainsFunc(out.Columns, mayChange) {
		return false
	}
	for j := range out.Columns {
		for i := range out.Len() {
			m.results.Columns[j].Append(out.Columns[j].Value(i))
		}
	}
	return true
}

// mayChange says whether a column may have a value that rows cannot share.
func mayChange(column stream.Column) bool {
	return !column.Kind.IsScalar() &&
		(column.Kind != stream.Values || slices.ContainsFunc(column.Values, func(v any) bool {
			switch v.(type) {
			case nil, bool, int, float64, string, datetime.Date:
				return false
			}
			return true
		}))
}
