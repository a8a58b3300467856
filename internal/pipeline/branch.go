package pipeline

import (
	"slices"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// entrance is the way into a run that rows are pushed into, for batches that another run's workers have prepared.
type entrance struct {
	// segment has the first stages. Its source stands for the sender.
	*segment
	// model is the latest run that it has been compared with, and alike is set if their steps are the same.
	model *run
	alike bool
	// ready is set once none of the steps holds rows back.
	ready bool
	// pool is set if its taker has joined one, as the run of some number.
	pool   *pool
	number int
}

func (r *run) enter() *entrance {
	if r.entrance == nil {
		sender := &stage{run: r, index: -1, call: op.Call{Shell: r.Shell, Thread: r.Thread, Next: r.stages[0].push}}
		r.entrance = &entrance{segment: newSegment(sender, 0)}
	}
	return r.entrance
}

// Waits implements op.Branch.
func (r *run) Waits() bool { return r.stages[0].isClosed() }

// Needs implements op.Branch.
func (r *run) Needs(later *stream.KeyTree) *stream.KeyTree { return needs(r.stages, later) }

// NewFeeder implements op.Branch.
func (r *run) NewFeeder() op.Feeder {
	g := r.enter().segment
	return &feeder{worker: g.newWorker(), model: r}
}

// feeder is a worker of a branch, which works on the goroutine of one of the sender's.
type feeder struct {
	*worker
	model *run
	// runs has the number of the run for each row, at each depth.
	runs [][]int32
}

// Prepare implements op.Feeder.
func (f *feeder) Prepare(t *value.Thread, b *stream.Batch) {
	f.input.View(b, 0, b.Len())
	f.threads = slices.Repeat([]*value.Thread{t}, len(f.steps)+1)
	f.passed = 0
	f.prepared = false
	f.spoilt = false
	f.awaited = nil
	f.runStepsOn(f.threads)
}

// Spoil implements op.Feeder.
func (f *feeder) Spoil() { f.spoilt = true }

// Feed implements op.Feeder.
func (f *feeder) Feed(branch op.Branch, from, to int) (reached int, err error) {
	r := branch.(*run)
	first, e := r.stages[0], r.enter()
	switch {
	case first.stopped:
		return to, nil
	case !e.follows(f.model):
		return from + 1, r.Push(f.input.Row(from))
	}
	r.pushed = true
	e.catchUp()
	for from < to && err == nil && !f.spoilt {
		from, err = e.send(f.worker, 0, from, to)
	}
	if err != nil {
		err = r.absorb(err, first)
	}
	return from, err
}

// follows says whether the work that is done for some run counts for this one.
func (e *entrance) follows(model *run) bool {
	r := e.source.run
	if r == model {
		return true
	}
	e.ready = e.ready || e.matches(model) && !slices.ContainsFunc(e.steps, (*stage).isClosed)
	return e.ready
}

func (s *stage) isClosed() bool { return s.IsOpen != nil && !s.IsOpen() }

// matches says whether the steps are just as those of another run. It gives up its taker unless that is too.
func (e *entrance) matches(model *run) bool {
	if e.model == model {
		return e.alike
	}
	theirs := model.enter()
	e.model, e.adopts = model, true
	e.alike = slices.EqualFunc(e.steps, theirs.steps, func(a, b *stage) bool {
		return a.isLike(b) && (a.Step.Kind != op.NoStep || a.call.Op.Stateless)
	})
	if e.taker != nil && (theirs.taker == nil || !e.taker.isLike(theirs.taker)) {
		e.taker = nil
	}
	return e.alike
}

// isLike says whether two stages are the same text with the same variables.
func (s *stage) isLike(other *stage) bool {
	a, b := &s.call, &other.call
	if a.Syntax != b.Syntax || a.Op != b.Op || s.drains {
		return false
	}
	return a.Scope == b.Scope ||
		!slices.ContainsFunc(syntax.Uses(&syntax.Pipeline{Stages: []*syntax.Stage{a.Syntax}}),
			func(use syntax.Use) bool {
				return a.Scope.Cell(use.Name) != b.Scope.Cell(use.Name)
			})
}
