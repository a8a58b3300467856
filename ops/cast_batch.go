package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// columnCast is cast's Transform. It converts plain numbers a column at a time, and leaves any other batch to rows.
type columnCast struct {
	types     []any
	rows      op.Transform
	converted []stream.Column
	out       stream.Batch
}

func (c *columnCast) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if !in.HasFields() {
		return c.rows.Run(t, in, made)
	}
	c.out.Share(stream.Shape{}, in.Columns...)
	for j := range min(len(c.types), len(in.Columns)) {
		column, ok := castColumn(&c.converted[j], &in.Columns[j], c.types[j])
		if !ok {
			return c.rows.Run(t, in, made)
		}
		c.out.Columns[j] = *column
	}
	made.Out = &c.out
	made.OneEach(in.Len())
	return true
}

func castColumn(into, from *stream.Column, typ any) (_ *stream.Column, ok bool) {
	switch kind := from.Kind; {
	case typ == value.StrType && kind == stream.Strs, typ == value.IntType && kind == stream.Ints,
		typ == value.FloatType && kind == stream.Floats:
		return from, true
	case from.HasNulls():
	case typ == value.IntType && kind == stream.Strs:
		into.Reset(stream.Ints)
		into.Ints, ok = convertAll(into.Ints, from.Strs, value.ParseSmallInt)
	case typ == value.FloatType && kind == stream.Strs:
		into.Reset(stream.Floats)
		into.Floats, ok = convertAll(into.Floats, from.Strs, value.ParseFloat)
	case typ == value.FloatType && kind == stream.Ints:
		into.Reset(stream.Floats)
		into.Floats, ok = convertAll(into.Floats, from.Ints, func(n int) (float64, bool) { return float64(n), true })
	}
	return into, ok
}

func convertAll[From, To any](into []To, from []From, convert func(From) (To, bool)) (_ []To, ok bool) {
	for _, v := range from {
		converted, ok := convert(v)
		if !ok {
			return into, false
		}
		into = append(into, converted)
	}
	return into, true
}
