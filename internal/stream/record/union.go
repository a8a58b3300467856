package record

import (
	"slices"
	"strconv"

	"marceau/internal/value"
)

// Union is the columns of many records, in order of first appearance. Its zero value is empty.
type Union struct {
	names     []string
	positions map[string]int
	places    Plans[[]int]
}

// Add takes the columns of a record, and gives the position that each has in the union.
func (u *Union) Add(columns *Columns) []int { return u.places.For(columns, u.place) }

func (u *Union) place(columns *Columns) []int {
	if u.positions == nil {
		u.positions = map[string]int{}
	}
	places := make([]int, len(columns.Keys()))
	for i, name := range columns.Keys() {
		position, known := u.positions[name]
		if !known {
			position = len(u.names)
			u.positions[name], u.names = position, value.Append(u.names, name)
		}
		places[i] = position
	}
	return places
}

// HasAny says whether Add has been called, even with no column.
func (u *Union) HasAny() bool { return u.positions != nil }

// Names lists the columns. It must not be changed.
func (u *Union) Names() []string { return slices.Clip(u.names) }

// Columns gives the union as the columns of one record.
func (u *Union) Columns() *Columns { return value.NewTableClass(u.Names()) }

// Distinct gives the columns with some names, of which a repeat gets _2, or _3 if that is taken too.
func Distinct(names []string) *Columns {
	written, used := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		written[name] = true
	}
	distinct := slices.Clone(names)
	for i, name := range names {
		for n := 2; used[distinct[i]] || distinct[i] != name && written[distinct[i]]; n++ {
			distinct[i] = name + "_" + strconv.Itoa(n)
		}
		used[distinct[i]] = true
	}
	return Named(distinct)
}
