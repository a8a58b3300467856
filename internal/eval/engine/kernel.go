package engine

import (
	"cmp"
	"weak"

	"marceau/internal/value"
)

// Kernel is the compiled code of one function's text, for all its closures.
type Kernel interface {
	// Call takes a value for each parameter, and adds to a report. It has no effect if it declines.
	Call(t *value.Thread, f *Function, params []any, report *KernelReport) (result any, ok bool)
	// Speculate is Call for a function that has no effect and does not raise. It declines any other.
	Speculate(t *value.Thread, f *Function, params []any, report *KernelReport) (result any, ok bool)
}

type heldKernel struct{ Kernel }

// KernelReport is how a kernel has fared.
type KernelReport struct {
	// Calls counts those that it ran, and Failures those that it gave up.
	Calls, Failures int
	// Columns counts those of the calls that ran by columns, wholly or for their first tests.
	Columns int
	// Exact counts those of the calls that ran as code that may have effects.
	Exact int
	// Versions counts the times that it was compiled.
	Versions int
	// Refusal says why there is no kernel, if that is so.
	Refusal string
}

// Plus adds two reports.
func (r KernelReport) Plus(other KernelReport) KernelReport {
	return KernelReport{
		Calls: r.Calls + other.Calls, Failures: r.Failures + other.Failures, Columns: r.Columns + other.Columns,
		Exact: r.Exact + other.Exact, Versions: r.Versions + other.Versions, Refusal: cmp.Or(r.Refusal, other.Refusal),
	}
}

// KernelReport says how the function's calls have fared since it became hot.
func (f *Function) KernelReport() KernelReport { return f.report }

// AddToReport counts calls that a kernel has made other than through Call.
func (f *Function) AddToReport(more KernelReport) { f.report = f.report.Plus(more) }

// Kernel gives the kernel of the function's text, which create makes if there is none. Any goroutine may call it.
func (f *Function) Kernel(create func() Kernel) Kernel {
	f.code.mutex.Lock()
	defer f.code.mutex.Unlock()
	if f.held == nil {
		f.held = f.code.kernel.Value()
	}
	if f.held == nil {
		f.held = &heldKernel{create()}
		f.code.kernel = weak.Make(f.held)
	}
	return f.held.Kernel
}

// hotCalls is how many calls make a function without a loop worth compiling. One call of
// a loop may be all the work there is.
const hotCalls = 24

func (f *Function) isHot() bool {
	if f.kernel == nil && f.globals.Specialise != nil && (f.code.loops || f.code.calls.Add(1) >= hotCalls) {
		f.kernel = f.Kernel(f.globals.Specialise)
	}
	return f.kernel != nil
}

// Speculate is a call, if a kernel can make it without an effect or an exception. It raises only an
// interrupt, so its caller is spared getting ready for anything else.
func (f *Function) Speculate(t *value.Thread, args []any) (result any, ok bool) {
	if t.IsWorker() || t.Speculating() || f.kernel == nil || !f.signature.Fits(len(args)) {
		return nil, false
	}
	return f.kernel.Speculate(t, f, args, &f.report)
}

func (f *Function) callKernel(t *value.Thread, args []any, keywords []value.Keyword) (result any, ok bool) {
	if len(keywords) == 0 && f.signature.Fits(len(args)) {
		return f.kernel.Call(t, f, args, &f.report)
	}
	params := t.Borrow(len(f.signature.Names))
	f.signature.Bind(params, args, keywords)
	result, ok = f.kernel.Call(t, f, params, &f.report)
	t.Return(params)
	return result, ok
}
