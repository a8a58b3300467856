package ops

import (
	"marceau/internal/format/show"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/types/color"
)

func init() {
	declare(op.Op{
		Name:    "table",
		Summary: "Turn rows into lines of aligned columns.",
		Details: "Numbers are aligned to the right, and so is a column of text that is all numbers. " +
			"Records, dicts and named tuples bring their own headings. Control characters are shown escaped.",
		Operands: []op.Operand{{Name: "HEADING", Optional: true, Many: true, Help: "Headings for the first columns."}},
		Examples: []op.Example{
			{Run: "gen 3 9 | (n: ('x' * (n - 8), n * n)) | table mark square",
				Want: "mark  square\nx         81\nxx       100\nxxx      121\n"},
			{Run: "gen 2 | (n: o(n=n, odd=n % 2 == 1)) | table", Want: "n  odd\n0  False\n1  True\n"},
		},
		Start: startTable,
	})
}

func startTable(c *op.Call) (op.Stage, error) {
	var table show.Table
	for _, heading := range c.All("HEADING") {
		table.Headings = append(table.Headings, heading.Value.(string))
	}
	if output := c.Shell.Output(); c.Last && output.IsTerminal() {
		table.Bold = color.Enabled(c.Shell.Environ(), output)
		return liveTableStage(c, show.NewLiveTable(table, output)), nil
	}
	emit := func() error {
		for _, line := range table.Lines() {
			if err := c.EmitValue(line); err != nil {
				return err
			}
		}
		return nil
	}
	add := func(entry show.Entry) error {
		if table.Add(entry) {
			return emit()
		}
		return nil
	}
	return op.Stage{Push: func(row stream.Row) error { return addEntry(c, row, add) }, End: emit}, nil
}

func liveTableStage(c *op.Call, table *show.LiveTable) op.Stage {
	return op.Stage{
		Push:  func(row stream.Row) error { return addEntry(c, row, table.Add) },
		Close: func(error) error { return table.Flush() },
	}
}

// addEntry hands a row to a table, unless it cannot be made text.
func addEntry(c *op.Call, row stream.Row, add func(show.Entry) error) error {
	var entry show.Entry
	if ok, err := c.Attempt(row, func() { entry = show.NewEntry(row) }); !ok {
		return err
	}
	return add(entry)
}
