package tabular

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// pivotTaker is the op.Taker of pivot.
type pivotTaker struct {
	*pivot
	keyBatch
	// positions has the columns that identify a row.
	positions []int
}

func (p *pivotTaker) Prepare(_ *value.Thread, b *stream.Batch) bool {
	if !p.view.Set(b) {
		return false
	}
	p.positions = others(p.view.Columns, []int{p.names.In(p.view.Columns), p.values.In(p.view.Columns)})
	if len(p.positions) > 0 {
		p.keyBatch.set(p.positions)
	}
	return len(p.positions) > 0
}

// Take leaves to Push a row with None in its identity, and one whose cell is taken.
func (p *pivotTaker) Take(_ *stream.Batch, from, to int) (taken int, err error) {
	if !slices.Equal(namesAt(p.view.Columns, p.positions), p.identity.Names()) {
		return 0, nil
	}
	plan, end := p.plans.For(p.view.Columns, p.plan), from
	to = record.Until(p.view.Misfits, from, to)
	for end < to && !p.hasNone(end) {
		end++
	}
	p.numbers = p.table.Insert(&p.keys, from, end, p.numbers[:0])
	names, values := p.view.Column(plan.name), p.view.Column(plan.value)
	for i, row := range p.numbers {
		if int(row) == len(p.rows) {
			p.rows = value.Append(p.rows, nil)
			for j, position := range p.positions {
				p.identities[j].AppendFrom(p.view.Column(position), from+i)
			}
		}
		if !p.pivot.set(int(row), p.columnNamed(textAt(names, from+i)), values.Value(from+i)) {
			p.table.Truncate(len(p.rows))
			return i, nil
		}
	}
	return len(p.numbers), nil
}

func textAt(column *stream.Column, i int) string {
	if column.Kind == stream.Strs && !column.IsNull(i) {
		return column.Strs[i]
	}
	return value.Str(column.Value(i))
}
