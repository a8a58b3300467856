// Package engine is the interpreter: it compiles every expression to bytecode for expr's
// virtual machine, and keeps the variables that expressions see. No other
// package knows about expr.
package engine

import (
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

	// held keeps the kernel alive. The code's mutex guards it.
	held *heldKernel
	// Only the holder of the lock uses these.
	kernel Kernel
	report KernelReport
}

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

// SignatureOf gives the parameters of a function that has no defaults.
func SignatureOf(lambda *syntax.Lambda) *value.Signature { return signatureOf(lambda, nil) }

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
	t.Poll()
	if !t.IsWorker() && f.isHot() && t.Depth() < t.DepthLimit() {
		if result, ok := f.callKernel(t, args, keywords); ok {
			return result
		}
	}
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

func init() {
	value.FunctionType.Define(func(m *value.Members) { m.Constant("__name__", "<lambda>") })
}
