package reach

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/value"
)

// Copier makes deep copies for one session, functions and pipelines included.
// It raises for an iterator.
type Copier struct {
	value.Copier
	// Shared, unless nil, is the type of a value that can change but could not be
	// copied, such as an open file. Its users must take turns under one lock.
	Shared *value.Type
	// Bound is set if there was a function, a pipeline or a module, which belong to a session.
	Bound bool

	globals     *engine.Globals
	variable    string // The variable being copied, if any.
	globalsUsed []Use
	unchanging  map[*value.Type]bool
}

// NewCopier makes copies for the thread's session, whose globals these are.
func NewCopier(t *value.Thread, globals *engine.Globals) *Copier {
	c := &Copier{globals: globals, unchanging: map[*value.Type]bool{}}
	c.Copier = value.Copier{Thread: t, Other: c.copyOther}
	return c
}

// Reset forgets the copies made so far, and what came up in making them.
func (c *Copier) Reset() {
	*c = Copier{Copier: value.Copier{Thread: c.Thread, Other: c.Other}, globals: c.globals, unchanging: c.unchanging}
}

func (c *Copier) copyVariable(name string, v any) any {
	outer := c.variable
	c.variable = name
	twin := c.Copy(v)
	c.variable = outer
	return twin
}

func (c *Copier) copyOther(object any) any {
	switch v := object.(type) {
	case *engine.Function:
		return c.Once(v, func() any { return c.function(v) })
	case *engine.Pipeline:
		return c.Once(v, func() any { return c.pipeline(v) })
	case *value.Module:
		return c.module(v)
	case *value.Builtin:
		return c.builtin(v)
	case *value.BoundMethod:
		return &value.BoundMethod{Self: c.Copy(v.Self), Method: v.Method}
	case *value.Iterator:
		panic(c.errIterator(v))
	}
	if !c.isUnchanging(object) {
		return c.share(object)
	}
	return object
}

// isUnchanging goes by Python's rule that only such a value hashes by its
// contents, or else by the declared effects of its methods.
func (c *Copier) isUnchanging(v any) bool {
	switch v.(type) {
	case *value.Type:
		return true
	case value.Callable:
		return false
	case value.Hashable:
		return true
	}
	typ := value.TypeOf(v)
	if _, known := c.unchanging[typ]; !known {
		c.unchanging[typ] = !slices.ContainsFunc(typ.FieldNames(), func(name string) bool {
			return typ.Method(name) != nil && typ.Method(name).Effect != value.NoEffect
		})
	}
	return c.unchanging[typ]
}

func (c *Copier) share(v any) any {
	c.Shared = value.TypeOf(v)
	return v
}

func (c *Copier) errIterator(it *value.Iterator) *value.Exception {
	holder := "there is"
	if c.variable != "" {
		holder = "the variable " + c.variable + " holds"
	}
	return value.TypeError.New("%s an iterator (%s), which cannot be copied to run elsewhere", holder,
		value.TypeName(it)).
		WithHint("make a list of it first")
}
