package json

import "marceau/internal/stream"

// DecodeCells appends the members of an object to a column for each, but only checks those of the Unread columns. It
// says no, and may have appended some, unless the text is one valid object with just these keys, in this order.
func (d *Decoder) DecodeCells(text string, names []string, columns []stream.Column) bool {
	fits, err := d.decodeCells(text, names, columns)
	return fits && err == nil
}

func (d *Decoder) decodeCells(text string, names []string, columns []stream.Column) (fits bool, err error) {
	defer d.finish(&err)
	d.text, d.at, d.depth = text, 0, 0
	if d.peek() != '{' {
		return false, nil
	}
	i := 0
	for known := d.nextKey('{'); known != nil; known = d.nextKey(',') {
		if i == len(names) || known.boxed.(string) != names[i] {
			return false, nil
		}
		if columns[i].Kind == stream.Unread {
			d.pass()
		} else {
			columns[i].Append(d.value())
		}
		i++
	}
	d.peek()
	return i == len(names) && d.at == len(text), nil
}
