package vector

import (
	"errors"
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// term is what an expression is for each row of a block.
type term struct {
	kind   termKind
	ints   *[BlockRows]int // For bools, 0 or 1.
	floats *[BlockRows]float64
	value  any     // Of a constant.
	items  []*term // Of a tuple or a list.
	lambda *syntax.Lambda
	scope  *scope
	// A picked term is width values of a table, from the position that its one item gives.
	table []any
	width int
}

type termKind int

const (
	ints termKind = iota
	bools
	floats
	constant
	tuple
	list
	picked // One of many constant tuples or lists.
	function
	opaque // A field that is not a number.
)

// Limits on the code that unrolling and inlining make.
const (
	maxTerms = 3000
	maxSteps = 20_000
	// MaxDepth bounds the calls that are inlined in one another.
	MaxDepth = 12
	// maxItems bounds a loop. A longer one that Python could leave early would waste too much.
	maxItems = 64
)

var errUnfit = &value.Interrupt{Cause: errors.New("not straight-line arithmetic")}

// require gives up compiling unless something holds.
func require(holds bool) {
	if !holds {
		panic(errUnfit)
	}
}

type scope struct {
	outer *scope
	name  string
	term  *term
	// The outermost scope has a function's cells, or else a way to what is outside a loop.
	cells   []*engine.Cell
	outside func(name string) *term
}

type compiler struct {
	program             *Program
	pending             []operation
	terms, steps, depth int
	// computed has the results of the current part's operations, so that a loop's
	// turns share what does not change.
	computed map[computation]*term
	// filled has the blocks of constants.
	filled map[operandKey]*term
}

func newCompiler(p *Program) *compiler {
	return &compiler{program: p, computed: map[computation]*term{}, filled: map[operandKey]*term{}}
}

// computation is an operation with its operands: each a term, or a constant number.
type computation struct {
	op   syntax.BinaryOp
	x, y operandKey
}

type operandKey struct {
	term *term
	// Constants are told apart by their text, since 0.0 equals -0.0.
	number string
}

func keyOf(t *term) operandKey {
	if t.isConstantNumber() {
		return operandKey{number: value.Repr(t.value)}
	}
	return operandKey{term: t}
}

func (c *compiler) newTerm(kind termKind) *term {
	c.terms++
	require(c.terms <= maxTerms)
	if kind == floats {
		return &term{kind: kind, floats: new([BlockRows]float64)}
	}
	return &term{kind: kind, ints: new([BlockRows]int)}
}

func constantOf(v any) *term { return &term{kind: constant, value: v} }

func (c *compiler) finishPart(test *term) {
	c.program.parts = append(c.program.parts, part{c.pending, test})
	c.pending = nil
	clear(c.computed)
}

// tests compiles a select's function as tests that are made one after another.
// Each uses only the inputs, so rows that have failed can be dropped in between.
func (c *compiler) tests(e syntax.Expr, s *scope) {
	if both, ok := e.(*syntax.Logical); ok && both.And {
		c.tests(both.X, s)
		c.tests(both.Y, s)
		return
	}
	if call, ok := e.(*syntax.Call); ok && len(call.Args) == 1 && len(call.Keywords) == 0 {
		generator, _ := call.Args[0].(*syntax.Comprehension)
		if generator != nil && generator.Kind == syntax.GeneratorKind && c.builtinName(call.Func, s) == "all" {
			c.unroll(generator.Loops, s, func(s *scope, guards []guard) {
				// A loop variable that was computed from the row would go stale.
				require(len(c.pending) == 0)
				if len(guards) == 0 {
					c.tests(generator.Value, s)
				} else {
					c.finishPart(c.number(c.connect(false, c.negate(c.allHold(guards)), c.truth(generator.Value, s))))
				}
			})
			require(len(c.pending) == 0)
			return
		}
	}
	c.finishPart(c.number(c.truth(e, s)))
}

// results compiles the end of a map, whose results must be numbers.
func (c *compiler) results(result *term) {
	fields := []*term{result}
	if c.program.single = result.kind != tuple; !c.program.single {
		fields = result.items
	}
	require(len(fields) > 0)
	for _, field := range fields {
		field = c.number(field)
		require(field.kind != bools)
		c.program.outputs = append(c.program.outputs, field)
	}
	c.finishPart(nil)
}

func (c *compiler) expr(e syntax.Expr, s *scope) *term {
	c.steps++
	require(c.steps <= maxSteps)
	switch e := e.(type) {
	case *syntax.Constant:
		return constantOf(e.Value)
	case *syntax.Name:
		return c.name(e.ID, s)
	case *syntax.Attribute:
		module, ok := c.expr(e.X, s).value.(*value.Module)
		require(ok)
		member, ok := module.Field(e.Name.ID)
		require(ok)
		return constantOf(member)
	case *syntax.Unary:
		return c.unary(e.Op, c.expr(e.X, s))
	case *syntax.Binary:
		return c.binary(e.Op, c.expr(e.X, s), c.expr(e.Y, s))
	case *syntax.Not, *syntax.Compare:
		return c.truth(e, s)
	case *syntax.Logical:
		first, second := c.expr(e.X, s), c.expr(e.Y, s)
		if first.kind == bools && second.kind == bools {
			return c.connect(e.And, first, second)
		} else if e.And {
			return c.choose(c.truthOf(first), second, first)
		}
		return c.choose(c.truthOf(first), first, second)
	case *syntax.Conditional:
		return c.conditional(e, s)
	case *syntax.Index:
		return c.index(e, s)
	case *syntax.Call:
		return c.call(e, s)
	case *syntax.Lambda:
		return &term{kind: function, lambda: e, scope: s}
	case *syntax.Display:
		require(e.Kind != syntax.SetKind)
		return sequenceOf(e.Kind == syntax.ListKind, c.exprs(e.Items, s))
	case *syntax.Comprehension:
		require(e.Kind == syntax.ListKind)
		return sequenceOf(true, c.comprehension(e, s))
	}
	panic(errUnfit)
}

func (c *compiler) exprs(list []syntax.Expr, s *scope) []*term {
	terms := make([]*term, len(list))
	for i, e := range list {
		terms[i] = c.expr(e, s)
	}
	return terms
}

func sequenceOf(isList bool, items []*term) *term {
	// A function that is kept for later would see its loop's last value.
	require(!slices.ContainsFunc(items, func(item *term) bool { return item.kind == function }))
	if isList {
		return &term{kind: list, items: items}
	}
	return &term{kind: tuple, items: items}
}

func (c *compiler) name(name string, s *scope) *term {
	for ; s.outer != nil; s = s.outer {
		if s.name == name {
			require(s.term != nil)
			return s.term
		}
	}
	if s.outside != nil {
		return s.outside(name)
	}
	i := slices.IndexFunc(s.cells, func(cell *engine.Cell) bool { return cell.Name() == name })
	require(i >= 0)
	if !slices.Contains(c.program.Cells, s.cells[i]) {
		c.program.Cells = append(c.program.Cells, s.cells[i])
	}
	v, ok := s.cells[i].Value()
	require(ok)
	return constantOf(v)
}

func (c *compiler) conditional(e *syntax.Conditional, s *scope) *term {
	test := c.truth(e.Test, s)
	switch {
	case test.kind != constant:
		return c.choose(test, c.expr(e.Then, s), c.expr(e.Else, s))
	case test.value == true:
		return c.expr(e.Then, s)
	}
	return c.expr(e.Else, s)
}

func (c *compiler) index(e *syntax.Index, s *scope) *term {
	whole := c.expr(e.X, s)
	slice, ok := e.Key.(*syntax.Slice)
	if !ok {
		return c.item(whole, c.expr(e.Key, s))
	}
	bound := func(e syntax.Expr) any {
		if e == nil {
			return nil
		}
		t := c.expr(e, s)
		require(t.kind == constant)
		return t.value
	}
	whole = c.opened(whole)
	wanted := &value.Slice{Start: bound(slice.Low), Stop: bound(slice.High), Step: bound(slice.Step)}
	return sequenceOf(whole.kind == list, value.SliceItems(whole.items, wanted.Over(len(whole.items))))
}

// opened gives a tuple or a list as a term that has its items.
func (c *compiler) opened(t *term) *term {
	if _, ok := c.constantItems(t.value); ok {
		_, isList := t.value.(*value.List)
		return sequenceOf(isList, c.itemsOf(t))
	}
	require(t.kind == tuple || t.kind == list)
	return t
}
