package value

import "slices"

// looseField finds the field that an attribute of an o record names loosely, as one of a table's line would.
// It comes after every other attribute, and only where the lack of one would be an error.
func looseField(v any, name string) (field any, ok bool) {
	d, isDict := v.(*Dict)
	if !isDict || !d.Record {
		return nil, false
	}
	var wantedSpace, space [64]byte
	wanted, matches := appendLoose(wantedSpace[:0], name), 0
	for key, cell := range d.All() {
		if heading, isText := key.(string); isText && string(appendLoose(space[:0], heading)) == string(wanted) {
			field = cell
			matches++
		}
	}
	if matches == 1 && len(wanted) > 0 {
		return field, true
	}
	class := NewTableClass(d.FieldNames())
	if i := class.Index(name); i >= 0 {
		return d.Get(class.Keys()[i])
	}
	if matches > 1 {
		panic(class.NoColumn(AttributeError, name))
	}
	return nil, false
}

// NewRecord makes an o record with the columns of a table's class. It does not keep cells.
func (c *TupleClass) NewRecord(cells []any) *Dict {
	blank := c.headings.blank()
	d := DictWithRoom(len(cells))
	d.Record = true
	d.entries = append(d.entries, blank.entries...)
	d.index = slices.Clone(blank.index)
	for i, cell := range cells {
		d.entries[i].value = cell
	}
	return d
}

func blankRecord(keys []string) *Dict {
	d := &Dict{}
	for _, key := range keys {
		d.InsertNew(key, HashString(key))
	}
	return d
}

// lineAsDict gives a table's line as a dict under its headings.
func lineAsDict(v any) (*Dict, bool) {
	line, ok := v.(*NamedTuple)
	if !ok || !line.Class.IsTable() {
		return nil, false
	}
	d := line.Class.NewRecord(line.Tuple)
	d.Record = false
	return d, true
}

// AsMapping is AsDict that also takes a table's line, even one with a column named keys.
func AsMapping(v any) (*Dict, bool) {
	if d, ok := AsDict(v); ok {
		return d, true
	}
	return lineAsDict(v)
}

// defineMapping gives a table's lines the methods with which a dict is read.
func defineMapping(m *Members) {
	view := func(header, help string, kind *Type) *Builtin {
		return Pure(header, help, func(_ *Thread, args []any) any {
			d, _ := lineAsDict(args[0])
			return d.View(kind)
		})
	}
	m.Methods(
		Pure("get(self, heading, default=None, /)", "A column's cell, or a default.", func(_ *Thread, args []any) any {
			line := args[0].(*NamedTuple)
			heading, isText := args[1].(string)
			if i := line.Class.Column(heading); isText && i >= 0 {
				return line.Tuple[i]
			}
			return args[2]
		}),
		view("keys(self, /)", "The headings.", KeysView),
		view("values(self, /)", "The cells.", ValuesView),
		view("items(self, /)", "The (heading, cell) pairs.", ItemsView),
	)
}
