package ops

import (
	"marceau/internal/format/show"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
)

func init() {
	declare(op.Op{
		Name:    "chart",
		Summary: "Turn rows of a label and a number into lines with horizontal bars.",
		Details: "The last field is the number, and any before it are the label. " +
			"The lines fit the terminal, or else the environment's `COLUMNS`, or else 80 columns.",
		Examples: []op.Example{{
			Run:  "import os\n_ = (os.environ.update(COLUMNS='20'))\n([('oak', 8), ('ash', 3)]) | expand | chart",
			Want: "oak  8  ████████████\nash  3  ████▌\n",
		}},
		Start: startChart,
	})
}

func startChart(c *op.Call) (op.Stage, error) {
	var chart show.Chart
	return op.Stage{
		Push: func(row stream.Row) error {
			return rejectUnlessFull(c, row, c.Thread.Try(func() { chart.Add(row) }))
		},
		End: func() error {
			for line := range chart.Lines(show.Width(c.Shell.Output(), c.Shell.Environ())) {
				if err := c.EmitValue(line); err != nil {
					return err
				}
			}
			return nil
		},
	}, nil
}
