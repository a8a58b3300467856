package stream

import (
	"slices"
	"strings"

	"marceau/internal/value"
)

// Column is one field of every row. Its Kind says which slice is in use.
type Column struct {
	Kind   Kind
	Ints   []int
	Floats []float64
	// Strs may be parts of a large block of text. Whoever keeps one copies it.
	Strs   []string
	Values []any
	// StrLists holds lists of strings, such as split makes.
	StrLists [][]string
	// Items holds the items of tuples of one length, which is not zero, or the cells of records.
	Items []Column
	// Layouts has the keys of records. Codes says which each has.
	Layouts *Layouts
	// Nulls is empty, or else marks the values that are None, whose places hold
	// zeros. Only a scalar kind has any.
	Nulls []bool
	// Dictionary, if set, says the same again: each value is the one at its position in Codes, or None for -1. Its
	// values cannot change, so what depends on a value alone may be worked out once for each. See IsCoded.
	Dictionary *Column
	Codes      []int32

	// An Unread column is the one at a position of some rows.
	unread   *unreadRows
	position int
}

// Kind is how a column holds its values. Value serves for any kind.
type Kind int

// The kinds of column.
const (
	Values Kind = iota
	Ints
	Floats
	Strs
	StrLists
	Bools   // Held in Ints, as 0 and 1.
	Tuples  // Held in Items.
	Records // Held in Items, and not all with the same keys.
	Unread  // Not parsed, since no stage was expected to read it.
)

// IsScalar tells the kinds that hold numbers or text.
func (k Kind) IsScalar() bool { return k == Ints || k == Floats || k == Strs || k == Bools }

// Reset empties the column.
func (c *Column) Reset(kind Kind) {
	*c = Column{Kind: kind, Ints: c.Ints[:0], Floats: c.Floats[:0], Strs: c.Strs[:0], Values: c.Values[:0],
		StrLists: c.StrLists[:0], Items: c.Items[:0], Nulls: c.Nulls[:0], Codes: c.Codes[:0]}
}

// ResetTuples empties the column, and makes it one of tuples of some length.
func (c *Column) ResetTuples(length int) {
	c.Reset(Tuples)
	c.Items = resized(c.Items, length)
	for j := range c.Items {
		c.Items[j].Reset(Values)
	}
}

// Len is the number of values.
func (c *Column) Len() int {
	switch {
	case c.Kind == Tuples:
		return c.Items[0].Len()
	case c.Kind == Records:
		return len(c.Codes)
	case c.unread != nil:
		return len(c.unread.at)
	}
	return len(c.Ints) + len(c.Floats) + len(c.Strs) + len(c.Values) + len(c.StrLists)
}

// IsCoded says whether Dictionary holds for every value, and has fewer than the column.
func (c *Column) IsCoded() bool {
	return c.Dictionary != nil && len(c.Codes) == c.Len() && c.Dictionary.Len() < len(c.Codes)
}

// HasNulls says whether Nulls is in use.
func (c *Column) HasNulls() bool { return len(c.Nulls) > 0 }

// IsNull says whether Nulls marks a value. A column of Values holds its own None.
func (c *Column) IsNull(i int) bool { return i < len(c.Nulls) && c.Nulls[i] }

// SetNull marks a value as None. PadNulls must be called once the column is full.
func (c *Column) SetNull(i int) {
	c.Nulls = padded(c.Nulls, i+1)
	c.Nulls[i] = true
}

// PadNulls makes Nulls as long as the column, if it is in use.
func (c *Column) PadNulls() {
	if c.HasNulls() {
		c.Nulls = padded(c.Nulls, c.Len())
	}
}

func padded(marks []bool, length int) []bool {
	if len(marks) >= length {
		return marks
	}
	return append(marks, make([]bool, length-len(marks))...)
}

// Value boxes a value.
func (c *Column) Value(i int) any {
	if c.IsNull(i) {
		return nil
	}
	switch c.Kind {
	case Ints:
		return c.Ints[i]
	case Bools:
		return c.Ints[i] != 0
	case Floats:
		return c.Floats[i]
	case Strs:
		return strings.Clone(c.Strs[i])
	case StrLists:
		items := make([]any, len(c.StrLists[i]))
		for j, s := range c.StrLists[i] {
			items[j] = strings.Clone(s)
		}
		return &value.List{Items: items}
	case Tuples:
		return tupleAt(c.Items, i)
	case Records:
		return c.recordAt(i)
	case Unread:
		return c.unread.source.Cell(c.position, c.unread.at[i])
	default:
		return c.Values[i]
	}
}

// Pick sets the column to the values of another at some positions, which may be
// the column's own Ints.
func (c *Column) Pick(from *Column, positions []int) {
	c.Reset(from.Kind)
	if from.HasNulls() {
		c.Nulls = pick(c.Nulls, from.Nulls, positions)
		if !slices.Contains(c.Nulls, true) {
			c.Nulls = c.Nulls[:0]
		}
	}
	switch from.Kind {
	case Ints, Bools:
		c.Ints = pick(c.Ints, from.Ints, positions)
	case Floats:
		c.Floats = pick(c.Floats, from.Floats, positions)
	case Strs:
		c.Strs = pick(c.Strs, from.Strs, positions)
	case StrLists:
		c.StrLists = pick(c.StrLists, from.StrLists, positions)
	case Values:
		c.Values = pick(c.Values, from.Values, positions)
	case Tuples:
		c.ResetTuples(len(from.Items))
		pickColumns(c.Items, from.Items, positions)
	case Records:
		c.ResetRecords(from.Layouts)
		c.Codes = pick(c.Codes, from.Codes, positions)
		pickColumns(c.Items, from.Items, positions)
	case Unread:
		c.setUnread(&unreadRows{from.unread.source, pick(nil, from.unread.at, positions)}, from.position)
	}
}

// PickOrNull is Pick with None for a negative position.
func (c *Column) PickOrNull(from *Column, positions []int) {
	if !slices.ContainsFunc(positions, func(position int) bool { return position < 0 }) {
		c.Pick(from, positions)
		return
	}
	c.Reset(from.Kind)
	for _, position := range positions {
		switch {
		case position < 0 || from.IsNull(position):
			c.AppendNull()
		case from.Kind == Ints:
			c.AppendInt(from.Ints[position])
		case from.Kind == Floats:
			c.AppendFloat(from.Floats[position])
		default:
			c.AppendRange(from, position, position+1)
		}
	}
}

func pick[T any](into, from []T, positions []int) []T {
	into = slices.Grow(into, len(positions))[:len(positions)]
	for i, position := range positions {
		into[i] = from[position]
	}
	return into
}

// cut narrows a copy of a column to some of its values.
func (c *Column) cut(from, to int) {
	c.Ints, c.Floats, c.Strs = part(c.Ints, from, to), part(c.Floats, from, to), part(c.Strs, from, to)
	c.Values, c.StrLists, c.Nulls = part(c.Values, from, to), part(c.StrLists, from, to), part(c.Nulls, from, to)
	if c.Kind == Records {
		c.Codes = c.Codes[from:to:to]
	} else {
		c.Dictionary, c.Codes = nil, nil
	}
	c.Items = slices.Clone(c.Items)
	for j := range c.Items {
		c.Items[j].cut(from, to)
	}
	if c.unread != nil {
		c.unread = &unreadRows{c.unread.source, c.unread.at[from:to]}
	}
}

// part cuts a slice that may not be in use.
func part[T any](all []T, from, to int) []T {
	if len(all) == 0 {
		return nil
	}
	return all[from:to:to]
}
