package help

import (
	"slices"
	"strings"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/value"
)

// Find gives the page for a name, or nil. It looks in the order that a stage's
// name is looked up, and then for a topic, a value and a module. A dotted name
// goes on into attributes.
func Find(c *op.Call, name string) *Page {
	v, _ := c.Scope.Cell(name).Value()
	if stored, ok := v.(*engine.Pipeline); ok {
		return pipelinePage(name, stored)
	}
	lower := strings.ToLower(name)
	operator := c.Shell.Operators().Find(lower)
	if operator != nil && (name == lower || v == nil) {
		return Operator(operator)
	}
	if slices.Contains(Topics(), lower) {
		return topic(c.Shell, lower)
	}
	if v, ok := findValue(c, name); ok {
		return Value(name, v)
	}
	return nil
}

func findValue(c *op.Call, name string) (v any, ok bool) {
	path := strings.Split(name, ".")
	v, ok = c.Scope.Cell(path[0]).Value()
	if !ok {
		ok = c.Thread.Catch(value.ModuleNotFoundError, func() { v = c.Shell.Import(path[0]) }) == nil
	}
	for _, attribute := range path[1:] {
		if ok {
			v, ok = value.FindAttr(c.Thread, v, attribute)
		}
	}
	return v, ok
}

// Subjects lists the names that Find knows without an import, for a hint.
func Subjects(shell op.Shell) []string {
	return slices.Concat(shell.Operators().Names(), Topics(), shell.VariableNames(),
		shell.Import(value.BuiltinsModule).FieldNames())
}
