package tabular

import (
	"slices"

	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
)

// groupPool is the op.Pool of group. The number of the run is one more field of the key, which comes last.
type groupPool struct {
	groups *reducer.Groups
	// byRun lists the groups of each run, once the rows have ended.
	byRun [][]int

	rows    stream.Batch
	runs    stream.Column
	columns []*stream.Column
}

func (g *grouping) joinPool(pool op.Pool, run int) op.Pool {
	if pool == nil {
		pool = &groupPool{groups: reducer.NewGroups(append(slices.Clone(g.reducers), nil))}
	}
	g.pool, g.run = pool.(*groupPool), run
	return pool
}

// Take implements op.Pool.
func (p *groupPool) Take(prepared op.Taker, runs []int32, from, to int) (int, error) {
	g := prepared.(*groupTaker)
	to = record.Until(g.batch.failed, from, to)
	if from == to {
		return 0, nil
	}
	p.runs.Reset(stream.Ints)
	for _, run := range runs[:to-from] {
		p.runs.Ints = append(p.runs.Ints, int(run))
	}
	p.rows.Share(stream.Shape{})
	for _, column := range g.batch.columns {
		p.rows.Columns = append(p.rows.Columns, *column)
	}
	p.rows.View(&p.rows, from, to)
	p.columns = p.columns[:0]
	for j := range p.rows.Columns {
		p.columns = append(p.columns, &p.rows.Columns[j])
	}
	p.columns = append(p.columns, &p.runs)
	p.groups.SetKeys(&g.numbers, p.columns)
	return g.fold(p.groups, p.columns, 0, to-from)
}

func (p *groupPool) of(run int) []int {
	if p.byRun == nil {
		runs := p.groups.LastKeys()
		for group, number := range runs.Ints {
			for len(p.byRun) <= number {
				p.byRun = append(p.byRun, nil)
			}
			p.byRun[number] = append(p.byRun[number], group)
		}
	}
	if run >= len(p.byRun) {
		return nil
	}
	return p.byRun[run]
}
