package vector

import (
	"errors"

	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// term is what an instruction's value is for each row of a block.
type term struct {
	kind   termKind
	ints   *[BlockRows]int // For bools, 0 or 1.
	floats *[BlockRows]float64
	value  any     // Of a constant.
	items  []*term // Of a tuple or a list.
	// A picked term is width values of a table, from the position that its one item gives.
	table []any
	width int
	// variable is what a running total is kept in.
	variable *ir.Var
	// life is set in a column whose rows differ.
	life *life
}

// life is the parts in which a column is made and last read.
type life struct {
	column      *term
	first, last int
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
	opaque // Something that is not a number.
	total  // A variable from outside a Loop, plus its one item if it has one.
)

var kindOfType = map[primitive.Type]termKind{primitive.Int: ints, primitive.Bool: bools, primitive.Float: floats}

func (t *term) scalarType() primitive.Type {
	if t.kind <= floats {
		return [...]primitive.Type{ints: primitive.Int, bools: primitive.Bool, floats: primitive.Float}[t.kind]
	}
	return primitive.TypeOf(t.value)
}

// Limits on the code that unrolling makes.
const (
	maxTerms = 3000
	maxSteps = 100_000
	// maxItems bounds a loop. A longer one that Python could leave early would waste too much.
	maxItems = 64
)

var errUnfit = &value.Interrupt{Cause: errors.New("not straight-line arithmetic")}

// require gives up lowering unless something holds.
func require(holds bool) {
	if !holds {
		panic(errUnfit)
	}
}

// compiler runs a program once, on terms. What it can compute then is gone from the result.
type compiler struct {
	code   *code
	outer  func(*ir.Instr) primitive.Code
	values map[*ir.Instr]*term
	vars   map[*ir.Var]*term
	// gathered is a stack of the items of the sequences that are being gathered.
	gathered []*term
	outputs  []*term
	copied   bool

	pending      []operation
	lives        []*life
	terms, steps int
	// computed has the results of the current part's operations, so that a loop's
	// iterations share what does not change.
	computed map[computation]*term
	// filled has the blocks of constants.
	filled map[operandKey]*term
	// loaded holds the variables that have been read, and carried those that were read before they were set.
	loaded, carried map[*ir.Var]bool
	// storedIn has the part in which each was last set.
	storedIn map[*ir.Var]int
}

func newCompiler(into *code, outer func(*ir.Instr) primitive.Code) *compiler {
	return &compiler{
		code: into, outer: outer, values: map[*ir.Instr]*term{}, vars: map[*ir.Var]*term{},
		computed: map[computation]*term{}, filled: map[operandKey]*term{}, loaded: map[*ir.Var]bool{},
		carried: map[*ir.Var]bool{}, storedIn: map[*ir.Var]int{},
	}
}

// computation is an operation with its operands: each a term, or a constant number.
type computation struct {
	op   syntax.BinaryOp
	x, y operandKey
}

// toFloat stands for a conversion in a computation.
const toFloat syntax.BinaryOp = -1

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
	t := &term{kind: kind}
	if kind == floats {
		t.floats = new([BlockRows]float64)
	} else {
		t.ints = new([BlockRows]int)
	}
	t.life = &life{column: t, first: len(c.code.parts)}
	c.lives = append(c.lives, t.life)
	return t
}

// uniform marks a column that is the same in every row, and so needs no closing up.
func uniform(t *term) *term {
	t.life = nil
	return t
}

func constantOf(v any) *term { return &term{kind: constant, value: v} }

func sequenceOf(isList bool, items []*term) *term {
	if isList {
		return &term{kind: list, items: items}
	}
	return &term{kind: tuple, items: items}
}

func (c *compiler) finishPart(test *term) {
	c.code.parts = append(c.code.parts, part{operations: c.pending, test: test})
	c.pending = nil
	clear(c.computed)
}

// use notes that the current part reads a term.
func (c *compiler) use(t *term) *term {
	if t.life != nil {
		t.life.last = len(c.code.parts)
	}
	c.steps += len(t.items)
	require(c.steps <= maxSteps)
	for _, item := range t.items {
		c.use(item)
	}
	return t
}

func (c *compiler) findLive() {
	for _, l := range c.lives {
		for i := l.first; i < min(l.last, len(c.code.parts)); i++ {
			c.code.parts[i].live = append(c.code.parts[i].live, l.column)
		}
	}
}

// operand gives the term of an instruction that has been run, or that is outside what is being lowered.
func (c *compiler) operand(in *ir.Instr) *term {
	if in.Op == ir.Const {
		return constantOf(in.Value)
	}
	if c.values[in] == nil {
		c.values[in] = c.spread(in)
	}
	return c.use(c.values[in])
}

func (c *compiler) spread(in *ir.Instr) *term {
	if in.Type != primitive.Int && in.Type != primitive.Float {
		return &term{kind: opaque}
	}
	t := uniform(c.newTerm(kindOfType[in.Type]))
	switch from := c.outer(in).(type) {
	case primitive.Operand[int]:
		c.code.spreads = append(c.code.spreads, spreader(from.At, t.ints))
	case primitive.Operand[float64]:
		c.code.spreads = append(c.code.spreads, spreader(from.At, t.floats))
	}
	return t
}

//go:noinline
func spreader[T any](from *T, to *[BlockRows]T) func(n int) {
	return func(n int) {
		v := *from
		for i := range to[:n] {
			to[i] = v
		}
	}
}
