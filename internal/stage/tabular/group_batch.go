package tabular

import (
	"slices"

	"marceau/internal/eval/reducer"
	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// groupTaker is the op.Taker of group.
type groupTaker struct {
	*grouping
	batch   termBatch
	numbers keys.Batch
}

func (g *groupTaker) Prepare(t *value.Thread, b *stream.Batch) bool {
	if !g.batch.read(t, b) {
		return false
	}
	for i, column := range g.batch.columns {
		if i < len(g.keys) {
			g.batch.columns[i] = asKeys(column)
		} else {
			g.batch.columns[i] = g.aggregates[i-len(g.keys)].inputColumn(column)
		}
	}
	if g.pool == nil {
		g.groups.SetKeys(&g.numbers, g.batch.columns)
	}
	return true
}

func (g *groupTaker) Take(b *stream.Batch, from, to int) (int, error) {
	if g.pool != nil {
		return g.TakeFor(slices.Repeat([]int32{int32(g.run)}, to-from), b, from)
	}
	to = record.Until(g.batch.failed, from, to)
	taken, failures := g.groups.AddBatch(g.call.Thread, &g.numbers, g.batch.columns, from, to)
	return untilFailure(from, taken, failures)
}

// TakeFor implements op.PoolTaker.
func (g *groupTaker) TakeFor(runs []int32, _ *stream.Batch, from int) (int, error) {
	runs = runs[:record.Until(g.batch.failed, from, from+len(runs))-from]
	taken, failures := g.pool.AddBatch(g.call.Thread, g.batch.columns, runs, from)
	return untilFailure(from, taken, failures)
}

func (g *grouping) joinPool(pool *reducer.Pool, run int) *reducer.Pool {
	if pool == nil {
		pool = reducer.NewPool(g.reducers)
	}
	g.pool, g.run = pool, run
	return pool
}

func untilFailure(from, taken int, failures []reducer.Failure) (int, error) {
	if len(failures) > 0 {
		return failures[0].Row - from, failures[0].Err
	}
	return taken, nil
}

// inputColumn is input for a whole column.
func (a aggregate) inputColumn(column *stream.Column) *stream.Column {
	switch isNumbers := column.Kind == stream.Ints || column.Kind == stream.Floats; {
	case len(a.call.Args) == 0:
		return column
	case a.name == "count" && column.Kind.IsScalar():
		ones := slices.Repeat([]int{1}, column.Len())
		return &stream.Column{Kind: stream.Ints, Ints: ones, Nulls: column.Nulls}
	case a.name == "sum" && column.Kind == stream.Bools:
		return &stream.Column{Kind: stream.Ints, Ints: column.Ints, Nulls: column.Nulls}
	case a.name == "distinct":
		return asKeys(column)
	case isNumbers, a.takesAnything():
		return column
	}
	return mapped(column, a.input)
}

// resultBatch gives all the records at once, or nil if any result has to be left to tier 1.
func (g *grouping) resultBatch(columns *record.Columns, groups []int) (records *stream.Batch) {
	t := g.call.Thread
	if g.call.Shell.Globals().Specialise == nil ||
		t.Speculate(func() { records = g.computeResults(t, columns, groups) }) != nil {
		return nil
	}
	return records
}

func (g *grouping) computeResults(t *value.Thread, columns *record.Columns, groups []int) *stream.Batch {
	reduced, width := g.groups.Batch(t, groups).Columns, len(g.keys)
	var cells []stream.Column
	for i, a := range g.aggregates {
		column := &reduced[width+i]
		if (a.name == "count" || a.name == "list") && (column.HasNulls() || column.Kind == stream.Values) {
			column = mapped(column, a.output)
		}
		cells = append(cells, *column)
	}
	for _, key := range reduced[:width] {
		if key.Kind == stream.Values {
			key = *mapped(&key, record.Original)
		}
		cells = append(cells, key)
	}
	records := &stream.Batch{}
	for i, r := range g.results {
		records.Share(shapeOf(g.visibleTo(columns.Keys()[:width+i])), cells...)
		e := g.call.NewEvaluator(r.function)
		if !e.Run(t, records) || len(e.Failed) > 0 {
			return nil
		}
		cells = append(cells, *e.Column())
	}
	records.Share(shapeOf(columns), cells[len(g.aggregates):]...)
	return records
}
