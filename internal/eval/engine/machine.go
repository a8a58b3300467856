package engine

import (
	"errors"
	"sync"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// machine is one active call. A VM is not re-entrant, so each call has its own.
// The machine is also the VM's environment, which is how primitives reach it.
type machine struct {
	vm      vm.VM
	code    *code
	cells   []*Cell
	globals *Globals
	thread  *value.Thread
}

var idleMachines = sync.Pool{New: func() any { return &machine{} }}

func takeMachine(compiled *code, cells []*Cell, globals *Globals) *machine {
	m := idleMachines.Get().(*machine)
	m.code, m.cells, m.globals = compiled, cells, globals
	if cap(m.vm.Variables) < compiled.slots {
		m.vm.Variables = make([]any, compiled.slots)
	}
	m.vm.Variables = m.vm.Variables[:compiled.slots]
	return m
}

func (m *machine) release() {
	clear(m.vm.Variables)
	idleMachines.Put(m)
}

// params is where the caller puts the arguments: the first variables.
func (m *machine) params(n int) []any { return m.vm.Variables[:n] }

// run runs the program, and raises again whatever the VM caught.
func (m *machine) run(t *value.Thread) any {
	m.thread = t
	result, err := m.vm.Run(m.code.program, m)
	if err != nil {
		panic(m.located(err))
	}
	return result
}

func (m *machine) located(err error) error {
	caught, ok := errors.AsType[*file.Error](err)
	if !ok || caught.Prev == nil {
		return value.Recovered(err)
	}
	err = value.Recovered(caught.Prev)
	m.globals.Locate(m.thread, err, syntax.Span{Source: m.code.source, Start: caught.From, End: caught.To}, m.cells)
	return err
}

// Locate gives an exception that has no place yet the code that raised it, whose variables are cells.
func (g *Globals) Locate(t *value.Thread, err error, culprit syntax.Span, cells []*Cell) {
	raised, ok := errors.AsType[*value.Exception](err)
	if !ok || raised.Span.Source != nil {
		return
	}
	raised.Span = culprit
	if raised.Class == value.NameError && !t.Speculating() {
		raised.Hint = g.library.Advise(culprit.Text())
	}
	if raised.Class == value.TypeError && raised.Hint == "" {
		raised.Hint = NumberHint(culprit, cells)
	}
}

// operands lends the top n values of the stack, and takes them off it.
func (m *machine) operands(n int) []any {
	stack := m.vm.Stack
	rest := len(stack) - n
	m.vm.Stack = stack[:rest]
	return stack[rest:len(stack):len(stack)]
}

func (m *machine) push(values ...any) { m.vm.Stack = append(m.vm.Stack, values...) }
