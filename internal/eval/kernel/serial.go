package kernel

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Serial does a map or a select that has effects to the rows of a batch, as exact code. Its user holds the
// interpreter lock, and sends each result on before it asks for the next, so all is as for one call after another.
type Serial struct {
	*instance
	function *engine.Function
	unit     *stepUnit
	thread   *value.Thread
	depth    int
	report   engine.KernelReport
}

// BeginSerial gives nil if the function is better called in the ordinary way. End must follow.
func BeginSerial(t *value.Thread, f *engine.Function, selects bool, in *stream.Batch) *Serial {
	// The function could change any other field, or tell it from the copy that a select passes on.
	isObject := func(column stream.Column) bool { return !column.Kind.IsScalar() || column.HasNulls() }
	if !HasEffects(f) || !in.HasFields() || slices.ContainsFunc(in.Columns, isObject) {
		return nil
	}
	s := &Serial{function: f, thread: t}
	s.unit = kernelOf(f).stepUnit(f, stepMode{selects: selects, exact: true}, in)
	s.instance = s.unit.takeBound(f)
	if s.instance == nil {
		s.instance = s.unit.take(&client{
			owner: f, env: func() ir.Environment { return ir.EnvironmentOf(f) }, report: &s.report,
			compile: func(feedback *ir.Feedback) (*ir.Program, *ir.Refusal) {
				options := ir.Options{Environment: ir.EnvironmentOf(f), Feedback: feedback, Exact: true}
				return ir.CompileRow(f, s.unit.row, selects, options)
			},
			prepare: func(in *instance) { in.batch = newBatchCode(in, s.unit) },
		})
	}
	if s.instance == nil {
		return nil
	} else if !s.hasRoom(t) {
		s.unit.put(s.instance)
		return nil
	}
	s.batch.attach(in)
	s.depth = t.Depth()
	s.Start(t)
	return s
}

// Fits says whether the functions that the code takes as fixed still are.
func (s *Serial) Fits() bool { return !s.isStale() }

// Call gives the value of the row that the step makes of one, unless it drops it. It raises as the function does.
func (s *Serial) Call(row int) (result any, kept bool) {
	s.report.Calls++
	s.Site = nil
	s.batch.load(row)
	if !s.unit.selects {
		result, kept = s.Box(s.body.(primitive.Operand[primitive.Value]).Get()), true
	} else if s.body.(primitive.Operand[bool]).Get() {
		result, kept = s.batch.in.Value(row), true
	}
	s.thread.SetDepth(s.depth)
	return result, kept
}

// End takes what was raised, if anything, and gives it as the VM would have.
func (s *Serial) End(raised error) error {
	if s.finish(s.thread, s.depth, raised) != nil {
		raised = s.locate(s.thread, s.function, raised)
	}
	s.batch.in = nil
	s.unit.put(s.instance)
	s.report.Exact = s.report.Calls
	s.function.AddToReport(s.report)
	return raised
}
