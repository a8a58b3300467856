package engine

import (
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Fragment is one expression, compiled alone for a kernel that has no
// specialised form of it.
type Fragment struct{ code *code }

// CompileFragment compiles an expression that binds no name outside itself.
func CompileFragment(e syntax.Expr) Fragment {
	return Fragment{compileFunction(&syntax.Lambda{Span: e.Where(), Body: e})}
}

// Free names the variables that Run needs.
func (f Fragment) Free() []string { return f.code.free }

// Run evaluates the expression, given a cell for each of Free.
func (f Fragment) Run(t *value.Thread, cells []*Cell, globals *Globals) any {
	m := takeMachine(f.code, cells, globals)
	result := m.run(t)
	m.release()
	return result
}
