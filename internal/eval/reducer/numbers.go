package reducer

import (
	"cmp"
	"math"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// numbers is the sums, maxima or minima of every group, in memory without pointers.
// Only a group whose result is no int, float or date has a fold of its own.
type numbers struct {
	empty  fold
	cells  []cell
	others []*fold
}

// cell is one group's result: None, an int, the bits of a float, the ordinal of a date, or a position in others.
type cell struct {
	holds holding
	n     int
}

func floatCell(f float64) cell { return cell{aFloat, int(math.Float64bits(f))} }
func (c cell) float() float64  { return math.Float64frombits(uint64(c.n)) }

func (s *numbers) addGroup() { s.cells = value.Append(s.cells, cell{}) }

func (s *numbers) add(t *value.Thread, group int, v any) {
	c := &s.cells[group]
	if c.holds == boxed {
		s.others[c.n].Add(t, v)
		return
	}
	a := s.empty
	if c.holds == aDate {
		a.Add(t, datetime.Date{Ordinal: c.n})
	} else {
		a.holds, a.n, a.f = c.holds, c.n, c.float()
	}
	a.Add(t, v)
	if date, ok := a.result.(datetime.Date); ok && a.holds == boxed {
		*c = cell{aDate, date.Ordinal}
		return
	}
	switch a.holds {
	case nothing:
	case anInt:
		*c = cell{anInt, a.n}
	case aFloat:
		*c = floatCell(a.f)
	default:
		*c = cell{boxed, len(s.others)}
		s.others = append(s.others, new(a))
	}
}

func (s *numbers) result(t *value.Thread, group int) any {
	switch c := s.cells[group]; c.holds {
	case nothing:
		return nil
	case anInt:
		return c.n
	case aFloat:
		return c.float()
	case aDate:
		return datetime.Date{Ordinal: c.n}
	default:
		return s.others[c.n].Result(t)
	}
}

func (s *numbers) addUnboxed(rows batchRows) int {
	kind, isSum := rows.column.Kind, s.empty.shortCut == sum
	switch {
	case kind == stream.Ints && isSum && rows.groups == nil && !rows.column.HasNulls() && s.cells[0].holds == anInt:
		return s.cells[0].sumInts(rows)
	case kind == stream.Ints:
		return s.addInts(rows)
	case kind == stream.Floats:
		return s.addFloats(rows)
	case isSum:
		return rows.from
	}
	return s.passOver(rows.starting(s.addDates(rows)))
}

// addDates is for a maximum or a minimum.
func (s *numbers) addDates(rows batchRows) (reached int) {
	if rows.column.Kind != stream.Values {
		return rows.from
	}
	for i := rows.from; i < rows.to; i++ {
		c := &s.cells[rows.group(i)]
		date, isDate := rows.column.Values[i].(datetime.Date)
		switch {
		case !isDate || c.holds != aDate:
			return i
		case s.empty.shortCut == greatest:
			c.n = max(c.n, date.Ordinal)
		default:
			c.n = min(c.n, date.Ordinal)
		}
	}
	return rows.to
}

func (c *cell) sumInts(rows batchRows) (reached int) {
	total := c.n
	for i, n := range rows.column.Ints[rows.from:rows.to] {
		next, ok := value.AddInts(total, n)
		if !ok {
			c.n = total
			return rows.from + i
		}
		total = next
	}
	c.n = total
	return rows.to
}

func (s *numbers) addInts(rows batchRows) (reached int) {
	cells, shortCut, column := s.cells, s.empty.shortCut, rows.column
	for i := rows.from; i < rows.to; i++ {
		c, n := &cells[rows.group(i)], column.Ints[i]
		switch {
		case column.IsNull(i):
		case c.holds == nothing:
			*c = cell{anInt, n}
		case c.holds != anInt:
			return i
		case shortCut == sum:
			total, ok := value.AddInts(c.n, n)
			if !ok {
				return i
			}
			c.n = total
		case shortCut == greatest:
			c.n = max(c.n, n)
		default:
			c.n = min(c.n, n)
		}
	}
	return rows.to
}

func (s *numbers) addFloats(rows batchRows) (reached int) {
	cells, shortCut, column := s.cells, s.empty.shortCut, rows.column
	for i := rows.from; i < rows.to; i++ {
		c, f := &cells[rows.group(i)], column.Floats[i]
		switch {
		case column.IsNull(i):
		case c.holds == nothing:
			*c = floatCell(f)
		case c.holds != aFloat:
			return i
		case shortCut == sum:
			*c = floatCell(c.float() + f)
		case shortCut == greatest && f > c.float(), shortCut == least && f < c.float():
			*c = floatCell(f)
		}
	}
	return rows.to
}

// passOver skips the texts and tuples that are sure not to replace a maximum or a minimum.
func (s *numbers) passOver(rows batchRows) (reached int) {
	wins := 1
	if s.empty.shortCut == least {
		wins = -1
	}
	for i := rows.from; i < rows.to; i++ {
		c := s.cells[rows.group(i)]
		if c.holds != boxed || s.others[c.n].holds != boxed {
			return i
		}
		if order, known := compareCell(rows.column, i, s.others[c.n].result); !known || order == wins {
			return i
		}
	}
	return rows.to
}

// compareCell orders a value of a column against another, where both are of one plain type.
func compareCell(column *stream.Column, i int, other any) (order int, known bool) {
	if column.IsNull(i) {
		return 0, false
	}
	switch other := other.(type) {
	case int:
		if column.Kind == stream.Ints {
			return cmp.Compare(column.Ints[i], other), true
		}
	case float64:
		if column.Kind == stream.Floats {
			return cmp.Compare(column.Floats[i], other), !math.IsNaN(column.Floats[i]) && !math.IsNaN(other)
		}
	case string:
		if column.Kind == stream.Strs {
			return cmp.Compare(column.Strs[i], other), true
		}
	case value.Tuple:
		known = column.Kind == stream.Tuples && len(column.Items) == len(other)
		for j := 0; known && order == 0 && j < len(other); j++ {
			order, known = compareCell(&column.Items[j], i, other[j])
		}
	}
	return order, known
}
