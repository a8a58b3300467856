package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "unique",
		Summary: "Keep the first of each set of equal rows.",
		Details: "Rows are passed on at once, in their order. Equality is Python's, so 2 is the same as 2.0. " +
			"A field that cannot be hashed, such as a list, fails the command.",
		Flags: []op.Flag{{Short: 'c', Long: "consecutive",
			Help: "Drop a row only if it equals the one before. This needs no memory and no hashing."}},
		Examples: []op.Example{
			{Run: "(list('abba')) | expand | unique", Want: "a\nb\n"},
			{Run: "(list('abba')) | expand | unique -c", Want: "a\nb\na\n"},
		},
		Start: startUnique,
	})
}

func startUnique(c *op.Call) (op.Stage, error) {
	var seen value.Set
	isNew := seen.Add
	if c.Has("consecutive") {
		var previous any = value.Absent
		isNew = func(key any) bool {
			same := value.Same(previous, key)
			previous = key
			return !same
		}
	}
	return op.Stage{Push: func(row stream.Row) error {
		if !isNew(row.Key()) {
			return nil
		}
		return c.Emit(row)
	}}, nil
}
