package engine

import (
	"sync"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Fragment is one expression, compiled alone for a kernel that has no
// specialised form of it.
type Fragment struct{ code *code }

// fragments lets all versions of some compiled code share the functions that are written inside it,
// and so their kernels.
type fragments struct {
	mutex sync.Mutex
	known map[syntax.Expr]Fragment
}

// Fragment compiles an expression that binds no name outside itself. Any goroutine may call it.
func (g *Globals) Fragment(e syntax.Expr) Fragment {
	cache := &g.fragments
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if f, ok := cache.known[e]; ok {
		return f
	}
	if cache.known == nil || len(cache.known) >= codeCacheSize {
		cache.known = map[syntax.Expr]Fragment{}
	}
	cache.known[e] = Fragment{compileFunction(&syntax.Lambda{Span: e.Where(), Body: e})}
	return cache.known[e]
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
