package engine

import (
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/expr-lang/expr/vm"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// code is a compiled function or generator. It depends on the syntax alone:
// every variable that it does not bind, global or not, reaches it as a cell.
type code struct {
	program *vm.Program
	source  *syntax.Source
	slots   int
	free    []string

	lambda    *syntax.Lambda // Nil for a generator.
	signature *value.Signature
	loops     bool
	// calls counts those of all its closures, until it is hot.
	calls atomic.Int64
	// kernel is shared by all its closures. It holds their values, so it must not outlive them for long.
	kernel weak.Pointer[heldKernel]
	mutex  sync.Mutex
}

// local is a variable of the code being compiled. Its slot holds a *Cell when an
// inner function captures it, or when it could be read before it has a value.
type local struct {
	name   string
	slot   int
	inCell bool
}

type compiler struct {
	assembler
	free      []string
	locals    []local // Innermost last.
	generator bool
}

func compileFunction(lambda *syntax.Lambda) *code {
	c := &compiler{free: syntax.InnerFreeNames(lambda)}
	c.at = lambda.Span
	c.slots = len(lambda.Params)
	assigned := syntax.WalrusNames(lambda.Body)
	captured := capturedNames(lambda.Body)
	for slot, param := range lambda.Params {
		variable := local{param.Name.ID, slot, captured[param.Name.ID]}
		if variable.inCell {
			c.load(slot)
			emitCall(&c.assembler, func(v any) any { return NewParameter(variable.name, v) })
			c.store(slot)
		}
		c.locals = append(c.locals, variable)
	}
	for _, name := range assigned {
		if _, declared := c.findLocal(name); !declared {
			c.declare(name, true)
		}
	}
	c.expression(lambda.Body)
	compiled := c.finish(lambda.Source)
	compiled.lambda = lambda
	compiled.signature = signatureOf(lambda, nil)
	compiled.loops = mayLoop(lambda.Body)
	return compiled
}

func (c *compiler) finish(source *syntax.Source) *code {
	return &code{program: c.program(), source: source, slots: c.slots, free: c.free}
}

// loopMakers are the usual names of builtins that are often given a great many items. They are only a hint.
var loopMakers = []string{"range", "zip", "map", "filter", "reduce"}

// mayLoop says whether one evaluation of e could take long.
func mayLoop(e syntax.Expr) bool {
	found := false
	syntax.Walk(e, func(e syntax.Expr) bool {
		switch e := e.(type) {
		case *syntax.Comprehension, *syntax.Lambda:
			found = true
		case *syntax.Name:
			found = found || slices.Contains(loopMakers, e.ID)
		}
		return !found
	})
	return found
}

// capturedNames finds the names that functions and generators inside e use.
func capturedNames(e syntax.Expr) map[string]bool {
	captured := map[string]bool{}
	syntax.Walk(e, func(e syntax.Expr) bool {
		_, isFunction := e.(*syntax.Lambda)
		comprehension, _ := e.(*syntax.Comprehension)
		if commands, ok := e.(*syntax.Commands); ok {
			for _, name := range syntax.FreeNames(commands) {
				captured[name] = true
			}
		}
		if isFunction || comprehension != nil && comprehension.Kind == syntax.GeneratorKind {
			for _, name := range syntax.InnerFreeNames(e) {
				captured[name] = true
			}
		}
		return true
	})
	return captured
}

func (c *compiler) declare(name string, inCell bool) {
	variable := local{name, c.newSlot(), inCell}
	if inCell {
		c.apply(0, func(*machine, []any) any { return NewLocal(name) })
		c.store(variable.slot)
	}
	c.locals = append(c.locals, variable)
}

func (c *compiler) findLocal(name string) (local, bool) {
	for _, variable := range slices.Backward(c.locals) {
		if variable.name == name {
			return variable, true
		}
	}
	return local{}, false
}

// pushCell pushes the cell of a variable that has one.
func (c *compiler) pushCell(name string) {
	if variable, ok := c.findLocal(name); ok {
		c.load(variable.slot)
		return
	}
	i := slices.Index(c.free, name)
	c.apply(0, func(m *machine, _ []any) any { return m.cells[i] })
}

func (c *compiler) loadName(name string) {
	variable, ok := c.findLocal(name)
	if !ok {
		i := slices.Index(c.free, name)
		c.emit(vm.OpLoadEnv, 0)
		emitCall(&c.assembler, func(env any) any { return env.(*machine).cells[i].get() })
		return
	}
	c.load(variable.slot)
	if variable.inCell {
		emitCall(&c.assembler, func(cell any) any { return cell.(*Cell).get() })
	}
}

// storeName takes the top of the stack into a variable.
func (c *compiler) storeName(name string) {
	if variable, ok := c.findLocal(name); ok && !variable.inCell {
		c.store(variable.slot)
		return
	}
	outlivesCall := c.generator
	c.pushCell(name)
	c.apply(2, func(m *machine, operands []any) any {
		// A function that the generator has already yielded may read this cell.
		if outlivesCall && !m.thread.Speculating() {
			m.thread.Affect(value.ValueEffect)
		}
		operands[1].(*Cell).set(operands[0], true)
		return nil
	})
	c.pop()
}

// pushCells pushes the cells that inner code captures, and says how to take them off.
func (c *compiler) pushCells(inner *code) func(operands []any) []*Cell {
	for _, name := range inner.free {
		c.pushCell(name)
	}
	return func(operands []any) []*Cell {
		cells := make([]*Cell, len(inner.free))
		for i, cell := range operands[len(operands)-len(cells):] {
			cells[i] = cell.(*Cell)
		}
		return cells
	}
}

func (c *compiler) function(lambda *syntax.Lambda) {
	defaults := 0
	for _, param := range lambda.Params {
		if param.Default != nil {
			c.expression(param.Default)
			defaults++
		}
	}
	inner := compileFunction(lambda)
	cells := c.pushCells(inner)
	c.apply(defaults+len(inner.free), func(m *machine, operands []any) any {
		return newFunction(inner, cells(operands), operands[:defaults], m.globals)
	})
}
