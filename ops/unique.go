package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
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
	u := &uniqueness{call: c, keyOf: c.Function("KEY"), consecutive: c.Has("consecutive"), previous: value.Absent}
	u.seen.Thread = c.Thread
	if u.consecutive {
		return op.Stage{Push: u.push, NewTaker: u.newRepeatTaker, Needs: u.needs}, nil
	}
	return op.Stage{Push: u.push, NewTaker: u.newTaker, Needs: u.needs}, nil
}

// uniqueness is one run of unique.
type uniqueness struct {
	call        *op.Call
	keyOf       value.Callable
	consecutive bool
	previous    any
	rows        record.Keys
	seen        keys.Table
}

func (u *uniqueness) push(row stream.Row) error {
	var isNew bool
	switch {
	case u.keyOf != nil:
		result, ok, err := u.call.Apply(u.keyOf, row)
		if !ok {
			return err
		}
		isNew = u.add(record.ByValue(result))
	case u.consecutive:
		isNew = u.add(row.Key())
	default:
		_, isNew = u.seen.InsertRow(keys.Spread(u.rows.Of(row))...)
	}
	if !isNew {
		return nil
	}
	return u.call.Emit(row)
}

func (u *uniqueness) add(key any) (isNew bool) {
	if u.consecutive {
		isNew = !value.Same(u.previous, key)
		u.previous = key
	} else {
		_, isNew = u.seen.InsertRow(key)
	}
	return isNew
}

func (u *uniqueness) needs(later *stream.KeyTree) *stream.KeyTree {
	return op.AddReads(later.Clone(), u.keyOf)
}
