package reducer

import (
	"cmp"
	"encoding/binary"
	"math"

	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// momentCell gives the cell of a date, or of a datetime without a zone.
func momentCell(v any) (cell, bool) {
	switch v := v.(type) {
	case datetime.Date:
		return cell{aDate, v.Ordinal}, true
	case datetime.DateTime:
		return cell{aMoment, v.Date.Ordinal*datetime.MicrosPerDay + v.Time.Micros}, v.Time.Zone == nil && !v.Time.Fold
	}
	return cell{}, false
}

func (c cell) moment() any {
	if c.holds == aDate {
		return datetime.Date{Ordinal: c.n}.Boxed()
	}
	return datetime.DateTime{Date: datetime.Date{Ordinal: c.n / datetime.MicrosPerDay},
		Time: datetime.Time{Micros: c.n % datetime.MicrosPerDay}}
}

func (s *numbers) addMoments(rows batchRows) (reached int) {
	for i := rows.from; i < rows.to; i++ {
		c, v := &s.cells[rows.group(i)], rows.column.Values[i]
		switch moment, ok := momentCell(v); {
		case v == nil:
		case !ok || c.holds != moment.holds && c.holds != nothing:
			return i
		case c.holds == nothing || s.empty.shortCut.prefers(cmp.Compare(moment.n, c.n)):
			*c = moment
		}
	}
	return rows.to
}

const (
	// A cell has so many bytes of a text and then its length, or one more than that for any longer one.
	bytesInCell = 7
	longestWord = 256
)

// wordStart gives a number that, unsigned, orders texts by their first bytes.
func wordStart(text string) int {
	var start [8]byte
	copy(start[:], text)
	start[bytesInCell] = byte(min(len(text), bytesInCell+1))
	return int(binary.BigEndian.Uint64(start[:]))
}

func (s *numbers) setWord(group int, text string) {
	s.cells[group] = cell{aWord, wordStart(text)}
	if len(text) > bytesInCell {
		for len(s.words) <= group {
			s.words = value.Append(s.words, nil)
		}
		s.words[group] = append(s.words[group][:0], text...)
	}
}

func (s *numbers) word(group int) string {
	start := binary.BigEndian.AppendUint64(nil, uint64(s.cells[group].n))
	if length := start[bytesInCell]; length <= bytesInCell {
		return string(start[:length])
	}
	return string(s.words[group])
}

func (s *numbers) addWords(rows batchRows) (reached int) {
	for i := rows.from; i < rows.to; i++ {
		group, text := rows.group(i), rows.column.Strs[i]
		switch c := s.cells[group]; {
		case rows.column.IsNull(i):
		case len(text) > longestWord || c.holds != aWord && c.holds != nothing:
			return i
		case c.holds == nothing || s.empty.shortCut.prefers(s.compareWord(text, group)):
			s.setWord(group, text)
		}
	}
	return rows.to
}

func (s *numbers) compareWord(text string, group int) int {
	order := cmp.Compare(uint(wordStart(text)), uint(s.cells[group].n))
	if order != 0 || len(text) <= bytesInCell {
		return order
	}
	return value.BoolToInt(text > string(s.words[group])) - value.BoolToInt(text < string(s.words[group]))
}

func hasNumberAt(values []any, i int) bool {
	if i == len(values) {
		return false
	}
	_, ok := numberCell(values[i])
	return ok
}

// numberCell gives the cell of a float, or of an int that a float holds exactly.
func numberCell(v any) (cell, bool) {
	const exact = 1 << 53
	switch v := v.(type) {
	case int:
		return cell{anInt, v}, -exact < v && v < exact
	case float64:
		return floatCell(v), !math.IsNaN(v)
	}
	return cell{}, false
}

func (c cell) number() float64 {
	if c.holds == anInt {
		return float64(c.n)
	}
	return c.float()
}

// addMixed is for ints among floats, as JSON has them.
func (s *numbers) addMixed(rows batchRows) (reached int) {
	for i := rows.from; i < rows.to; i++ {
		c, v := &s.cells[rows.group(i)], rows.column.Values[i]
		next, ok := numberCell(v)
		switch held := c.number(); {
		case v == nil:
		case ok && c.holds == nothing:
			*c = next
		case !ok || c.holds != anInt && c.holds != aFloat || !(math.Abs(held) < 1<<53):
			return i
		case s.empty.shortCut == sum && c.holds == anInt && next.holds == anInt:
			c.n += next.n
		case s.empty.shortCut == sum:
			*c = floatCell(held + next.number())
		case s.empty.shortCut.prefers(cmp.Compare(next.number(), held)):
			*c = next
		}
	}
	return rows.to
}
