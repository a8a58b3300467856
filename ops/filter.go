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
		Name:    "filter",
		Summary: "Keep, or drop, the rows that are among those of another stream.",
		Details: "How often a row occurs in either stream makes no difference.",
		Flags: []op.Flag{
			{Short: 'k', Long: "keep", Help: "Keep the rows that are found. This is the default."},
			{Short: 'd', Long: "discard", Help: "Keep the rows that are not found."},
			{Short: 'c', Long: "compare", Value: "FUNCTION", Kind: op.Function,
				Help: "Look for this function's result, not the whole row."},
		},
		Exclusive:    [][]string{{"keep", "discard"}},
		Operands:     []op.Operand{otherStream},
		KeepsColumns: true,
		Examples: []op.Example{
			{Run: "gen 4 | filter --discard (| gen 2 1 |)", Want: "0\n3\n"},
			{Run: "(['fig', 'pear', 'yam']) | expand | filter -c (s: len(s)) (| (3) |)", Want: "fig\nyam\n"},
		},
		Start: startFilter,
	})
}

func startFilter(c *op.Call) (op.Stage, error) {
	f := &filtering{call: c, keyOf: c.Function("compare"), discard: c.Has("discard")}
	f.known.Thread = c.Thread
	learner := op.Stage{Push: f.learn, NewTaker: func() op.Taker { return &filterBatch{filtering: f} }}
	return startProbing(c,
		func(int) op.Stage { return learner },
		op.Stage{Push: f.match, NewTransform: f.newTransform, Needs: f.needs})
}

// filtering is one run of filter.
type filtering struct {
	call    *op.Call
	keyOf   value.Callable
	discard bool
	rows    record.Keys
	known   keys.Table
}

func (f *filtering) learn(row stream.Row) error {
	f.known.InsertRow(keys.Spread(f.rows.Of(row))...)
	return nil
}

func (f *filtering) match(row stream.Row) error {
	sought := row
	if f.keyOf != nil {
		result, ok, err := f.call.Apply(f.keyOf, row)
		if !ok {
			return err
		}
		sought.Value = result
	}
	if found := f.known.FindRow(keys.Spread(f.rows.Of(sought))...) != keys.Absent; found == f.discard {
		return nil
	}
	return f.call.Emit(row)
}

func (f *filtering) needs(later *stream.KeyTree) *stream.KeyTree {
	return op.AddReads(later.Clone(), f.keyOf)
}

func (f *filtering) newTransform() op.Transform {
	if f.keyOf == nil {
		return &filterBatch{filtering: f}
	}
	return &filterBatch{filtering: f, function: f.call.NewEvaluator(f.keyOf)}
}

// filterBatch learns batches as an op.Taker, or matches them as an op.Transform.
type filterBatch struct {
	*filtering
	function *op.Evaluator
	keys     keys.Batch
	numbers  []int32
	out      stream.Batch
}

func (f *filterBatch) Prepare(_ *value.Thread, b *stream.Batch) bool {
	return f.rows.Set(&f.keys, b)
}

func (f *filterBatch) Take(_ *stream.Batch, from, to int) (int, error) {
	f.numbers = f.known.Insert(&f.keys, from, to, f.numbers[:0])
	return len(f.numbers), nil
}

func (f *filterBatch) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	sought := in
	if f.function != nil {
		if !f.function.Run(t, in) {
			return false
		}
		sought = f.function.Out
	}
	if !f.rows.Set(&f.keys, sought) {
		return false
	}
	f.numbers = f.known.Find(&f.keys, 0, in.Len(), f.numbers[:0])
	if len(f.numbers) < in.Len() {
		return false
	}
	for i, number := range f.numbers {
		if f.function != nil && f.function.Until(i, i+1) == i {
			made.Failed = append(made.Failed, i)
		} else if found := number != keys.Absent; found != f.discard {
			made.From = append(made.From, i)
		}
	}
	f.out.Pick(in, made.From)
	made.Out = &f.out
	return true
}
