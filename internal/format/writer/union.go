package writer

import (
	"marceau/internal/stream"
	"marceau/internal/value"
)

// union lines up the cells of records under all the columns so far, in order of first appearance.
type union struct {
	// headings is the columns as they were written, where two may be alike.
	headings  []string
	positions map[string]int
	// plain is set if the first row was no record, and started once there has been one.
	plain, started bool
	cells          []any
	// lastKeys spares most records the search for their columns, which are lastPositions.
	lastKeys      []string
	lastPositions []int
}

// add gives the position of a key's column, which it makes if there is none.
func (u *union) add(key, heading string) int {
	position, known := u.positions[key]
	if !known {
		if u.positions == nil {
			u.positions = map[string]int{}
		}
		position = len(u.headings)
		u.positions[key], u.headings = position, append(u.headings, heading)
	}
	return position
}

// align gives a row's cells, which are lent until the next call. It raises if records and other rows are mixed.
func (u *union) align(row stream.Row) []any {
	lone, _ := row.Lone()
	named, isNamed := lone.(*value.NamedTuple)
	dict, isDict := value.AsDict(lone)
	if !u.started {
		u.started, u.plain = true, !isNamed && !isDict
	}
	switch {
	case u.plain && (isNamed || isDict):
		panic(value.TypeError.New("a record cannot follow rows that had no headings"))
	case u.plain:
		return row.Fields()
	case !isNamed && !isDict:
		panic(value.TypeError.New("a row among records must be one too, not a value of type %s",
			value.TypeName(row.Whole())))
	}
	u.cells = append(u.cells[:0], make([]any, len(u.headings))...)
	if isNamed {
		for i, key := range named.Class.Keys() {
			u.set(i, key, named.Class.Headings()[i], named.Tuple[i])
		}
		return u.cells
	}
	i := 0
	for key, cell := range dict.All() {
		name, isText := key.(string)
		if !isText {
			name = value.Str(key)
		}
		u.set(i, name, name, cell)
		i++
	}
	return u.cells
}

// set places the cell that a record has at some position.
func (u *union) set(i int, key, heading string, cell any) {
	if i >= len(u.lastKeys) || u.lastKeys[i] != key {
		u.lastKeys, u.lastPositions = append(u.lastKeys[:i], key), append(u.lastPositions[:i], u.add(key, heading))
	}
	position := u.lastPositions[i]
	if position == len(u.cells) {
		u.cells = append(u.cells, nil)
	}
	u.cells[position] = cell
}

// keys gives each column's key, in order.
func (u *union) keys() []string {
	keys := make([]string, len(u.positions))
	for key, position := range u.positions {
		keys[position] = key
	}
	return keys
}

// fits says whether the rows of a shape have their cells in the order of all the columns so far.
func (u *union) fits(shape stream.Shape) bool {
	names := shape.Names()
	if !u.started || u.plain || names == nil {
		return u.plain && names == nil
	}
	for i, name := range names {
		if position, known := u.positions[name]; !known || position != i {
			return false
		}
	}
	return len(names) == len(u.headings)
}
