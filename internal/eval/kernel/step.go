package kernel

import (
	"slices"
	"time"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Step does a map or a select to whole batches. One goroutine uses it at a time. It is cheap to
// make, since its code belongs to the function's text.
type Step struct {
	// Out holds the rows that the latest Run made or kept.
	Out stream.Batch
	// From has, for each of those, its position in the input.
	From []int
	// Failed has the positions of the rows that must go through the stage one at a time.
	Failed []int

	function *engine.Function
	stepMode
	unit   *stepUnit
	client client
	report engine.KernelReport
	// last is the instance that it had last, whose memory this core is likeliest to have.
	last *instance
	// elapsed is the time spent in versions that take variables as parameters.
	elapsed time.Duration

	in *stream.Batch
	// rows lists the positions to do, and next counts those done.
	rows  []int
	next  int
	lists primitive.Arena[string]
	// size is roughly the bytes that a map has made of the batch.
	size int
	// restores take back the effects of the latest Run, until Keep.
	restores []func()
}

// stepUnit is the unit for a map or a select of batches of one shape, with these kinds of column.
type stepUnit struct {
	unit
	stepMode
	shape stream.Shape
	kinds []stream.Kind
	row   ir.Row
}

type stepMode struct{ selects, exact, rewinds bool }

const (
	// mostStepUnits bounds those that a function keeps. Each file of many brings a shape of its own.
	mostStepUnits = 16
	// worthConstants is how long a step must run before it repays a version of its own, with
	// every variable as a constant.
	worthConstants = 2 * time.Millisecond
)

// NewStep makes the kernel of a select, or else of a map.
func NewStep(f *engine.Function, selects bool) *Step {
	s := &Step{function: f, stepMode: stepMode{selects: selects}}
	s.client = client{
		owner: f, env: func() ir.Environment { return ir.EnvironmentOf(f) }, compile: s.compile, report: &s.report,
		prepare: func(in *instance) { in.batch = newBatchCode(in, s.unit) },
	}
	return s
}

// Report says how the step has fared.
func (s *Step) Report() engine.KernelReport {
	report := s.report
	report.Calls -= report.Failures
	return report
}

func (s *Step) compile(feedback *ir.Feedback) (*ir.Program, *ir.Refusal) {
	options := ir.Options{Environment: s.client.env(), Feedback: feedback, Rewinds: s.rewinds}
	if s.selects {
		return ir.CompileSelect(s.function, s.unit.row, options)
	}
	return ir.CompileMap(s.function, s.unit.row, options)
}

// Run does the step to a batch. It says no if there is no kernel for it, or if the thread is interrupted.
func (s *Step) Run(t *value.Thread, in *stream.Batch) bool {
	s.adapt(in)
	s.in = in
	for s.report.Refusal == "" {
		code := s.take()
		if code == nil {
			return false
		}
		var start time.Time
		if code.batch.hasParameters {
			start = time.Now()
		}
		finished := s.runWith(t, code)
		if code.batch.hasParameters {
			s.elapsed += time.Since(start)
		}
		outdated := s.put(code)
		if finished {
			s.report.Calls += in.Len()
			s.report.Failures += len(s.Failed)
			return true
		} else if !outdated || t.Interrupted() != nil {
			return false
		}
	}
	return false
}

// adapt finds the unit for a batch.
func (s *Step) adapt(in *stream.Batch) {
	if s.unit == nil || !s.unit.takes(s.stepMode, in) {
		s.unit = kernelOf(s.function).stepUnit(s.function, s.stepMode, in)
		s.elapsed = 0
		s.report.Refusal = ""
	}
	if shared := s.unit; s.elapsed > worthConstants {
		s.elapsed = 0
		s.unit = &stepUnit{stepMode: s.stepMode, shape: shared.shape, kinds: shared.kinds, row: shared.row}
		shared.mutex.Lock()
		s.unit.feedback = shared.feedback.Fixed()
		shared.mutex.Unlock()
	}
}

func (u *stepUnit) takes(mode stepMode, in *stream.Batch) bool {
	return u.stepMode == mode && u.shape == in.Shape && len(u.kinds) == len(in.Columns) &&
		!slices.ContainsFunc(stream.Positions(len(u.kinds)), func(j int) bool {
			return u.kinds[j] != kindOf(&in.Columns[j])
		})
}

func (k *kernel) stepUnit(f *engine.Function, mode stepMode, in *stream.Batch) *stepUnit {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for _, u := range k.steps {
		if u.takes(mode, in) {
			return u
		}
	}
	u := &stepUnit{stepMode: mode, shape: in.Shape}
	for j := range in.Columns {
		u.kinds = append(u.kinds, kindOf(&in.Columns[j]))
	}
	u.row = u.rowFor(f)
	k.steps = append(k.steps[max(len(k.steps)+1-mostStepUnits, 0):], u)
	return u
}

func (s *Step) take() *instance {
	u := s.unit
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.current != nil {
		idle := u.current.idle
		if i := slices.Index(idle, s.last); i >= 0 {
			idle[i], idle[len(idle)-1] = idle[len(idle)-1], idle[i]
		}
	}
	s.last = u.takeBound(s.function)
	if s.last == nil {
		s.last = u.take(&s.client)
	}
	return s.last
}

func (s *Step) put(in *instance) (outdated bool) {
	s.unit.mutex.Lock()
	defer s.unit.mutex.Unlock()
	in.batch.step, in.batch.in = nil, nil
	return s.unit.put(in)
}

// runWith says whether it has been through the whole batch.
func (s *Step) runWith(t *value.Thread, in *instance) (finished bool) {
	code := in.batch
	code.step = s
	s.next = 0
	s.From = s.From[:0]
	s.Failed = s.Failed[:0]
	if !in.hasRoom(t) {
		return false
	} else if s.rewinds {
		return s.runRewinding(t, in)
	}
	if !s.selects && code.columns.mapWhole(t, s) {
		return true
	}
	if code.columns.prefilter(t, s) {
		s.From = append(s.From, s.rows...)
		s.Out.Pick(s.in, s.From)
		return true
	}
	code.start()
	for s.next < len(s.rows) {
		err := in.speculate(t, code.run)
		if err == nil {
			break
		} else if t.Interrupted() != nil || s.hasNews(in) {
			return false
		}
		s.Failed = append(s.Failed, s.rows[s.next])
		s.next++
		s.report.Refusal = failsTooOften(s.report.Calls+s.in.Len(), s.report.Failures+len(s.Failed), err)
		if s.report.Refusal != "" {
			return false
		}
	}
	if s.selects {
		s.Out.Pick(s.in, s.From)
	}
	return true
}

// hasNews passes on an instance's type feedback, and says whether a better version is to be had.
func (s *Step) hasNews(in *instance) bool {
	s.unit.mutex.Lock()
	defer s.unit.mutex.Unlock()
	return s.unit.collect(in)
}
