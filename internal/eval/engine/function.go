// Package engine is tier 1: it compiles every expression to bytecode for expr's
// virtual machine, and keeps the variables that expressions see. No other
// package knows about expr.
package engine

import (
	"cmp"
	"slices"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Function is a function that a user wrote, with the variables that it uses.
type Function struct {
	code      *code
	cells     []*Cell // One for each of code.free.
	signature *value.Signature
	globals   *Globals

	// Only the holder of the lock uses these.
	calls  int
	kernel Kernel
	// inlined counts the calls that other kernels have made in its place.
	inlined int
}

// Kernel is a faster way to run one function. It has no effect if it declines.
type Kernel interface {
	Call(t *value.Thread, args []any) (result any, ok bool)
	Report() KernelReport
}

// KernelReport is how a kernel has fared.
type KernelReport struct {
	// Calls counts those that it ran, and Failures those that it left to tier 1.
	Calls, Failures int
	// Columns counts those of the calls that ran by columns, wholly or for their first tests.
	Columns int
	// Refusal says why there is no kernel, if that is so.
	Refusal string
}

// Plus adds two reports.
func (r KernelReport) Plus(other KernelReport) KernelReport {
	return KernelReport{
		Calls: r.Calls + other.Calls, Failures: r.Failures + other.Failures, Columns: r.Columns + other.Columns,
		Refusal: cmp.Or(r.Refusal, other.Refusal),
	}
}

// KernelReport says how the function's kernel has fared, if it has been hot.
func (f *Function) KernelReport() KernelReport {
	if f.kernel == nil {
		return KernelReport{Calls: f.inlined}
	}
	return f.kernel.Report().Plus(KernelReport{Calls: f.inlined})
}

// NoteKernelCalls adds to the report some calls that another kernel has made.
func (f *Function) NoteKernelCalls(calls int) { f.inlined += calls }

const (
	// hotCalls is how many calls make a function look worth a kernel.
	hotCalls = 24
	// breakEvenCalls is how many calls of one without a loop cost as much as compiling it.
	breakEvenCalls = 500
)

// codeCache spares a pipeline that runs many times from being compiled again.
type codeCache map[*syntax.Lambda]*code

// codeCacheSize keeps a long session's old commands from piling up.
const codeCacheSize = 1000

// Function makes the function that an expression stands for in this scope.
// Defaults are the values of its parameters' defaults, in order; an expression
// in a command has none.
func (s *Scope) Function(lambda *syntax.Lambda, defaults ...any) *Function {
	g := s.globals
	compiled := g.compiled[lambda]
	if compiled == nil {
		if g.compiled == nil || len(g.compiled) >= codeCacheSize {
			g.compiled = codeCache{}
		}
		compiled = compileFunction(lambda)
		g.compiled[lambda] = compiled
	}
	cells := make([]*Cell, len(compiled.free))
	for i, name := range compiled.free {
		cells[i] = s.Cell(name)
	}
	return newFunction(compiled, cells, defaults, g)
}

func newFunction(compiled *code, cells []*Cell, defaults []any, globals *Globals) *Function {
	f := &Function{code: compiled, cells: cells, signature: compiled.signature, globals: globals}
	if len(defaults) > 0 {
		f.signature = signatureOf(compiled.lambda, defaults)
	}
	return f
}

func signatureOf(lambda *syntax.Lambda, defaults []any) *value.Signature {
	signature := &value.Signature{Function: "<lambda>"}
	for _, param := range lambda.Params {
		var byDefault any = value.Required
		if param.Default != nil && len(defaults) > 0 {
			byDefault, defaults = defaults[0], defaults[1:]
		}
		signature.Add(param.Name.ID, param.Kind, byDefault)
	}
	return signature
}

// Syntax is the function as it was written.
func (f *Function) Syntax() *syntax.Lambda { return f.code.lambda }

// Signature gives its parameters and the values of their defaults.
func (f *Function) Signature() *value.Signature { return f.signature }

// Defaults gives the values of the defaults, in order.
func (f *Function) Defaults() []any {
	return slices.DeleteFunc(slices.Clone(f.signature.Defaults), func(v any) bool { return v == value.Required })
}

// Cells gives the variables that the function uses but does not bind.
func (f *Function) Cells() []*Cell { return f.cells }

// Globals is the namespace that the function was defined in.
func (f *Function) Globals() *Globals { return f.globals }

// Type implements value.Object.
func (f *Function) Type() *value.Type { return value.FunctionType }

// Repr implements value.Representable.
func (f *Function) Repr(p *value.Printer) {
	p.Text("<function " + strings.Join(strings.Fields(textual.Redact(f.code.lambda.Text())), " ") + ">")
}

// Call implements value.Callable.
func (f *Function) Call(t *value.Thread, args []any, keywords []value.Keyword) any {
	if len(keywords) == 0 && !t.IsWorker() && f.isHot() {
		// A builtin that the kernel calls may call back, which the kernel's own count would miss.
		t.Enter()
		result, ok := f.kernel.Call(t, args)
		t.Leave()
		if ok {
			return result
		}
	}
	t.Poll()
	t.Enter()
	machine := takeMachine(f.code, f.cells, f.globals)
	params := machine.params(len(f.signature.Names))
	if len(keywords) == 0 && f.signature.Fits(len(args)) {
		copy(params, args)
	} else {
		f.signature.Bind(params, args, keywords)
	}
	result := machine.run(t)
	machine.release()
	t.Leave()
	return result
}

func (f *Function) isHot() bool {
	if f.kernel == nil && f.globals.Specialise != nil {
		// One call of a loop may be all the work there is. But code that makes many
		// closures would pay for compiling each, so later ones must earn it.
		earlier, needed := int(f.code.kernels.Load()), hotCalls
		if f.code.loops && earlier < hotCalls {
			needed = 1
		} else if !f.code.loops && earlier >= hotCalls {
			needed = breakEvenCalls
		}
		f.calls++
		if f.calls >= needed {
			f.kernel = f.globals.Specialise(f)
			f.code.kernels.Add(1)
		}
	}
	return f.kernel != nil
}

func init() {
	value.FunctionType.Define(func(m *value.Members) { m.Constant("__name__", "<lambda>") })
}
