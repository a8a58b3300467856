package reach

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Variables gives what a function or a pipeline has captured, and the globals that
// it names. A pipeline captures only those parameters around it that it uses.
func Variables(code any) (locals []*engine.Cell, globals []Use) {
	switch code := code.(type) {
	case *engine.Function:
		for _, cell := range code.Cells() {
			if cell.IsGlobal() {
				globals = append(globals, Use{Name: cell.Name()})
			} else if _, bound := cell.Value(); bound {
				locals = append(locals, cell)
			}
		}
	case *engine.Pipeline:
		around := code.Scope.Locals()
		for _, use := range syntax.Uses(code.Syntax) {
			if i := slices.IndexFunc(around, func(cell *engine.Cell) bool { return cell.Name() == use.Name }); i < 0 {
				globals = append(globals, use)
			} else if v, bound := around[i].Value(); bound && wants(use, v) {
				locals = append(locals, around[i])
			}
		}
	}
	return locals, globals
}

// function makes f again, with copies of what it has captured. Its globals
// become those of the same names in the copier's namespace.
func (c *Copier) function(f *engine.Function) any {
	defaults := c.CopyAll(f.Defaults())
	return c.enclose(f, func(scope *engine.Scope) any { return scope.Function(f.Syntax(), defaults...) })
}

// pipeline is function for a pipeline.
func (c *Copier) pipeline(p *engine.Pipeline) any {
	defaults := c.CopyAll(p.Defaults)
	return c.enclose(p, func(scope *engine.Scope) any {
		return &engine.Pipeline{Syntax: p.Syntax, Scope: scope, Defaults: defaults}
	})
}

// enclose builds a twin in a scope that has copies of some variables. They are
// filled in last, since they may hold the original.
func (c *Copier) enclose(original any, build func(*engine.Scope) any) any {
	locals, globals := Variables(original)
	c.globalsUsed = append(c.globalsUsed, globals...)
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
