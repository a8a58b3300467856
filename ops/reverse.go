package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/storage/extsort"
	"marceau/internal/stream"
)

func init() {
	declare(op.Op{
		Name:         "reverse",
		Summary:      "Emit the rows from the last to the first.",
		Details:      spillHelp,
		KeepsColumns: true,
		Examples:     []op.Example{{Run: "gen 3 | reverse", Want: "2\n1\n0\n"}},
		Start:        startReverse,
	})
}

func startReverse(c *op.Call) (op.Stage, error) {
	rows, err := extsort.New(extsort.Order{Unsorted: true}, c.Shell.Environ())
	return op.Stage{
		Push:     func(row stream.Row) error { return rows.Add(c.Thread, row, nil) },
		NewTaker: func() op.Taker { return newHolder(c, rows, nil) },
		End: func() error {
			if chunks := rows.Chunks(c.Thread, op.FewRows); chunks != nil {
				return c.EmitHeld(chunks)
			}
			return rows.Reversed(c.Thread, c.Emit)
		},
		Close: func(error) error { return rows.Close() },
	}, err
}
