package tabular

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

type unpivotPlan struct {
	kept Projection
	// spread has the positions of the columns that become rows.
	spread  []int
	columns *record.Columns
	shape   stream.Shape
}

func (s Selection) unpivotPlan(columns *record.Columns) unpivotPlan {
	plan := unpivotPlan{kept: s.Keep(columns)}
	if plan.kept.Err == nil {
		plan.spread = others(columns, plan.kept.Positions)
		plan.columns = record.Distinct(slices.Concat(plan.kept.Columns.Keys(), []string{"name", "value"}))
		plan.shape = shapeOf(plan.columns)
	}
	return plan
}

// Unpivot is the stage of unpivot.
func Unpivot(c *op.Call, kept Selection) op.Stage {
	var plans record.Plans[unpivotPlan]
	var cells []any
	c.DeriveColumns(func(input *record.Columns) *record.Columns { return kept.unpivotPlan(input).columns })
	push := EachRecord(c, func(r Record) error {
		plan := plans.For(r.Columns, kept.unpivotPlan)
		cells = pick(cells[:0], r.Cells, plan.kept.Positions)
		for _, position := range plan.spread {
			cells = append(cells[:len(plan.kept.Positions)], r.Columns.Keys()[position], r.Cells[position])
			if err := c.Emit(r.Row.With(plan.columns.NewRecord(cells))); err != nil {
				return err
			}
		}
		return plan.kept.Err
	})
	return op.Stage{Push: push, NewTransform: func() op.Transform { return &unpivoter{kept: kept} }}
}

// unpivoter is the op.Transform of unpivot.
type unpivoter struct {
	kept  Selection
	plans record.Plans[unpivotPlan]
	view  record.View
	out   stream.Batch
}

func (u *unpivoter) Run(_ *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if !u.view.Set(in) || len(u.view.Misfits) > 0 {
		return false
	}
	plan := u.plans.For(u.view.Columns, u.kept.unpivotPlan)
	if plan.kept.Err != nil {
		return false
	}
	width := len(plan.kept.Positions)
	u.out.Reset(plan.shape, width+2, stream.Strs)
	names, values := &u.out.Columns[width], &u.out.Columns[width+1]
	for i := range in.Len() {
		for _, position := range plan.spread {
			made.From, names.Strs = append(made.From, i), append(names.Strs, u.view.Columns.Keys()[position])
			values.AppendFrom(u.view.Column(position), i)
		}
	}
	for j, position := range plan.kept.Positions {
		u.out.Columns[j].Pick(u.view.Column(position), made.From)
	}
	made.Out = &u.out
	return true
}
