package infer

import "marceau/internal/stream"

// Convert gives a column of text its type. It finds the first cell that does not fit, or gives -1.
func (t Type) Convert(column *stream.Column) (misfit int, cell string) {
	cells := column.Strs
	column.Reset(stream.Values)
	misfit = -1
	for i, text := range cells {
		if n, ok := quickInt(text); ok && t.Kind == Int {
			column.Values = append(column.Values, n)
			continue
		}
		v, fits := t.Parse(text)
		column.Values = append(column.Values, v)
		if !fits && misfit < 0 {
			misfit, cell = i, text
		}
	}
	return misfit, cell
}
