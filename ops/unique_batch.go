package ops

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

func (u *uniqueness) newTaker() op.Taker {
	if u.keyOf == nil {
		return &uniqueTaker{uniqueness: u}
	}
	return &uniqueTaker{uniqueness: u, function: u.call.NewEvaluator(u.keyOf)}
}

// uniqueTaker keeps the rows of a batch whose keys are new.
type uniqueTaker struct {
	*uniqueness
	function *op.Evaluator
	keys     keys.Batch
	numbers  []int32
	kept     []int
}

func (u *uniqueTaker) Prepare(t *value.Thread, b *stream.Batch) bool {
	if u.function == nil {
		return u.rows.Set(&u.keys, b)
	}
	if !u.function.Run(t, b) {
		return false
	}
	u.keys.Set(u.function.Column())
	return true
}

func (u *uniqueTaker) Take(b *stream.Batch, from, to int) (int, error) {
	if u.function != nil {
		to = u.function.Until(from, to)
	}
	known := u.seen.Len()
	u.numbers, u.kept = u.seen.Insert(&u.keys, from, to, u.numbers[:0]), u.kept[:0]
	for i, number := range u.numbers {
		if int(number) == known+len(u.kept) {
			u.kept = append(u.kept, from+i)
		}
	}
	taken, err := u.call.EmitKept(b, u.kept, from, from+len(u.numbers))
	emitted, _ := slices.BinarySearch(u.kept, from+taken)
	u.seen.Truncate(known + emitted)
	return taken, err
}

// repeatTaker is the op.Taker of unique -c.
type repeatTaker struct {
	*uniqueness
	function *op.Evaluator
	// changes lists the rows that differ from the one before.
	changes, kept []int
}

func (u *uniqueness) newRepeatTaker() op.Taker {
	if u.keyOf == nil {
		return &repeatTaker{uniqueness: u}
	}
	return &repeatTaker{uniqueness: u, function: u.call.NewEvaluator(u.keyOf)}
}

func (r *repeatTaker) Prepare(t *value.Thread, b *stream.Batch) bool {
	compared := b
	if r.function != nil {
		if !r.function.Run(t, b) {
			return false
		}
		compared = r.function.Out
	}
	isPlain := !slices.ContainsFunc(compared.Columns, func(column stream.Column) bool {
		return column.Kind != stream.Ints && column.Kind != stream.Strs
	})
	r.changes = r.changes[:0]
	var previous any
	for i := range b.Len() {
		differs := i > 0 && isPlain && differsFromPrevious(compared.Columns, i)
		if !isPlain {
			key := r.key(b, i)
			differs, previous = !value.Same(previous, key), key
		}
		if differs {
			r.changes = append(r.changes, i)
		}
	}
	return true
}

func differsFromPrevious(columns []stream.Column, i int) bool {
	for j := range columns {
		c := &columns[j]
		if c.IsNull(i) != c.IsNull(i-1) || c.Kind == stream.Ints && c.Ints[i] != c.Ints[i-1] ||
			c.Kind == stream.Strs && c.Strs[i] != c.Strs[i-1] {
			return true
		}
	}
	return false
}

func (r *repeatTaker) key(b *stream.Batch, i int) any {
	if r.function == nil {
		return b.Row(i).Key()
	}
	return record.ByValue(r.function.Out.Value(i))
}

func (r *repeatTaker) Take(b *stream.Batch, from, to int) (int, error) {
	if r.function != nil {
		to = r.function.Until(from, to)
	}
	r.kept = r.kept[:0]
	raised := value.Try(func() {
		if from < to && !value.Same(r.previous, r.key(b, from)) {
			r.kept = append(r.kept, from)
		}
	})
	if from == to || raised != nil {
		return 0, nil
	}
	first, _ := slices.BinarySearch(r.changes, from+1)
	end, _ := slices.BinarySearch(r.changes, to)
	r.kept = append(r.kept, r.changes[first:end]...)
	taken, err := r.call.EmitKept(b, r.kept, from, to)
	if taken > 0 {
		r.previous = r.key(b, from+taken-1)
	}
	return taken, err
}
