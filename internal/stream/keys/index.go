package keys

import "marceau/internal/value"

// Index is a Table that knows the rows of each key, for a join. Rows are numbered from 0 as they are linked.
type Index struct {
	Table
	// first and last have each key's rows, and next the one after each row.
	first, last, next []int32
}

// Link adds a row that has the key of some number, which has just been inserted.
func (x *Index) Link(key int) {
	row := int32(len(x.next))
	x.next = value.Append(x.next, Absent)
	if key == len(x.first) {
		x.first, x.last = value.Append(x.first, row), value.Append(x.last, row)
	} else {
		x.next[x.last[key]], x.last[key] = row, row
	}
}

// First gives the first row of a key, or Absent for the key Absent.
func (x *Index) First(key int) int {
	switch {
	case key == Absent:
		return Absent
	case x.isUnique():
		return key
	}
	return int(x.first[key])
}

// Next gives the next row with the same key, or Absent.
func (x *Index) Next(row int) int {
	if x.isUnique() {
		return Absent
	}
	return int(x.next[row])
}

// isUnique tells the commonest case, in which rows and keys have the same numbers.
func (x *Index) isUnique() bool { return len(x.first) == len(x.next) }
