package infer

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
)

// Convert gives a column of text its type. It gives the first cell that does not fit and its position, or else -1.
func (t Type) Convert(column *stream.Column) (misfit int, cell string) {
	cells := column.Strs
	switch t.Kind {
	case Text:
		for i, text := range cells {
			if text == "" {
				column.SetNull(i)
			}
		}
		column.PadNulls()
		return -1, ""
	case Int:
		column.Reset(stream.Ints)
		column.Ints = slices.Grow(column.Ints, len(cells))
	case Float:
		column.Reset(stream.Floats)
		column.Floats = slices.Grow(column.Floats, len(cells))
	default:
		column.Reset(stream.Values)
	}
	misfit = -1
	var dates dateCache
	for i := t.appendQuickly(column, cells, 0); i < len(cells); i = t.appendQuickly(column, cells, i+1) {
		text := cells[i]
		if text == "" {
			column.AppendNull()
			continue
		}
		v, fits := dates.parse(t, text)
		column.Append(v)
		if !fits && misfit < 0 {
			misfit, cell = i, text
		}
	}
	column.PadNulls()
	return misfit, cell
}

// appendQuickly appends the usual cells from a position on, and gives the position of the first that is not usual.
func (t Type) appendQuickly(column *stream.Column, cells []string, i int) int {
	switch {
	case t.Kind == Int && column.Kind == stream.Ints:
		ints := column.Ints
		for ; i < len(cells); i++ {
			n, ok := quickInt(cells[i])
			if !ok {
				break
			}
			ints = append(ints, n)
		}
		column.Ints = ints
	case t.Kind == Float && column.Kind == stream.Floats:
		floats := column.Floats
		for ; i < len(cells); i++ {
			f, ok := quickFloat(cells[i], t.mark)
			if !ok {
				f, ok = longFloat(cells[i], t.mark)
			}
			if !ok {
				break
			}
			floats = append(floats, f)
		}
		column.Floats = floats
	case (t.Kind == Date || t.Kind == DateTime) && column.Kind == stream.Values:
		for ; i < len(cells); i++ {
			moment, ok := quickMoment(cells[i])
			if _, isDate := moment.(datetime.Date); !ok || isDate != (t.Kind == Date) {
				break
			}
			column.Values = append(column.Values, moment)
		}
	}
	return i
}

// dateCache spares a day that comes again its parsing, and its box.
type dateCache map[string]any

func (c *dateCache) parse(t Type, cell string) (v any, fits bool) {
	if t.Kind != Date {
		return t.Parse(cell)
	}
	if known, ok := (*c)[cell]; ok {
		return known, true
	}
	v, fits = t.Parse(cell)
	if *c == nil {
		*c = dateCache{}
	}
	if fits {
		(*c)[cell] = v
	}
	return v, fits
}
