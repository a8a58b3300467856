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
	if result, ok := k.Speculate(t, f, params, report); ok {
		return result, true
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

// Speculate implements engine.Kernel.
func (k *kernel) Speculate(t *value.Thread, f *engine.Function, params []any,
	report *engine.KernelReport) (result any, ok bool) {
	u := &k.speculative
	k.calls++
	for u.refusal == nil {
		in := u.takeForCall(f, false, report)
		if in == nil {
			report.Refusal = "" // Exact code may serve.
			break
		}
		result, err := in.attempt(t, params)
		outdated := u.put(in)
		if err == nil {
			report.Calls++
			return result, true
		} else if !k.triesAgain(t, err, outdated) {
			break
		}
	}
	return nil, false
}

// triesAgain takes note of a speculation that has failed.
func (k *kernel) triesAgain(t *value.Thread, err error, outdated bool) bool {
	if interrupt := t.Interrupted(); interrupt != nil {
		panic(interrupt)
	}
	raised, _ := errors.AsType[*value.Exception](err)
	switch {
	case raised != nil && raised.Class == value.RecursionError:
		// If every level ran its call again, a runaway recursion would take for ever.
		k.speculative.refuse("its calls go too deep")
		if t.Speculating() {
			panic(raised)
		}
	case outdated && !errors.Is(err, value.ErrSideEffect):
		return true
	default:
		k.failures++
		if reason := failsTooOften(k.calls, k.failures, err); reason != "" {
			k.speculative.refuse(reason)
		}
	}
	return false
}

// attempt is speculate for one call. It is written out, as this is most of what a short function costs.
func (in *instance) attempt(t *value.Thread, params []any) (result any, err error) {
	if !in.hasRoom(t) {
		return nil, primitive.ErrGaveUp
	}
	in.Start(t)
	mark, returned := t.BeginSpeculation(), false
	defer func() {
		t.Restore(mark)
		if !returned {
			err = in.finish(t, t.Depth(), value.Recovered(recover()))
		}
	}()
	result = in.call(params)
	returned = true
	return result, nil
}

func (u *unit) takeForCall(f *engine.Function, exact bool, report *engine.KernelReport) *instance {
	if in := u.takeBound(f); in != nil {
		return in
	}
	return u.takeAfresh(f, exact, report)
}

func (u *unit) takeAfresh(f *engine.Function, exact bool, report *engine.KernelReport) *instance {
	in := u.take(&client{
		owner: f, env: func() ir.Environment { return ir.EnvironmentOf(f) }, report: report,
		compile: func(feedback *ir.Feedback) (*ir.Program, *ir.Refusal) {
			return ir.CompileCall(f.Syntax(),
				ir.Options{Environment: ir.EnvironmentOf(f), Feedback: feedback, Exact: exact})
		},
	})
	if in != nil && in.result.Eval == nil {
		in.result = in.body.(primitive.Operand[primitive.Value])
		for _, param := range in.params {
			in.arguments = append(in.arguments, place[primitive.Value](param))
		}
	}
	return in
}

func (in *instance) call(params []any) any {
	in.ResetArenas()
	for i, v := range params {
		*in.arguments[i] = primitive.ValueOf(v)
	}
	return in.Box(in.result.Get())
}
