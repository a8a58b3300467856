package stream

import (
	"slices"
	"strings"

	"marceau/internal/value"
)

// Append adds any value. The column stays unboxed while its values are of one type, or None.
func (c *Column) Append(v any) {
	switch typed := v.(type) {
	case nil:
		c.AppendNull()
		return
	case int:
		if c.becomes(Ints) {
			c.Ints = append(c.Ints, typed)
		}
	case bool:
		if c.becomes(Bools) {
			c.Ints = append(c.Ints, value.BoolToInt(typed))
		}
	case float64:
		if c.becomes(Floats) {
			c.Floats = append(c.Floats, typed)
		}
	case string:
		if c.becomes(Strs) {
			c.Strs = append(c.Strs, typed)
		}
	default:
		c.becomes(Values)
	}
	if c.Kind == Values {
		c.Values = append(c.Values, v)
	}
	c.PadNulls()
}

// AppendInt is Append without a box.
func (c *Column) AppendInt(n int) {
	if c.Kind != Ints {
		c.Append(n)
		return
	}
	c.Ints = append(c.Ints, n)
	c.noteValue()
}

// AppendFloat is Append without a box.
func (c *Column) AppendFloat(f float64) {
	if c.Kind != Floats {
		c.Append(f)
		return
	}
	c.Floats = append(c.Floats, f)
	c.noteValue()
}

// AppendStr is Append without a box, for a text that may be part of a large one.
func (c *Column) AppendStr(text string) {
	if c.Kind != Strs {
		c.Append(strings.Clone(text))
		return
	}
	c.Strs = append(c.Strs, text)
	c.noteValue()
}

// noteValue keeps Nulls as long as the column, which has gained a value.
func (c *Column) noteValue() {
	if c.HasNulls() {
		c.Nulls = append(c.Nulls, false)
	}
}

// AppendNull adds None.
func (c *Column) AppendNull() {
	if !c.Kind.IsScalar() && !c.becomes(Ints) {
		c.Values = append(c.Values, nil)
		return
	}
	c.appendZeros(1)
	c.SetNull(c.Len() - 1)
}

func (c *Column) appendZeros(count int) {
	switch c.Kind {
	case Floats:
		c.Floats = append(c.Floats, make([]float64, count)...)
	case Strs:
		c.Strs = append(c.Strs, make([]string, count)...)
	default:
		c.Ints = append(c.Ints, make([]int, count)...)
	}
}

// becomes gives the column a kind if its values allow that. If not, it boxes them.
func (c *Column) becomes(kind Kind) bool { return c.Kind == kind || c.change(kind) }

func (c *Column) change(kind Kind) bool {
	count := c.Len()
	allNull := len(c.Nulls) == count && !slices.Contains(c.Nulls, false)
	switch {
	case count == 0:
		c.Reset(kind)
		return true
	case allNull && kind.IsScalar():
		*c = Column{Kind: kind, Nulls: c.Nulls}
		c.appendZeros(count)
		return true
	case c.Kind != Values:
		values := make([]any, count)
		for i := range values {
			values[i] = c.Value(i)
		}
		*c = Column{Values: values}
	}
	return kind == Values
}

// AppendFrom adds a copy of a value of another column.
func (c *Column) AppendFrom(other *Column, i int) {
	switch {
	case other.Kind != c.Kind || other.IsNull(i):
		c.Append(other.Value(i))
	case c.Kind == Ints || c.Kind == Bools:
		c.Ints = append(c.Ints, other.Ints[i])
	case c.Kind == Floats:
		c.Floats = append(c.Floats, other.Floats[i])
	case c.Kind == Strs:
		c.Strs = append(c.Strs, strings.Clone(other.Strs[i]))
	default:
		c.Append(other.Value(i))
	}
	c.PadNulls()
}

// AppendRange adds some values of another column. Strings are not copied, so
// this is for one who keeps most of the text that they are parts of.
func (c *Column) AppendRange(other *Column, from, to int) {
	if !other.Kind.IsScalar() || !c.becomes(other.Kind) {
		for i := from; i < to; i++ {
			c.Append(other.Value(i))
		}
		return
	}
	if other.HasNulls() {
		c.Nulls = append(padded(c.Nulls, c.Len()), other.Nulls[from:to]...)
	}
	c.Ints = append(c.Ints, part(other.Ints, from, to)...)
	c.Floats = append(c.Floats, part(other.Floats, from, to)...)
	c.Strs = append(c.Strs, part(other.Strs, from, to)...)
	c.PadNulls()
}
