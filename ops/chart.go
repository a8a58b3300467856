package ops

import (
	"iter"
	"slices"

	"marceau/internal/format/show"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "chart",
		Summary: "Turn rows of a label and a number into bars, a histogram or a line.",
		Details: "The last field is the number, and any before it are the label. " +
			"A histogram and a line pass over None. " +
			"The lines fit the terminal, or else the environment's `COLUMNS`, or else 80 columns.",
		Flags: []op.Flag{
			{Long: "bins", Value: "N", Kind: op.Integer,
				Help: "Draw a histogram: how many numbers fall in each of N equal parts of their range."},
			{Long: "line", Help: "Draw the numbers as a line, from left to right."},
		},
		Exclusive: [][]string{{"bins", "line"}},
		Operands: []op.Operand{
			{Name: "COLUMN", Optional: true,
				Help: "The column of records that has the number. The first is the label."},
		},
		Examples: []op.Example{{
			Run:  "import os\n_ = (os.environ.update(COLUMNS='20'))\n([('oak', 8), ('ash', 3)]) | expand | chart",
			Want: "oak  8  ████████████\nash  3  ████▌\n",
		}, {
			Run: "import os\n_ = (os.environ.update(COLUMNS='20'))\n" +
				"gen 5 | (n: o(square=n * n)) | chart --bins 2 square",
			Want: " 0 to  8  3  ███████\n 8 to 16  2  ████▋\n",
		}},
		Start: startChart,
	})
}

// mostBins is far more lines than anyone can look at.
const mostBins = 10_000

func startChart(c *op.Call) (op.Stage, error) {
	if bins := c.Int("bins", 1); bins < 1 || bins > mostBins {
		return op.Stage{}, diag.At(c.Arg("bins").Syntax, "N must be from 1 to %d", mostBins)
	}
	var bars show.Chart
	var series show.Series
	add, draw := bars.Add, bars.Lines
	if c.Has("bins") {
		add = series.Add
		draw = func(width int) iter.Seq[string] { return series.Histogram(c.Int("bins", 1)).Lines(width) }
	} else if c.Has("line") {
		add = series.Add
		draw = func(width int) iter.Seq[string] { return slices.Values(series.Plot(width)) }
	}
	push := func(row stream.Row) error { return rejectUnlessFull(c, row, c.Thread.Try(func() { add(row) })) }
	if c.Has("COLUMN") {
		push = pointsOfColumn(c, push)
	}
	return op.Stage{
		Push: push,
		End: func() error {
			for line := range draw(show.Width(c.Shell.Output(), c.Shell.Environ())) {
				if err := c.EmitValue(line); err != nil {
					return err
				}
			}
			return nil
		},
	}, nil
}

// pointsOfColumn makes a label and a number of each record.
func pointsOfColumn(c *op.Call, push stream.Sink) stream.Sink {
	column := op.NewColumn(c.Text("COLUMN"), c.Arg("COLUMN").Syntax, nil)
	c.Require(column)
	return tabular.EachRecord(c, func(r tabular.Record) error {
		position := column.In(r.Columns)
		if position < 1 {
			return push(r.Row.With(value.Tuple{record.Cell(r.Cells, position)}))
		}
		return push(r.Row.With(value.Tuple{r.Cells[0], r.Cells[position]}))
	})
}
