package json

// DecodeCells decodes an object that has just some keys, in their order, and says no to any other text. It sets the
// cell of each key that is wanted, and only checks the others' values.
func (d *Decoder) DecodeCells(text string, keys []string, wanted []bool, cells []any) (ok bool) {
	ok, err := d.cells(text, keys, wanted, cells)
	return ok && err == nil
}

func (d *Decoder) cells(text string, keys []string, wanted []bool, cells []any) (ok bool, err error) {
	defer d.finish(&err)
	d.text, d.at, d.depth = text, 0, 0
	if d.peek() != '{' {
		return false, nil
	}
	count := 0
	for known := d.nextKey('{'); known != nil; known = d.nextKey(',') {
		switch {
		case count == len(keys) || known.key.boxed.(string) != keys[count]:
			return false, nil
		case wanted[count]:
			cells[count] = d.value()
		default:
			d.pass()
		}
		count++
	}
	d.peek()
	return count == len(keys) && d.at == len(text), nil
}
