package ops

import (
	"sync"

	"marceau/internal/pipeline/op"
	"marceau/internal/storage/extsort"
	"marceau/internal/stream"
	"marceau/internal/value"
)

const spillHelp = "Past 1 GiB of rows (less where memory is short), or the size in the environment variable `" +
	extsort.BudgetVariable + "`, it keeps them in a temporary file."

func init() {
	declare(op.Op{
		Name:    "sort",
		Summary: "Put the rows in order.",
		Details: "Rows that compare equal stay in the order in which they came. None goes last, with `-r` too, and inside tuples too. If two rows cannot be compared, the " +
			"command fails and nothing is emitted. Followed by `head`, it holds little more than the rows wanted. " +
			spillHelp,
		Flags: []op.Flag{{Short: 'r', Long: "reverse", Help: "Put the greatest first."}},
		Operands: []op.Operand{{Name: "KEY", Kind: op.Function, Optional: true,
			Help: "A function that gives what to compare. Without it, the fields are compared in turn."}},
		KeepsColumns: true,
		Examples: []op.Example{
			{Run: "(['pear', 'fig', 'apple']) | expand | sort", Want: "apple\nfig\npear\n"},
			{Run: "gen 100 | sort -r (n: n % 10) | head 3", Want: "9\n19\n29\n"},
		},
		Start: startSort,
	})
}

func startSort(c *op.Call) (op.Stage, error) {
	keyOf := c.Function("KEY")
	order := extsort.Order{Keyed: keyOf != nil, Descending: c.Has("reverse")}
	order.Frugal = c.Outer != nil && c.Outer.Op.KeepsManyRuns
	rows, err := extsort.New(order, c.Shell.Environ())
	// What the next stage wants is known only once all have started.
	limit := sync.OnceFunc(func() { rows.Limit = c.Wanted })
	return op.Stage{
		Push: func(row stream.Row) error {
			limit()
			if keyOf == nil {
				return rows.Add(c.Thread, row, nil)
			}
			key, ok, err := c.Apply(keyOf, row)
			if !ok {
				return err
			}
			return rows.Add(c.Thread, row, key)
		},
		Blocks: true,
		NewTaker: func() op.Taker {
			limit()
			return newHolder(c, rows, keyOf)
		},
		Adopt: func(prepared op.Taker, b *stream.Batch, from, _ int) (int, error) {
			limit()
			return prepared.(*holder).addTo(c.Thread, rows, b, from)
		},
		Needs: func(later *stream.KeyTree) *stream.KeyTree {
			// Rows are held whole, which with a short head few are.
			if order.Frugal || c.Wanted == 0 || c.Wanted > op.FewRows {
				return &stream.KeyTree{Whole: true}
			}
			return op.AddReads(&stream.KeyTree{}, keyOf)
		},
		Keeper: op.Keeper{
			Key:        keyOf,
			Descending: order.Descending,
			Count:      func() int { return c.Wanted * value.BoolToInt(keyOf != nil) },
			Push: func(row stream.Row, key any) error {
				limit()
				return rows.Add(c.Thread, row, key)
			},
		},
		End: func() error {
			if chunks := rows.Chunks(c.Thread, op.FewRows); chunks != nil {
				return c.EmitHeld(chunks)
			}
			return rows.Sorted(c.Thread, c.Emit)
		},
		Close: func(error) error { return rows.Close() },
	}, err
}

// holder is the op.Taker of sort and reverse.
type holder struct {
	thread *value.Thread
	packer *extsort.Packer
	keyOf  *op.Evaluator
	keys   *stream.Column
}

func newHolder(c *op.Call, rows *extsort.Rows, keyOf value.Callable) *holder {
	h := &holder{thread: c.Thread, packer: rows.NewPacker()}
	if keyOf != nil {
		h.keyOf = c.NewEvaluator(keyOf)
	}
	return h
}

func (h *holder) Prepare(t *value.Thread, b *stream.Batch) bool {
	if h.keyOf == nil {
		return h.packer.Prepare(b, nil)
	}
	if !h.packer.Packs() || !h.keyOf.Run(t, b) {
		return false
	}
	h.keys = h.keyOf.Column()
	return h.packer.Prepare(b, h.keys)
}

// addTo adds one row of the batch to the rows of another run.
func (h *holder) addTo(t *value.Thread, rows *extsort.Rows, b *stream.Batch, i int) (taken int, err error) {
	if h.keyOf != nil && h.keyOf.Until(i, i+1) == i {
		return 0, nil
	}
	added, err := rows.AddFrom(t, b, h.keys, i)
	return value.BoolToInt(added), err
}

func (h *holder) Take(b *stream.Batch, from, to int) (int, error) {
	if h.keyOf != nil {
		to = h.keyOf.Until(from, to)
	}
	return h.packer.Take(h.thread, b, from, to)
}
