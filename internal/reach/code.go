package reach

import (
	"slices"

	"marceau/internal/engine"
	"marceau/internal/value"
)

// function makes f again, with copies of what it has captured. Its globals
// become those of the same names in the copier's namespace.
func (c *Copier) function(f *engine.Function) any {
	var defaults []any
	for _, byDefault := range f.Signature().Defaults {
		if byDefault != value.Required {
			defaults = append(defaults, c.Copy(byDefault))
		}
	}
	var locals []*engine.Cell
	for _, cell := range f.Cells() {
		if cell.IsGlobal() {
			c.globalsUsed = append(c.globalsUsed, Use{Name: cell.Name()})
		} else if _, bound := cell.Value(); bound {
			locals = append(locals, cell)
		}
	}
	return c.enclose(f, locals, func(scope *engine.Scope) any { return scope.Function(f.Syntax(), defaults...) })
}

// pipeline is function for a pipeline. It keeps only the parameters around it that it uses.
func (c *Copier) pipeline(p *engine.Pipeline) any {
	var locals []*engine.Cell
	around := p.Scope.Locals()
	for _, use := range Uses(p.Syntax) {
		if i := slices.IndexFunc(around, func(cell *engine.Cell) bool { return cell.Name() == use.Name }); i < 0 {
			c.globalsUsed = append(c.globalsUsed, use)
		} else if v, _ := around[i].Value(); use.wants(v) {
			locals = append(locals, around[i])
		}
	}
	return c.enclose(p, locals, func(scope *engine.Scope) any { return &engine.Pipeline{Syntax: p.Syntax, Scope: scope} })
}

// enclose builds a twin in a scope that has copies of some variables. They are
// filled in last, since they may hold the original.
func (c *Copier) enclose(original any, locals []*engine.Cell, build func(*engine.Scope) any) any {
	c.Bound = true
	scope := c.globals.Scope()
	for _, cell := range locals {
		scope = scope.With(cell.Name(), nil)
	}
	twin := c.Once(original, func() any { return build(scope) })
	for _, cell := range locals {
		v, _ := cell.Value()
		scope.Cell(cell.Name()).Fill(c.copyVariable(cell.Name(), v))
	}
	return twin
}

// module gives the session's own instance of a module, since it may have state.
func (c *Copier) module(m *value.Module) any {
	c.Bound = true
	if c.Thread.Catch(value.ModuleNotFoundError, func() { m = c.Thread.Host.Import(m.Name) }) != nil {
		return c.share(m)
	}
	return m
}

// builtin gives the session's own instance of a predefined function. One that is
// no module's or type's was made by another function, and may have captured anything.
func (c *Copier) builtin(b *value.Builtin) any {
	if b.QualifiedName() != b.Name() {
		return b
	}
	found, _ := c.Thread.Host.Import(value.BuiltinsModule).Field(b.Name())
	if own, ok := found.(*value.Builtin); ok && own.Header == b.Header {
		c.Bound = true
		return own
	}
	return c.share(b)
}
