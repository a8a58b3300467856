package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "unique",
		Summary: "Keep the first of each set of equal rows.",
		Details: "Rows are passed on at once, in their order. Equality is Python's, so 2 is the same as 2.0. " +
			"Records are compared by value. Any other field that cannot be hashed, such as a list, fails the command.",
		Flags: []op.Flag{{Short: 'c', Long: "consecutive",
			Help: "Drop a row only if it equals the one before. This needs no memory and no hashing."}},
		Operands: []op.Operand{{Name: "KEY", Kind: op.Function, Optional: true,
			Help: "A function that gives what to compare, in the place of the row."}},
		KeepsColumns: true,
		Examples: []op.Example{
			{Run: "(list('abba')) | expand | unique", Want: "a\nb\n"},
			{Run: "(list('abba')) | expand | unique -c", Want: "a\nb\na\n"},
			{Run: "(['fig', 'yam', 'pear']) | expand | unique (s: len(s))", Want: "fig\npear\n"},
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
	keyOf := c.Function("KEY")
	var keys record.Keys
	return op.Stage{Push: func(row stream.Row) error {
		var key any
		switch {
		case keyOf != nil:
			result, ok, err := c.Apply(keyOf, row)
			if !ok {
				return err
			}
			key = record.ByValue(result)
		case c.Has("consecutive"):
			key = row.Key()
		default:
			key = keys.Of(row)
		}
		if !isNew(key) {
			return nil
		}
		return c.Emit(row)
	}}, nil
}
