package kernel

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
)

// scope is a chain of variables. Its root has none, and holds instead the cells
// of the function that the others are inside.
type scope struct {
	outer *scope
	name  string
	// value is stable, and nil until the variable is first assigned.
	value node
	role  role
	// For the target of :=, site is its function, and assigned says at run time
	// whether it has a value.
	site     syntax.Node
	assigned *bool
	// mirror, for a loop's variable that tier 1 captures, holds the cell to keep current.
	mirror **engine.Cell

	cells     []*engine.Cell
	namespace *engine.Globals
}

type role int

const (
	parameter role = iota
	loopTarget
	walrusTarget
)

func rootScope(cells []*engine.Cell, globals *engine.Globals) *scope {
	return &scope{cells: cells, namespace: globals}
}

func (s *scope) with(name string, r role) *scope { return &scope{outer: s, name: name, role: r} }

// find gives the variable of a name, or else the root.
func (s *scope) find(name string) *scope {
	for s.outer != nil && s.name != name {
		s = s.outer
	}
	return s
}

func (s *scope) globals() *engine.Globals { return s.find("").namespace }

func (s *scope) cell(name string) *engine.Cell {
	return s.cells[slices.IndexFunc(s.cells, func(cell *engine.Cell) bool { return cell.Name() == name })]
}

// bind gives a variable its value, and the code that must run before it is read.
func (c *compiler) bind(variable *scope, n node) (setup func()) {
	if isList(n) && c.lessons.boxLists {
		n = boxed(n)
	}
	variable.value, setup = c.settle(n)
	if isList(n) {
		variable.value = c.watchBoxing(variable.value)
	}
	return setup
}

// watchBoxing notices if a list that has a name is boxed. Each boxing would make
// another list, so from then on named lists are boxed once, as they are bound.
func (c *compiler) watchBoxing(n node) node {
	boxing := func() { c.lessons.boxLists, c.lessons.fresh = true, true }
	if all, ok := asItems(n); ok {
		return all.watched(boxing)
	}
	watched := *n.(*group)
	watched.items = slices.Clone(watched.items)
	for i, item := range watched.items {
		if isList(item) {
			watched.items[i] = c.watchBoxing(item)
		}
	}
	if watched.form == listForm {
		watched.boxing = boxing
	}
	return &watched
}

func (c *compiler) name(name string, s *scope) node {
	variable := s.find(name)
	switch {
	case variable.outer == nil:
		return c.constantCell(variable.cell(name))
	case variable.value == nil:
		refuse("it reads %s before assigning it", name)
	case variable.role == walrusTarget:
		// The check also makes the node unstable, so that it is copied when bound.
		assigned := variable.assigned
		return variable.value.after(func() {
			if !*assigned {
				giveUp()
			}
		})
	}
	return variable.value
}

func (c *compiler) constantCell(cell *engine.Cell) node {
	if held := (guard{cell, cell.Version()}); !slices.Contains(c.run.guards, held) {
		c.run.guards = append(c.run.guards, held)
	}
	v, ok := cell.Value()
	if !ok {
		return computed(func() any { giveUp(); return nil })
	}
	return constantOf(v)
}

func (c *compiler) walrus(e *syntax.Walrus, s *scope) node {
	variable := s.find(e.Name.ID)
	if variable.outer == nil {
		refuse("it assigns %s, which outlives it", e.Name.ID)
	}
	return c.assignWalrus(variable, c.typed(e.Value, s))
}

// assignWalrus gives a node that sets the target of := and has its new value.
func (c *compiler) assignWalrus(variable *scope, n node) node {
	if _, isGroup := n.(*group); isGroup || isList(n) || c.lessons.general[variable.site] {
		n = boxed(n)
	}
	if _, isFunction := n.(*closure); isFunction {
		n = boxed(n)
	}
	if variable.value == nil {
		variable.value = n.newVariable(c)
	}
	store, assigned := variable.value.assign(n), variable.assigned
	if store == nil {
		c.lessons.generalise(variable.site)
	}
	return variable.value.after(func() { store(); *assigned = true })
}

// capture gives the cell through which tier 1 sees a variable.
func (c *compiler) capture(name string, s *scope) func() *engine.Cell {
	variable := s.find(name)
	switch {
	case variable.outer == nil:
		cell := variable.cell(name)
		return func() *engine.Cell { return cell }
	case variable.value == nil || variable.role == walrusTarget:
		refuse("%s changes while an inner function can see it", name)
	case variable.role == loopTarget:
		if variable.mirror == nil {
			variable.mirror = newCell[*engine.Cell](c)
			c.mirrors++
		}
		return func() *engine.Cell { return *variable.mirror }
	}
	eval := variable.value.box()
	return func() *engine.Cell { return engine.NewCell(name, eval()) }
}
