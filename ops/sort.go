package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/storage/extsort"
	"marceau/internal/stream"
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
	rows, err := extsort.New(extsort.Order{Keyed: keyOf != nil, Descending: c.Has("reverse")}, c.Shell.Environ())
	return op.Stage{
		Push: func(row stream.Row) error {
			rows.Limit = c.Wanted
			if keyOf == nil {
				return rows.Add(c.Thread, row, nil)
			}
			key, ok, err := c.Apply(keyOf, row)
			if !ok {
				return err
			}
			return rows.Add(c.Thread, row, key)
		},
		End:   func() error { return rows.Sorted(c.Thread, c.Emit) },
		Close: func(error) error { return rows.Close() },
	}, err
}
