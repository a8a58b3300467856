package pipeline

import (
	"context"
	"errors"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/kernel"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// stage is an operator's stage with its place in a run.
type stage struct {
	op.Stage
	call  op.Call
	run   *run
	index int
	// unwanted is set once a later stage has stopped, so that this one's output
	// would go nowhere, and stopped once that news has ended here.
	unwanted, stopped bool
	// interrupt is set if a later stage is Concurrent.
	interrupt context.CancelCauseFunc
	emitting  sync.Mutex
	drains    bool
	// refused is set in a stage that drains, once later ones want no more rows.
	refused bool
	batching
	// ahead is the kernel of a step whose effects can be taken back.
	ahead *kernel.Step
	// generators is for a stage that emits items.
	generators generators
}

func (s *stage) start() (err error) {
	if s.call.Op != blockOperator {
		s.Stage, err = s.call.Op.Start(&s.call)
	}
	if err != nil {
		return err
	}
	if s.call.Op.Place == op.Source && s.Run != nil {
		s.Push = func(stream.Row) error { return s.Run() }
	}
	if s.Step.Kind != op.NoStep {
		s.NewTransform, s.Needs = func() op.Transform { return s.call.NewStep(s.Step) }, s.Step.Needs
	}
	s.Stage = s.call.AwaitColumns(s.Stage)
	if s.call.Op.Launches || s.call.Op.Control {
		s.skipInIdleBranch()
	}
	return s.startTrace()
}

// skipInIdleBranch makes the stage do nothing in a branch that got no row.
func (s *stage) skipInIdleBranch() {
	if s.run.nearestBranch() == nil {
		return
	}
	unlessIdle := func(work func() error) func() error {
		return func() error {
			if work == nil || s.run.inIdleBranch() {
				return nil
			}
			return work()
		}
	}
	s.Run, s.End = unlessIdle(s.Run), unlessIdle(s.End)
	if push := s.Push; push != nil {
		s.Push = func(row stream.Row) error {
			if s.run.inIdleBranch() {
				return nil
			}
			return push(row)
		}
	}
}

func (s *stage) connect(next stream.Sink) {
	s.call.Next = next
	s.drains = !s.call.Op.Control && drains(&s.call)
	if !s.drains {
		return
	}
	s.call.Next = func(row stream.Row) error {
		if s.refused {
			return nil
		}
		return s.holdStop(next(row))
	}
}

// holdStop ends the travel of a stop at a stage that drains.
func (s *stage) holdStop(err error) error {
	if !s.drains || !IsStop(err) {
		return err
	}
	s.refused = true
	if s.index+1 < len(s.run.stages) {
		_ = s.run.absorb(err, s.run.stages[s.index+1])
	}
	return nil
}

// push is the way into the stage.
func (s *stage) push(row stream.Row) (err error) {
	if s.Push == nil {
		return nil
	}
	defer s.blame(&err)
	err = s.Push(row)
	s.call.Thread.Pos++
	return err
}

// guard runs one of the stage's other functions, if it has it.
func (s *stage) guard(work func() error) (err error) {
	if work == nil {
		return nil
	}
	defer s.blame(&err)
	return work()
}

// blame turns a panic into an error, and lays a failure that has no stage yet at this one's door.
func (s *stage) blame(err *error) {
	if panicked := recover(); panicked != nil {
		*err = value.Recovered(panicked)
	}
	if *err != nil && IsFailure(*err) {
		*err = s.call.Locate(*err)
	}
}

// IsFailure tells a command error from a stop, an exit, an interrupt and a
// failure of the session's output, none of which is any stage's fault.
func IsFailure(err error) bool {
	if passesExpressions(err) {
		return true
	}
	_, interrupted := errors.AsType[*value.Interrupt](err)
	_, exited := errors.AsType[*value.Exit](err)
	_, unwritable := errors.AsType[*stream.OutputError](err)
	return !interrupted && !exited && !unwritable && !IsStop(err)
}

// services is what a stage's operator may ask of the run.
type services struct{ *stage }

// Stop implements op.Runner.
func (s services) Stop() error { return &stop{s.stage} }

// inner is the context of what the stage runs.
func (s *stage) inner() Context {
	if s.run.lastRuns == nil {
		s.run.lastRuns = map[*syntax.Stage]lastRun{}
	}
	return Context{
		Shell: s.call.Shell, Command: s.call.Command, Thread: s.call.Thread,
		lastRuns: s.run.lastRuns, branch: s.run.nearestBranch(), caller: &s.call,
		calls: s.call.Calls, nesting: s.run.nesting + 1, site: s.call.Syntax.Span, onRead: s.run.onRead,
	}
}

// Run implements op.Runner.
func (s services) Run(p *engine.Pipeline, args []any, emit stream.Sink) error {
	return s.inner().Run(p, args, emit)
}

// RunAlone implements op.Runner.
func (s services) RunAlone(p *engine.Pipeline, emit stream.Sink) error {
	return (&run{Context: s.inner(), emit: emit, primed: true}).whole(p, nil)
}

// Open implements op.Runner.
func (s services) Open(p *engine.Pipeline) (op.Branch, error) {
	r := &run{Context: s.inner(), emit: s.emitInTurn, emitBatch: s.emitBatchInTurn, piped: true}
	if err := r.start(p, nil); err != nil {
		return nil, r.Close(err)
	}
	return r, nil
}
