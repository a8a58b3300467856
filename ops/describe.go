package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "describe",
		Summary: "Make a record about each column of the piped records.",
		Details: "It has `column`, `type`, `count` (of values other than None), `missing`, `distinct`, `min`, " +
			"`max`, `mean` and `median`. A statistic that the values do not allow is None.",
		Examples: []op.Example{{
			Run:  "([1, None, 4]) | each | (n: o(mass=n)) | describe | (column, type, missing, mean)",
			Want: "('mass', 'int', 1, 2.5)\n",
		}},
		Start: startDescribe,
	})
}

func startDescribe(c *op.Call) (op.Stage, error) {
	var columns record.Union
	var summaries []*tabular.Summary
	rows := 0
	push := func(r tabular.Record) error {
		rows++
		for i, place := range columns.Add(r.Columns) {
			if place == len(summaries) {
				summaries = append(summaries, tabular.NewSummary())
			}
			summaries[place].Add(c.Thread, r.Cells[i])
		}
		return nil
	}
	c.OutputColumns = func() []string { return tabular.SummaryHeadings }
	end := func() error {
		if names := c.InputColumns(); rows == 0 {
			for range columns.Add(value.NewTableClass(names)) {
				summaries = append(summaries, tabular.NewSummary())
			}
		}
		described := value.NewTableClass(tabular.SummaryHeadings)
		for i, name := range columns.Names() {
			if err := c.EmitValue(described.NewRecord(summaries[i].Cells(c.Thread, name, rows))); err != nil {
				return err
			}
		}
		return nil
	}
	return op.Stage{Push: tabular.EachRecord(c, push), End: end}, nil
}
