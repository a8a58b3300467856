package tabular

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// reshaping is the part of a Transform that makes one record of each, sharing the columns that stay as they are.
type reshaping struct {
	view       record.View
	columns    []stream.Column
	failed     []int
	out, spare stream.Batch
}

// begin follows view.SetRagged. Fits is for view.Require.
func (r *reshaping) begin(fits func(layout *record.Columns) bool) {
	r.view.Require(fits)
	r.columns, r.failed = r.columns[:0], append(r.failed[:0], r.view.Misfits...)
}

// share makes out of the columns. If the input is ragged, shapeFor gives the shape that each of its layouts takes.
func (r *reshaping) share(shape stream.Shape, shapeFor func(layout *record.Columns) stream.Shape) {
	r.out.Share(shape, r.columns...)
	if records := r.view.Ragged; records != nil && len(r.columns) > 0 {
		makeRagged(&r.out, records.Layouts, records.Codes, shapeFor)
	}
}

func (r *reshaping) finish(made *stream.Made) bool {
	made.Out = &r.out
	made.OneEach(r.view.Len())
	made.Without(r.failed, &r.spare)
	return len(r.columns) > 0
}

// makeRagged leaves each row of a shared batch of records only the keys that shapeFor gives for its old layout.
func makeRagged(b *stream.Batch, old *stream.Layouts, codes []int32,
	shapeFor func(layout *record.Columns) stream.Shape) {
	layouts := &stream.Layouts{Union: b.Record}
	for _, before := range old.Each {
		layout := stream.Layout{Header: shapeFor(before.Columns()).Record}
		for j := 0; layout.Header != nil && j < len(layout.Names); j++ {
			layout.Positions = append(layout.Positions, slices.Index(b.Record.Names, layout.Names[j]))
		}
		if layout.Header == nil || slices.Contains(layout.Positions, -1) { // Its rows are misfits.
			layout = stream.Layout{Header: b.Record, Positions: stream.Positions(len(b.Columns))}
		}
		layouts.Each = append(layouts.Each, layout)
	}
	b.ShareRecords(layouts, codes, slices.Clone(b.Columns))
}

func shapeOf(columns *record.Columns) stream.Shape { return stream.RecordShape(columns.Keys()) }

// termBatch is one worker's way to read some terms of a batch.
type termBatch struct {
	terms
	evaluators []*op.Evaluator
	view       record.View
	columns    []*stream.Column
	// failed lists the rows that must go to Push.
	failed []int
}

func (ts *terms) newBatch(c *op.Call) termBatch {
	b := termBatch{terms: terms{all: ts.all}, evaluators: make([]*op.Evaluator, len(ts.all))}
	for i, t := range ts.all {
		if t.function != nil {
			b.evaluators[i] = c.NewEvaluator(t.function)
		}
	}
	return b
}

// read sets a column for each term.
func (b *termBatch) read(t *value.Thread, in *stream.Batch) bool {
	if !b.view.SetRagged(in) {
		return false
	}
	positions := b.plans.For(b.view.Columns, b.positions)
	b.view.Require(func(layout *record.Columns) bool {
		return b.view.Agree(positions, layout, b.plans.For(layout, b.positions))
	})
	b.columns, b.failed = b.columns[:0], append(b.failed[:0], b.view.Misfits...)
	for i, position := range positions {
		e := b.evaluators[i]
		switch {
		case e == nil:
			b.columns = append(b.columns, b.view.Column(position).Built())
		case e.Run(t, in):
			b.columns, b.failed = append(b.columns, e.Column()), record.Merged(b.failed, e.Failed)
		default:
			return false
		}
	}
	return true
}

// addReads adds what the terms read of a record, and gives the tree.
func (ts *terms) addReads(tree *stream.KeyTree) *stream.KeyTree {
	for _, t := range ts.all {
		if t.function != nil {
			op.AddReads(tree, t.function)
		} else if t.column != nil {
			tree.AddColumn(t.column.Name)
		}
	}
	return tree
}

// mapped gives the column of what a function makes of each value.
func mapped(column *stream.Column, f func(any) any) *stream.Column {
	made := &stream.Column{}
	for i := range column.Len() {
		made.Append(f(column.Value(i)))
	}
	return made
}

// asKey turns some fields into those of a key, in place.
func asKey(fields []any) []any {
	for i, field := range fields {
		fields[i] = record.ByValue(field)
	}
	return fields
}

// asKeys gives a column as record.ByValue would have it.
func asKeys(column *stream.Column) *stream.Column {
	if column.IsCoded() || areKeys(column) {
		return column
	}
	return mapped(column, record.ByValue)
}

func areKeys(column *stream.Column) bool {
	switch column.Kind {
	case stream.Values:
		return !slices.ContainsFunc(column.Values, record.IsMutable)
	case stream.Tuples:
		return !slices.ContainsFunc(column.Items, func(items stream.Column) bool { return !areKeys(&items) })
	}
	return column.Kind.IsScalar()
}

// mostGathered is how many records an emitter sends on at once.
const mostGathered = 8192

// emitter emits records with the same columns, as batches if the next stage takes those. Flush must follow.
type emitter struct {
	call    *op.Call
	columns *record.Columns
	gathers bool
	batch   stream.Batch
}

// newEmitter takes the number of records that there will be.
func newEmitter(c *op.Call, columns *record.Columns, count int) *emitter {
	e := &emitter{call: c, columns: columns}
	e.gathers = count >= op.FewRows && len(columns.Keys()) > 0 && c.NextTakesBatches()
	return e
}

func (e *emitter) emit(cells []any) error {
	if !e.gathers {
		return e.call.EmitValue(e.columns.NewRecord(cells))
	}
	if e.batch.Len() == 0 {
		e.batch.Reset(shapeOf(e.columns), len(cells), stream.Values)
	}
	for j, cell := range cells {
		e.batch.Columns[j].Append(cell)
	}
	if e.batch.Len() < mostGathered {
		return nil
	}
	return e.flush()
}

// reject makes an error row in the place of a record.
func (e *emitter) reject(failure error) error {
	if err := e.flush(); err != nil {
		return err
	}
	return e.call.Reject(op.NoRow, failure)
}

func (e *emitter) flush() error {
	full := e.batch
	e.batch = stream.Batch{}
	if full.Len() == 0 {
		return nil
	}
	return e.call.EmitHeld(stream.BatchChunks(&full))
}
