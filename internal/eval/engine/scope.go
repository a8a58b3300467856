package engine

import "marceau/internal/syntax"

// Scope is the variables that a stage can see: the parameters and locals of the
// pipelines around it, then the globals. Which they are never changes.
type Scope struct {
	globals *Globals
	outer   *Scope
	cell    *Cell // Nil in the outermost scope.
	// deferred belongs to the innermost called block that uses defer, if any.
	deferred *Deferred
	// typed has an entry for each item of the innermost *rest: its word, if it was one.
	typed []*syntax.Word
}

// Deferred is the blocks that are to run when something ends.
type Deferred struct {
	Blocks []*Pipeline
	// Ended is set once it is too late to add one.
	Ended bool
}

// Scope is the scope of a command.
func (g *Globals) Scope() *Scope { return &Scope{globals: g} }

// Globals is the namespace behind the scope.
func (s *Scope) Globals() *Globals { return s.globals }

// With makes a scope that has one more variable.
func (s *Scope) With(name string, v any) *Scope { return s.withCell(NewCell(name, v)) }

func (s *Scope) withCell(cell *Cell) *Scope {
	return &Scope{globals: s.globals, outer: s, cell: cell, deferred: s.deferred, typed: s.typed}
}

// Deferring makes a scope in which defer adds to a list.
func (s *Scope) Deferring(list *Deferred) *Scope {
	inner := *s
	inner.deferred = list
	return &inner
}

// Deferred is the list that defer adds to, or nil for the script's.
func (s *Scope) Deferred() *Deferred { return s.deferred }

// WithTyped makes a scope that remembers how the items of *rest were written.
func (s *Scope) WithTyped(words []*syntax.Word) *Scope {
	inner := *s
	inner.typed = words
	return &inner
}

// Typed gives what WithTyped was given.
func (s *Scope) Typed() []*syntax.Word { return s.typed }

// Cell finds a variable. One that does not exist is a global without a value.
func (s *Scope) Cell(name string) *Cell {
	if cell := s.local(name); cell != nil {
		return cell
	}
	return s.globals.cell(name)
}

func (s *Scope) local(name string) *Cell {
	for ; s.cell != nil; s = s.outer {
		if s.cell.name == name {
			return s.cell
		}
	}
	return nil
}

// SetLocal assigns a parameter or a local, if there is one of that name.
func (s *Scope) SetLocal(name string, v any) bool {
	cell := s.local(name)
	if cell != nil {
		s.globals.lock.Changing()
		cell.set(v, true)
	}
	return cell != nil
}

// Locals lists the variables that hide globals, innermost first.
func (s *Scope) Locals() []*Cell {
	var cells []*Cell
	for ; s.cell != nil; s = s.outer {
		cells = append(cells, s.cell)
	}
	return cells
}
