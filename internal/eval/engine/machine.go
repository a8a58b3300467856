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
	if raised, ok := errors.AsType[*value.Exception](err); ok {
		if raised.Span.Source == nil {
			raised.Span = syntax.Span{Source: m.code.source, Start: caught.From, End: caught.To}
			if raised.Class == value.NameError && !m.thread.Speculating() {
				raised.Hint = m.globals.library.Advise(raised.Span.Text())
			}
		}
		if raised.Class == value.TypeError && raised.Hint == "" {
			raised.Hint = NumberHint(raised.Span, m.cells)
		}
	}
	return err
}

// operands lends the top n values of the stack, and takes them off it.
func (m *machine) operands(n int) []any {
	stack := m.vm.Stack
	rest := len(stack) - n
	m.vm.Stack = stack[:rest]
	return stack[rest:len(stack):len(stack)]
}

func (m *machine) push(values ...any) { m.vm.Stack = append(m.vm.Stack, values...) }
