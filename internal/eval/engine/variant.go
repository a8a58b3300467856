package engine

import (
	"slices"

	"marceau/internal/syntax"
)

// Variant is code that was derived from a function's, and has no free name that the function lacks.
type Variant struct{ code *code }

// CompileVariant may be called on any goroutine. No parameter may have a default.
func CompileVariant(lambda *syntax.Lambda) Variant { return Variant{compileFunction(lambda)} }

// Of makes the function that runs the code with the variables of the original.
func (v Variant) Of(original *Function) *Function {
	cells := make([]*Cell, len(v.code.free))
	for i, name := range v.code.free {
		cells[i] = original.cells[slices.Index(original.code.free, name)]
	}
	return newFunction(v.code, cells, nil, original.globals)
}
