package pipeline

import (
	"cmp"
	"time"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

const (
	// fewItems is how many items it takes for chunks to pay, in a stage that opens many rows.
	fewItems = 64
	// quickGenerator is about what compiling a generator costs.
	quickGenerator = 300 * time.Microsecond
)

// generators is how a stage's generator expressions have fared as kernels.
type generators struct {
	kernel kernel.Generation
	// After one that was not worth compiling, ever more are left to tier 1.
	skip, pause int
}

// EmitItems implements op.Runner.
func (s services) EmitItems(row stream.Row, iterable any) (done bool, err error) {
	if s.call.Shell.Globals().Specialise == nil {
		return false, nil
	}
	it, _ := iterable.(*value.Iterator)
	if it != nil && !s.isPrivate(it) {
		return false, nil
	}
	if it != nil {
		if plan, ok := it.Plan.(*engine.Generator); ok {
			return s.generate(row, it, plan)
		}
	}
	chunks := s.worthwhileChunks(row, iterable)
	if chunks == nil {
		return false, nil
	}
	return true, s.EmitChunks(chunks)
}

// EmitInField implements op.Runner.
func (s services) EmitInField(row stream.Row, position int, iterable any) (done bool, err error) {
	fields, isTuple := row.Value.(value.Tuple)
	if !isTuple || value.IsIterator(iterable) || s.call.Shell.Globals().Specialise == nil {
		return false, nil
	}
	chunks := s.worthwhileChunks(row, iterable)
	if chunks == nil {
		return false, nil
	}
	return true, s.EmitChunks(stream.InField(fields, position, chunks))
}

func (s services) worthwhileChunks(row stream.Row, iterable any) stream.Chunks {
	chunks, count := chunksOf(iterable)
	if chunks == nil || row.Origin.File != nil || count < 2 || count < fewItems && s.call.Thread.Pos > 0 {
		return nil
	}
	return chunks()
}

// isPrivate says whether nothing but this row can reach an iterator, so that no
// one can tell if its items are made some other way.
func (s services) isPrivate(it *value.Iterator) bool {
	if s.index == 0 {
		return false
	}
	previous := s.run.stages[s.index-1]
	return previous.Step.Kind == op.MapStep && it.PrivateTo(previous.call.Thread)
}

// chunksOf says how to cut up an iterable, if that can be done, and roughly how many items it has.
func chunksOf(iterable any) (cut func() stream.Chunks, count uint) {
	switch v := iterable.(type) {
	case value.Range:
		return func() stream.Chunks { return stream.RangeChunks(v) }, v.Count()
	case value.Tuple:
		return func() stream.Chunks { return stream.ItemChunks(v) }, uint(len(v))
	case *value.Iterator:
		if plan, ok := v.Plan.(*value.Arrangements); ok && len(plan.Pools) > 0 {
			count = 1
			for _, pool := range plan.Pools {
				count = min(count*uint(len(pool)), fewItems)
			}
			return func() stream.Chunks { return stream.ArrangementChunks(plan) }, count
		}
	}
	return nil, 0
}

// generate runs a generator as a kernel for as long as it can. If it is not done,
// the generator has been brought to the place from which the rest must be drawn.
func (s services) generate(row stream.Row, it *value.Iterator, plan *engine.Generator) (done bool, err error) {
	g := &s.generators
	if over, ok := plan.Over.(*value.Iterator); ok && !s.isPrivate(over) {
		return false, nil
	}
	reuses := g.kernel.Reuses(plan)
	if g.skip > 0 && !reuses {
		g.skip--
		return false, nil
	}
	r := &generatorRun{stage: s, row: row, iterator: it, plan: plan, kernel: &g.kernel, selector: s.selectAfter()}
	if r.selector != nil {
		r.kernel.Filter = r.selector.Step.Function.(*engine.Function)
	}
	// The generator must pass over what was made while values are as they were.
	// Whoever is about to change one, in any job, waits for that.
	t := s.call.Thread
	unregister := t.InterpreterLock().BeforeChange(func() { r.catchUp(func() {}) })
	defer unregister()

	start := time.Now()
	finished := r.kernel.Run(t, plan, r.emit)
	if !reuses && time.Since(start) < quickGenerator {
		g.pause = 2*g.pause + 1
		g.skip = g.pause
	}
	switch {
	case r.state == handedBack:
	case finished:
		r.spare(r.kernel.Made)
		r.state = exhausted
	case r.emitErr == nil:
		r.catchUp(t.Poll)
	}
	err = cmp.Or(r.emitErr, r.catchUpErr)
	return r.state == exhausted || err != nil, err
}

// generatorState says where a generator's next item comes from.
type generatorState int

const (
	inKernel   generatorState = iota // The kernel makes it; the iterator has not moved.
	handedBack                       // The iterator has taken over from the kernel.
	exhausted                        // The kernel has made them all.
)

// generatorRun is one generator being run as a kernel.
type generatorRun struct {
	stage    services
	row      stream.Row
	iterator *value.Iterator
	plan     *engine.Generator
	kernel   *kernel.Generation
	// selector is the select that the kernel stands in for, if any.
	selector *stage

	state generatorState
	// passed counts the items that the next stage has had, or has been spared.
	passed int
	// drawn counts the items that the iterator has moved past.
	drawn               int
	emitErr, catchUpErr error
}

// emit passes on an item of the kernel's, and says whether the kernel may go on.
func (r *generatorRun) emit(item any) bool {
	if r.state != inKernel {
		return false
	}
	r.spare(r.kernel.Made - 1)
	r.passed++
	r.emitErr = r.stage.call.Emit(r.row.With(item))
	return r.emitErr == nil && r.state == inKernel
}

// spare counts the items that the kernel filtered out as seen by the select.
func (r *generatorRun) spare(upTo int) {
	if r.selector != nil {
		r.selector.call.Thread.Pos += upTo - r.passed
		r.selector.Step.Function.(*engine.Function).AddToReport(engine.KernelReport{Calls: upTo - r.passed})
	}
	r.passed = upTo
}

// catchUp moves the iterator past all that the kernel has made.
func (r *generatorRun) catchUp(betweenItems func()) {
	r.spare(r.kernel.Made)
	helper := r.stage.call.Thread.Exclusive()
	raised := helper.Try(func() {
		if r.state == inKernel {
			r.state, r.drawn = handedBack, r.kernel.MadeInIterations
			r.plan.Skip(helper, r.kernel.Iterations)
		}
		for r.drawn < r.passed {
			r.drawn++
			r.iterator.Next(helper)
			betweenItems()
		}
	})
	r.catchUpErr = cmp.Or(r.catchUpErr, raised)
}

// selectAfter gives the next stage if it is a select that a kernel can stand in for.
func (s services) selectAfter() *stage {
	if s.index+1 == len(s.run.stages) || s.drains {
		return nil
	}
	next := s.run.stages[s.index+1]
	if _, written := next.Step.Function.(*engine.Function); !written || next.Step.Kind != op.SelectStep {
		return nil
	}
	return next
}
