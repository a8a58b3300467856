package tabular

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// projector applies the projection that plan gives for each set of columns. It is an op.Transform.
type projector struct {
	plan  func(*record.Columns) Projection
	plans record.Plans[Projection]
	reshaping
}

// Project is the stage of cols.
func Project(c *op.Call, plan func(*record.Columns) Projection) op.Stage {
	var plans record.Plans[Projection]
	var cells []any
	c.DeriveColumns(func(input *record.Columns) *record.Columns { return plan(input).Columns })
	return op.Stage{
		Push: EachRecord(c, func(r Record) error {
			p := plans.For(r.Columns, plan)
			if p.Err != nil {
				return p.Err
			}
			cells = pick(cells[:0], r.Cells, p.Positions)
			return c.Emit(r.Row.With(p.Columns.NewRecord(cells)))
		}),
		NewTransform: func() op.Transform { return &projector{plan: plan} },
		Needs: func(later *stream.KeyTree) *stream.KeyTree {
			input := record.Named(c.InputColumns())
			return plan(input).needs(input, later)
		},
	}
}

func (p *projector) Run(_ *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if !p.view.SetRagged(in) {
		return false
	}
	union := p.plans.For(p.view.Columns, p.plan)
	if union.Err != nil {
		return false
	}
	p.begin(func(layout *record.Columns) bool {
		own := p.plans.For(layout, p.plan)
		return own.Err == nil && p.fits(union, layout, own)
	})
	for _, position := range union.Positions {
		p.columns = append(p.columns, *p.view.Column(position))
	}
	p.share(union.shape, func(layout *record.Columns) stream.Shape { return p.plans.For(layout, p.plan).shape })
	return p.finish(made)
}

// fits says whether a layout's own projection is a part of the union's.
func (p *projector) fits(union Projection, layout *record.Columns, own Projection) bool {
	sources := slices.Repeat([]int{op.Lacking}, len(union.Positions))
	for j, name := range own.Columns.Keys() {
		i := slices.Index(union.Columns.Keys(), name)
		if i < 0 {
			return false
		}
		sources[i] = own.Positions[j]
	}
	return p.view.Agree(union.Positions, layout, sources)
}

// needs gives the columns of the input from which later stages' are made.
func (p Projection) needs(input *record.Columns, later *stream.KeyTree) *stream.KeyTree {
	needed := &stream.KeyTree{Whole: len(input.Keys()) == 0}
	for i, isRead := range later.Columns(p.shape) {
		if position := p.Positions[i]; isRead && position >= 0 {
			needed.AddColumn(input.Keys()[position])
		}
	}
	return needed
}
