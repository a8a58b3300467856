package kernel

import (
	"errors"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// kernel is all the compiled code of one function's text.
type kernel struct {
	// A call speculates while that pays, and otherwise runs as exact code.
	speculative, exact unit
	calls, failures    int

	mutex sync.Mutex
	// steps has a unit for each kind of batch that the function has been given.
	steps []*stepUnit
	folds map[[2]primitive.Type]*unit
}

// Specialise makes the kernel of a function's text. Each version is compiled when it is first needed.
func Specialise() engine.Kernel { return &kernel{} }

func kernelOf(f *engine.Function) *kernel { return f.Kernel(Specialise).(*kernel) }

// Call implements engine.Kernel.
func (k *kernel) Call(t *value.Thread, f *engine.Function, params []any, report *engine.KernelReport) (any, bool) {
	if k.speculative.refusal == nil {
		if result, ok := k.speculate(t, f, params, report); ok {
			report.Calls++
			return result, true
		}
	}
	in := k.exact.takeForCall(f, true, report)
	if in == nil {
		return nil, false
	} else if !in.hasRoom(t) {
		k.exact.put(in)
		return nil, false
	}
	report.Calls++
	report.Exact++
	var result any
	depth := t.Depth()
	in.Start(t)
	err := in.finish(t, depth, t.Try(func() { result = in.call(params) }))
	if err != nil {
		err = in.locate(t, f, err)
	}
	k.exact.put(in)
	if err != nil {
		panic(err)
	}
	return result, true
}

func (k *kernel) speculate(t *value.Thread, f *engine.Function, params []any,
	report *engine.KernelReport) (result any, ok bool) {
	u := &k.speculative
	k.calls++
	for {
		in := u.takeForCall(f, false, report)
		if in == nil {
			report.Refusal = "" // Exact code may serve.
			return nil, false
		}
		err := in.speculate(t, func() { result = in.call(params) })
		outdated := u.put(in)
		if err == nil {
			return result, true
		} else if interrupt := t.Interrupted(); interrupt != nil {
			panic(interrupt)
		}
		raised, _ := errors.AsType[*value.Exception](err)
		if raised != nil && raised.Class == value.RecursionError {
			// If every level ran its call again, a runaway recursion would take for ever.
			u.refuse("its calls go too deep")
			if t.Speculating() {
				panic(raised)
			}
		} else if !outdated || errors.Is(err, value.ErrSideEffect) {
			k.failures++
			if reason := failsTooOften(k.calls, k.failures, err); reason != "" {
				u.refuse(reason)
			}
			return nil, false
		}
	}
}

func (u *unit) takeForCall(f *engine.Function, exact bool, report *engine.KernelReport) *instance {
	if in := u.takeBound(f); in != nil {
		return in
	}
	return u.take(&client{
		owner: f, env: func() ir.Environment { return ir.EnvironmentOf(f) }, report: report,
		compile: func(feedback *ir.Feedback) (*ir.Program, *ir.Refusal) {
			return ir.CompileCall(f.Syntax(),
				ir.Options{Environment: ir.EnvironmentOf(f), Feedback: feedback, Exact: exact})
		},
	})
}

func (in *instance) call(params []any) any {
	in.ResetArenas()
	for i, v := range params {
		*place[primitive.Value](in.params[i]) = primitive.ValueOf(v)
	}
	return in.Box(in.body.(primitive.Operand[primitive.Value]).Get())
}
