package pipeline

import (
	"slices"

	"marceau/internal/eval/reducer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// pool is the state that the takers of many runs share, which lets a batch go to all of them at once.
type pool struct {
	*reducer.Pool
	// counts has, for each stage up to the taker and then each run, the rows that it has yet to hear of.
	counts [][]int
}

// JoinPool implements op.Branch.
func (r *run) JoinPool(first op.Branch, number int) {
	model := first.(*run)
	if r == model {
		if e := r.enter(); e.taker != nil && e.taker.JoinPool != nil {
			e.pool = &pool{e.taker.JoinPool(nil, number), make([][]int, len(e.steps)+1)}
		}
		return
	}
	if shared := model.entrance.pool; shared != nil && r.enter().matches(model) && r.entrance.taker != nil {
		r.entrance.taker.JoinPool(shared.Pool, number)
		r.entrance.pool, r.entrance.number = shared, number
	}
}

// IsPooled implements op.Branch.
func (r *run) IsPooled() bool {
	e := r.entrance
	return e != nil && e.pool != nil && !e.taker.isClosed() && !slices.ContainsFunc(e.steps, (*stage).isClosed)
}

// catchUp tells the stages of the rows that the pool has taken for them. The entrance may be nil.
func (e *entrance) catchUp() {
	if e == nil || e.pool == nil {
		return
	}
	for depth, counts := range e.pool.counts {
		if e.number < len(counts) {
			e.stageAt(depth + 1).countBatched(counts[e.number])
			counts[e.number] = 0
		}
	}
}

func (p *pool) count(depth int, runs []int32) {
	counts := p.counts[depth]
	for _, number := range runs {
		for len(counts) <= int(number) {
			counts = value.Append(counts, 0)
		}
		counts[number]++
	}
	p.counts[depth] = counts
}

// FeedPool implements op.Feeder.
func (f *feeder) FeedPool(runs []int32, from int) (reached int, err error) {
	if f.passed < len(f.steps) || !f.prepared {
		return from, nil
	}
	if f.runs == nil {
		f.runs = make([][]int32, len(f.steps))
	}
	return f.sendToPool(0, runs, from)
}

// sendToPool is segment.send for the rows from one position, which have the numbers of their runs.
func (f *feeder) sendToPool(depth int, runs []int32, from int) (reached int, err error) {
	e := f.model.entrance
	if depth == len(f.steps) {
		defer e.taker.blame(&err)
		taken, err := f.taker.(op.PoolTaker).TakeFor(runs, f.batch(depth), from)
		e.pool.count(depth, runs[:taken])
		return from + taken, err
	}
	made := &f.steps[depth].made
	reached = record.Until(made.Failed, from, from+len(runs))
	first, end := span(made.From, from, reached)
	f.runs[depth] = f.runs[depth][:0]
	for _, position := range made.From[first:end] {
		f.runs[depth] = append(f.runs[depth], runs[position-from])
	}
	next, err := f.sendToPool(depth+1, f.runs[depth], first)
	if next < end {
		reached = made.From[next] // Steps that can be shared make at most one row of each.
	}
	e.pool.count(depth, runs[:reached-from])
	return reached, err
}

// Keeper implements op.Branch.
func (r *run) Keeper() (keeper op.Keeper, isAll bool) {
	keeper = r.stages[0].Keeper
	if push := keeper.Push; push != nil {
		keeper.Push = func(row stream.Row, key any) error {
			r.pushed = true
			return r.stages[0].guard(func() error { return push(row, key) })
		}
	}
	// A sort keeps few rows because of the head after it.
	return keeper, len(r.stages) == 1+value.BoolToInt(keeper.Key != nil)
}

// Spare implements op.Branch.
func (r *run) Spare(rows int) { r.stages[0].countBatched(rows) }
