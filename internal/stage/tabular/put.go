package tabular

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// setting is NAME=(f).
type setting struct {
	name     string
	function *op.ByName
}

// settingPlan is where a setting's result goes, and the columns that the record then has.
type settingPlan struct {
	position int
	columns  *record.Columns
	// input and output are the shapes of a batch before and after.
	input, output stream.Shape
}

type put struct {
	call     *op.Call
	settings []setting
	plans    record.Plans[[]settingPlan]
	cells    []any
}

// Put is the stage that sets the columns that the arguments of an operand define.
func Put(c *op.Call, operand string) (op.Stage, error) {
	p := &put{call: c}
	var names []string
	for _, argument := range c.All(operand) {
		name, expression, err := definition(c, argument.Syntax)
		if err == nil && expression == nil {
			err = errNotDefinition(argument.Syntax)
		}
		if err != nil {
			return op.Stage{}, err
		}
		f, err := byName(c, expression)
		if err != nil {
			return op.Stage{}, err
		}
		if names != nil {
			f.Provided = record.Named(names)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		p.settings = append(p.settings, setting{name, f})
	}
	c.DeriveColumns(func(input *record.Columns) *record.Columns { return p.plan(input)[len(p.settings)-1].columns })
	return op.Stage{Push: EachRecord(c, p.push), NewTransform: p.newTransform, Needs: p.needs}, nil
}

func (p *put) plan(columns *record.Columns) []settingPlan {
	plans := make([]settingPlan, len(p.settings))
	for i, s := range p.settings {
		position, input := columns.Column(s.name), shapeOf(columns)
		if position < 0 {
			position = len(columns.Keys())
			columns = record.Named(slices.Concat(columns.Keys(), []string{s.name}))
		}
		plans[i] = settingPlan{position, columns, input, shapeOf(columns)}
	}
	return plans
}

func (p *put) push(r Record) error {
	columns := r.Columns
	p.cells = append(p.cells[:0], r.Cells...)
	ok, err := p.call.Attempt(r.Row, func() {
		for i, plan := range p.plans.For(r.Columns, p.plan) {
			result := p.settings[i].function.CallOn(p.call.Thread, columns, p.cells, nil)
			if plan.position == len(p.cells) {
				p.cells = append(p.cells, nil)
			}
			p.cells[plan.position], columns = result, plan.columns
		}
	})
	if !ok {
		return err
	}
	return p.call.Emit(r.Row.With(columns.NewRecord(p.cells)))
}

func (p *put) needs(later *stream.KeyTree) *stream.KeyTree {
	needed := later.Clone()
	for _, s := range p.settings {
		op.AddReads(needed, s.function)
	}
	return needed
}

// putBatch is the op.Transform of put.
type putBatch struct {
	plan       func(*record.Columns) []settingPlan
	plans      record.Plans[[]settingPlan]
	evaluators []*op.Evaluator
	reshaping
}

func (p *put) newTransform() op.Transform {
	b := &putBatch{plan: p.plan}
	for _, s := range p.settings {
		b.evaluators = append(b.evaluators, p.call.NewEvaluator(s.function))
	}
	return b
}

func (p *putBatch) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if !p.view.SetRagged(in) {
		return false
	}
	plans := p.plans.For(p.view.Columns, p.plan)
	p.begin(func(layout *record.Columns) bool {
		return slices.EqualFunc(plans, p.plans.For(layout, p.plan), func(a, b settingPlan) bool {
			return a.columns.Keys()[a.position] == b.columns.Keys()[b.position]
		})
	})
	p.columns = p.view.All(p.columns)
	p.share(plans[0].input, func(layout *record.Columns) stream.Shape { return p.plans.For(layout, p.plan)[0].input })
	for i, plan := range plans {
		e := p.evaluators[i]
		if !e.Run(t, &p.out) {
			return false
		}
		if plan.position == len(p.columns) {
			p.columns = append(p.columns, stream.Column{})
		}
		p.columns[plan.position], p.failed = *e.Column(), record.Merged(p.failed, e.Failed)
		p.share(plan.output, func(layout *record.Columns) stream.Shape { return p.plans.For(layout, p.plan)[i].output })
	}
	return p.finish(made)
}
