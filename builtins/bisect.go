package builtins

import (
	"sort"

	"marceau/internal/value"
)

func init() { register("bisect", newBisect) }

func newBisect() *value.Module {
	m := value.NewModule("bisect")
	addBisection(m, "_left", "before")
	addBisection(m, "_right", "after")
	addBisection(m, "", "after")
	return m
}

func addBisection(m *value.Module, suffix, side string) {
	const params = "(a, x, lo=0, hi=None, *, key=None)"
	m.Functions(
		value.Pure("bisect"+suffix+params, "Where x belongs in a sorted sequence, "+side+" its equals.",
			func(t *value.Thread, args []any) any {
				return bisect(t, args, args[1], side == "after")
			}),
		value.Mutating("insort"+suffix+params, "Insert x in a sorted list, "+side+" its equals.",
			func(t *value.Thread, args []any) any {
				position := bisect(t, args, keyOf(t, args[4], args[1]), side == "after")
				return value.Call(t, value.Attr(t, args[0], "insert"), position, args[1])
			}),
	)
}

func bisect(t *value.Thread, args []any, sought any, afterEquals bool) int {
	sequence := args[0]
	low := value.ToInt(args[2])
	high := args[3]
	key := args[4]
	if low < 0 {
		panic(value.ValueError.New("lo must be non-negative"))
	}
	if high == nil {
		high = value.Len(sequence)
	}
	list, isList := sequence.(*value.List)
	return low + sort.Search(max(value.ToInt(high), low)-low, func(i int) bool {
		var found any
		if isList && low+i < len(list.Items) {
			found = list.Items[low+i]
		} else {
			found = value.Item(t, sequence, low+i)
		}
		found = keyOf(t, key, found)
		if afterEquals {
			return precedes(t, sought, found, false)
		}
		return !precedes(t, found, sought, false)
	})
}
