package reducer

import (
	"cmp"
	"math"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// numbers is the sums, maxima, minima, first or last values of every group, in memory without pointers.
// Only a group whose result is no int, float, date or short text has a fold of its own.
type numbers struct {
	empty  fold
	cells  []cell
	others []*fold
	// words has, by group, the texts that are longer than their cells show.
	words [][]byte
}

// cell is one group's result: None, an int, the bits of a float, the ordinal of a date, the microseconds of a
// datetime, the start of a text, or a position in others.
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
	if c.holds <= aFloat {
		a.holds, a.n, a.f = c.holds, c.n, c.float()
	} else {
		a.Add(t, s.result(t, group))
	}
	a.Add(t, v)
	if moment, ok := momentCell(a.result); ok && a.holds == boxed {
		*c = moment
		return
	}
	switch text, isText := a.result.(string); {
	case a.holds == nothing:
	case a.holds == anInt:
		*c = cell{anInt, a.n}
	case a.holds == aFloat:
		*c = floatCell(a.f)
	case a.holds == boxed && isText && len(text) <= longestWord:
		s.setWord(group, text)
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
	case aDate, aMoment:
		return c.moment()
	case aWord:
		return s.word(group)
	default:
		return s.others[c.n].Result(t)
	}
}

func (s *numbers) appendResult(column *stream.Column, group int) bool {
	switch c := s.cells[group]; c.holds {
	case anInt:
		column.AppendInt(c.n)
	case aFloat:
		column.AppendFloat(c.float())
	default:
		return false
	}
	return true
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
	case kind == stream.Values && hasNumberAt(rows.column.Values, rows.from):
		return s.addMixed(rows)
	case isSum:
		return rows.from
	case kind == stream.Strs:
		rows = rows.starting(s.addWords(rows))
	case kind == stream.Values:
		rows = rows.starting(s.addMoments(rows))
	}
	return s.passOver(rows)
}

// prefers says whether a value replaces the result, given how it compares with that.
func (s shortCut) prefers(order int) bool {
	return s == latest || s == greatest && order > 0 || s == least && order < 0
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
	cells := s.cells
	shortCut := s.empty.shortCut
	column := rows.column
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
		case shortCut == least:
			c.n = min(c.n, n)
		case shortCut == latest:
			c.n = n
		}
	}
	return rows.to
}

func (s *numbers) addFloats(rows batchRows) (reached int) {
	cells := s.cells
	shortCut := s.empty.shortCut
	column := rows.column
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
		case shortCut == greatest && f > c.float(), shortCut == least && f < c.float(), shortCut == latest:
			*c = floatCell(f)
		}
	}
	return rows.to
}

// passOver skips the values that are sure not to replace a boxed result.
func (s *numbers) passOver(rows batchRows) (reached int) {
	for i := rows.from; i < rows.to; i++ {
		c := s.cells[rows.group(i)]
		if s.empty.shortCut == earliest && c.holds != nothing {
			continue
		}
		if c.holds != boxed || s.others[c.n].holds != boxed {
			return i
		}
		if order, known := compareCell(rows.column, i, s.others[c.n].result); !known ||
			s.empty.shortCut.prefers(order) {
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
