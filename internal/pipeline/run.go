// Package pipeline runs pipelines: it finds each stage's operator, opens stored
// pipelines in line, starts the stages and drives rows through them.
package pipeline

import (
	"errors"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Context is what a pipeline runs in. The caller holds the thread's lock.
type Context struct {
	Shell   op.Shell
	Command *op.Command
	Thread  *value.Thread
	// lastRuns is shared by the runs of pipelines inside another.
	lastRuns map[*syntax.Stage]lastRun
	// branch is the nearest run around this one that Open has started, if any.
	branch *run
	// caller is the stage that has started this run, if any.
	caller *op.Call
	// calls is the stored pipelines around the run, and nesting counts the runs.
	calls   *diag.Call
	nesting int
	// site is the command or the stage whose expressions are being evaluated.
	site syntax.Span
	// onRead is the stages' Thread.OnRead.
	onRead func(path string)
	// inCommand is op.Call.InCommand.
	inCommand bool
}

// Run runs a pipeline, sending the rows that leave it to emit.
func (c Context) Run(p *engine.Pipeline, args []any, emit stream.Sink) error {
	return (&run{Context: c, emit: emit}).whole(p, args)
}

// run is one run of a pipeline, with its stored pipelines opened into one list.
type run struct {
	Context
	piped  bool // Rows are pushed into the first stage.
	primed bool // If the first stage needs rows, it gets an empty one.
	// pushed is set once a row has been pushed, and idle if the input ended before that.
	pushed, idle bool
	// sink, if set, is a last stage that takes the place of emit.
	sink *op.Op
	// isCommand is set for a command of a script or a block, whose pipeline comes with its scope.
	isCommand bool
	prints    bool
	emit      stream.Sink
	// block is the block that the run is a command of, if any.
	block    *block
	stages   []*stage
	entrance *entrance
	// emitBatch, if set, is emit for some rows of a batch.
	emitBatch func(b *stream.Batch, from, to int) (emitted int, err error)
	trace     op.Trace
}

func (r *run) whole(p *engine.Pipeline, args []any) error {
	err := r.start(p, args)
	if err == nil && r.piped {
		err = r.Push(stream.Of(value.Tuple{}))
	} else if err == nil {
		first := r.stages[0]
		err = r.absorb(first.guard(first.Run), first)
	}
	if err == nil {
		err = r.End()
	}
	return r.Close(err)
}

func (r *run) start(p *engine.Pipeline, args []any) error {
	r.trace = *op.Service[op.Trace](r.Shell.Services())
	if err := r.add(p, args); err != nil {
		return err
	}
	if r.prints {
		if err := r.addPrinter(p); err != nil {
			return err
		}
	}
	if err := r.addSink(p); err != nil {
		return err
	}
	r.allowInterrupts()
	for _, s := range r.stages {
		if err := s.guard(s.start); err != nil {
			return err
		}
	}
	for i, s := range r.stages[1:] {
		r.stages[i].call.Wanted = s.Wants
	}
	next := r.emit
	for _, s := range slices.Backward(r.stages) {
		s.connect(next)
		next = s.push
	}
	return nil
}

// Push implements op.Branch.
func (r *run) Push(row stream.Row) error {
	r.pushed = true
	r.entrance.catchUp()
	first := r.stages[0]
	if first.stopped {
		return nil
	}
	return r.absorb(first.push(row), first)
}

// Stopped implements op.Branch.
func (r *run) Stopped() bool { return r.stages[0].stopped }

// End implements op.Branch.
func (r *run) End() error {
	r.entrance.catchUp()
	r.idle = r.piped && !r.pushed && !r.isCommand
	for _, s := range r.stages {
		if !s.unwanted {
			if err := r.absorb(s.guard(s.End), s); err != nil {
				return err
			}
		}
	}
	return nil
}

// inIdleBranch says whether the run is, or is inside, a branch that ended without a row.
func (r *run) inIdleBranch() bool { return r != nil && (r.idle || r.branch.inIdleBranch()) }

// nearestBranch is Context.branch for the runs inside this one.
func (r *run) nearestBranch() *run {
	if r.piped && !r.isCommand {
		return r
	}
	return r.branch
}

// Close implements op.Branch. It gives the failure, or else what went wrong in closing.
func (r *run) Close(failure error) error {
	for _, s := range r.stages {
		if s.Close == nil {
			continue
		}
		reason := failure
		if _, stopped := errors.AsType[*stop](failure); stopped {
			reason = nil
		}
		if err := s.guard(func() error { return s.Close(reason) }); reason == nil && err != nil {
			failure = err
		}
		s.Close = nil
	}
	// Until its stage was closed, a program's output may still have been going through workers.
	if r.Command.Explanation != nil {
		r.explain()
	}
	r.releaseThreads()
	return failure
}

// stop is the error of a stage that wants no more rows.
type stop struct{ by *stage }

func (*stop) Error() string { return "a later stage wants no more rows" }

// IsStop says whether err only means that a later stage wants no more rows.
func IsStop(err error) bool {
	_, is := errors.AsType[*stop](err)
	return is
}

// absorb ends the travel of a stop from this run, at the stage that it has
// reached. Any other error goes on.
func (r *run) absorb(err error, reached *stage) error {
	stopped, ok := errors.AsType[*stop](err)
	if !ok || stopped.by.run != r {
		return err
	}
	for _, s := range r.stages[reached.index:stopped.by.index] {
		s.unwanted = true
	}
	reached.stopped = true
	return nil
}
