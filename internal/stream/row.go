// Package stream defines what flows between stages: rows, one at a time or in
// batches, and the buffered output that they end in.
package stream

import (
	"fmt"

	"marceau/internal/value"
)

// Row is one row. Its receiver may keep it.
type Row struct {
	// Value is what a stage emitted. A plain tuple or a list is the fields, and
	// anything else is the only field.
	Value  any
	Origin Origin
}

// Origin is the line of a file that a row came from. The zero Origin is none.
type Origin struct {
	File *string
	Line int
}

func (o Origin) String() string { return fmt.Sprintf("%s:%d", *o.File, o.Line) }

// Sink takes rows. An error asks the sender to stop, and to return that error.
type Sink func(Row) error

// Of makes a row of an emitted value.
func Of(v any) Row { return Row{Value: v} }

// With makes a row of a value that was computed from r.
func (r Row) With(v any) Row { return Row{v, r.Origin} }

// Spread gives the fields of a tuple or a list row. They must not be changed.
func (r Row) Spread() (fields []any, ok bool) {
	switch v := r.Value.(type) {
	case value.Tuple:
		return v, true
	case *value.List:
		return v.Items, true
	}
	return nil, false
}

// Fields gives the fields, which must not be changed.
func (r Row) Fields() value.Tuple {
	if fields, ok := r.Spread(); ok {
		return fields
	}
	return value.Tuple{r.Value}
}

// Lone gives the field of a row that has just one.
func (r Row) Lone() (field any, ok bool) {
	fields, spread := r.Spread()
	if !spread {
		return r.Value, true
	}
	if len(fields) == 1 {
		return fields[0], true
	}
	return nil, false
}

// Whole is the row as one value: its lone field, or else its tuple or list.
func (r Row) Whole() any {
	if field, ok := r.Lone(); ok {
		return field
	}
	return r.Value
}

// Key is a value by which rows are equal, and hash, as their fields do.
func (r Row) Key() any {
	if field, ok := r.Lone(); ok {
		if _, nested := value.AsTuple(field); !nested {
			return field
		}
	}
	return r.Fields()
}

// WithFields makes a row of the same kind as r, list or tuple.
func (r Row) WithFields(fields []any) Row {
	if _, isList := r.Value.(*value.List); isList {
		return r.With(&value.List{Items: fields})
	}
	return r.With(value.Tuple(fields))
}

// AppendText appends the row as a line of text, without its ending.
func (r Row) AppendText(text []byte) []byte { return value.AppendStr(text, r.Whole()) }
