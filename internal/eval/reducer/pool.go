package reducer

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/stream/keys"
	"marceau/internal/value"
)

// Pool is the Groups of many runs of one stage. The number of the run is one more field of the key, after the others.
type Pool struct {
	groups *Groups
	// byRun lists the groups of each run, once the rows have ended.
	byRun [][]int

	rows    stream.Batch
	runs    stream.Column
	columns []*stream.Column
	keys    keys.Batch
}

// NewPool is NewGroups for a Pool.
func NewPool(reducers []Reducer) *Pool {
	return &Pool{groups: NewGroups(append(slices.Clone(reducers), nil))}
}

// Add is Groups.Add for one run.
func (p *Pool) Add(t *value.Thread, run int, row stream.Row) {
	fields, width := row.Fields(), len(p.groups.folds)-1
	checkWidth(fields, width)
	p.groups.Add(t, stream.Of(append(fields[:width:width], run)))
}

// AddBatch is Groups.AddBatch for rows from one position on, of which each has the number of its run.
func (p *Pool) AddBatch(t *value.Thread, columns []*stream.Column, runs []int32,
	from int) (taken int, failures []Failure) {
	if len(runs) == 0 {
		return 0, nil
	}
	p.runs.Reset(stream.Ints)
	for _, run := range runs {
		p.runs.Ints = append(p.runs.Ints, int(run))
	}
	p.rows.Share(stream.Shape{})
	for _, column := range columns {
		p.rows.Columns = append(p.rows.Columns, *column)
	}
	p.rows.View(&p.rows, from, from+len(runs))
	p.columns = p.columns[:0]
	for j := range p.rows.Columns {
		p.columns = append(p.columns, &p.rows.Columns[j])
	}
	p.columns = append(p.columns, &p.runs)
	p.groups.SetKeys(&p.keys, p.columns)
	taken, failures = p.groups.AddBatch(t, &p.keys, p.columns, 0, len(runs))
	for i := range failures {
		failures[i].Row += from
	}
	return taken, failures
}

// Of gives the groups of a run, after the last row. A run that has had none has its own, as has any if the pool is nil.
func (p *Pool) Of(run int, own *Groups) (groups *Groups, numbers []int) {
	if p != nil && p.byRun == nil {
		runs := p.groups.keys[len(p.groups.keys)-1].Column()
		for group, number := range runs.Ints {
			for len(p.byRun) <= number {
				p.byRun = append(p.byRun, nil)
			}
			p.byRun[number] = append(p.byRun[number], group)
		}
	}
	if p == nil || run >= len(p.byRun) || p.byRun[run] == nil {
		return own, stream.Positions(own.Len())
	}
	return p.groups, p.byRun[run]
}
