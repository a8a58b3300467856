package engine

import (
	"maps"
	"slices"
	"unsafe"

	"marceau/internal/value"
)

// Cell holds a variable that functions share.
type Cell struct {
	name    string
	value   any
	bound   bool
	version int
	globals *Globals // Set for a global.
	// hidden is what a block's local stands for until it is assigned.
	hidden *Cell
	// inExpression is set if a function or a comprehension owns it, and reassigned if that may assign it again.
	inExpression, reassigned bool
}

// NewParameter makes a parameter of a function.
func NewParameter(name string, v any) *Cell {
	return &Cell{name: name, value: v, bound: true, inExpression: true}
}

// NewLocal makes the target of a loop or of :=, without a value.
func NewLocal(name string) *Cell { return &Cell{name: name, inExpression: true, reassigned: true} }

// CellLayout tells machine code where a Cell has its value, and the bool that says whether it has one of its own.
func CellLayout() (v, bound uintptr) {
	var c *Cell
	return unsafe.Offsetof(c.value), unsafe.Offsetof(c.bound)
}

// IsReassigned says whether an expression may assign the variable.
func (c *Cell) IsReassigned() bool { return c.reassigned }

// NewCell makes a variable that is not a global.
func NewCell(name string, v any) *Cell { return &Cell{name: name, value: v, bound: true} }

// Name is the variable's name.
func (c *Cell) Name() string { return c.name }

// Value is the variable's value, if it has one.
func (c *Cell) Value() (v any, ok bool) {
	if c.hidden != nil {
		return c.hidden.Value()
	}
	return c.value, c.bound
}

// IsGlobal tells a global from a parameter or another captured variable.
func (c *Cell) IsGlobal() bool { return c.globals != nil }

// Version changes whenever the variable does.
func (c *Cell) Version() int {
	if c.hidden != nil {
		return c.hidden.Version()
	}
	return c.version
}

// Fill sets a variable that is not a global, and that no other goroutine can see.
func (c *Cell) Fill(v any) { c.set(v, true) }

func (c *Cell) set(v any, bound bool) {
	c.version = c.Version() + 1
	c.value, c.bound, c.hidden = v, bound, nil
}

func (c *Cell) get() any {
	if c.bound {
		return c.value
	}
	v, bound := c.Value()
	if !bound {
		panic(c.Unbound())
	}
	return v
}

// Unbound is the exception for reading the variable while it has no value.
func (c *Cell) Unbound() *value.Exception {
	switch {
	case c.hidden != nil:
		return c.hidden.Unbound()
	case c.globals == nil:
		return value.UnboundLocalError.New("the variable '%s' has no value yet", c.name)
	}
	return value.NameError.New("name '%s' is not defined", c.name)
}

// Library supplies the names that a user has not assigned.
type Library interface {
	Predefined(name string) (v any, ok bool)
	// Advise gives a hint about a name that is not defined.
	Advise(name string) string
}

// Globals is a session's one namespace. Its user holds the lock.
type Globals struct {
	// Specialise, if set, makes the kernel of a function's text.
	Specialise func() Kernel
	// MachineCode lets kernels be that, rather than only closures.
	MachineCode bool
	// Changed, if set, hears of each assignment and deletion.
	Changed func(name string)

	library   Library
	lock      *value.InterpreterLock
	cells     map[string]*Cell
	assigned  map[string]bool
	deferred  map[string]Loader // Those of the assigned that have no cell yet.
	compiled  codeCache
	fragments fragments
}

// NewGlobals makes an empty namespace.
func NewGlobals(library Library, lock *value.InterpreterLock) *Globals {
	return &Globals{library: library, lock: lock, cells: map[string]*Cell{}, assigned: map[string]bool{},
		deferred: map[string]Loader{}}
}

func (g *Globals) cell(name string) *Cell {
	c := g.cells[name]
	if c == nil {
		c = &Cell{name: name, globals: g}
		c.value, c.bound = g.library.Predefined(name)
		g.cells[name] = c
		g.load(c)
	}
	return c
}

// Loader fetches the value of a variable, which may have gone.
type Loader func(name string) (v any, ok bool)

// Defer is Set for a value that is only fetched once code names the variable.
// Changed does not hear of it.
func (g *Globals) Defer(name string, load Loader) {
	g.assigned[name], g.deferred[name] = true, load
	if c := g.cells[name]; c != nil {
		g.lock.Changing()
		g.load(c)
	}
}

// Deferred says whether a variable's value has yet to be fetched.
func (g *Globals) Deferred(name string) bool { return g.deferred[name] != nil }

func (g *Globals) load(c *Cell) {
	load := g.deferred[c.name]
	if load == nil {
		return
	}
	delete(g.deferred, c.name)
	if v, ok := load(c.name); ok {
		c.set(v, true)
	} else {
		delete(g.assigned, c.name)
	}
}

// Mutations grows whenever any value is changed in place.
func (g *Globals) Mutations() uint64 { return g.lock.Mutations() }

// Get finds a variable, assigned or predefined.
func (g *Globals) Get(name string) (v any, ok bool) { return g.cell(name).Value() }

// Advise gives a hint about a name that is not defined.
func (g *Globals) Advise(name string) string { return g.library.Advise(name) }

// Assigned says whether a variable has been set.
func (g *Globals) Assigned(name string) bool { return g.assigned[name] }

// Names lists the variables that have been set, sorted.
func (g *Globals) Names() []string { return slices.Sorted(maps.Keys(g.assigned)) }

// Set assigns a variable.
func (g *Globals) Set(name string, v any) {
	g.lock.Changing()
	delete(g.deferred, name)
	g.cell(name).set(v, true)
	g.assigned[name] = true
	g.announce(name)
}

// Delete removes a variable, which uncovers any predefined value.
func (g *Globals) Delete(name string) {
	g.lock.Changing()
	delete(g.assigned, name)
	delete(g.deferred, name)
	g.Refresh(name)
	g.announce(name)
}

// Refresh asks the library again for a name whose predefined value has changed.
func (g *Globals) Refresh(name string) {
	if c := g.cells[name]; c != nil && !g.assigned[name] {
		g.lock.Changing()
		c.set(g.library.Predefined(name))
	}
}

func (g *Globals) announce(name string) {
	if g.Changed != nil {
		g.Changed(name)
	}
}
