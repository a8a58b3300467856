package ir

import (
	"errors"
	"fmt"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Short names for the types.
const (
	boxedType = primitive.Boxed
	intType   = primitive.Int
	floatType = primitive.Float
	boolType  = primitive.Bool
	strType   = primitive.Str
)

// compiler makes one attempt at one program.
type compiler struct {
	*decisions
	program  *Program
	feedback *Feedback
	env      Environment
	exact    bool
	rewinds  bool

	block *Block
	position
	// inlining lists the functions whose bodies are being compiled, outermost first.
	inlining   []*syntax.Lambda
	procedures []procedure
	deepest    int
	size       int
}

// position is where the VM would be while it ran the instructions that come next.
type position struct {
	place primitive.Place
	span  syntax.Span
	scope *scope
	depth int
	// consumer is set inside a generator expression: see primitive.Site.
	consumer *primitive.Site
}

// decisions is what earlier attempts at a program found out too late.
type decisions struct {
	// escapes holds the functions and iterators that must be real values.
	escapes map[syntax.Node]bool
	// inCell holds the variables that must be kept as the VM keeps them.
	inCell map[declaration]bool
	// shapes has, for the variable of a fold, a shape that holds all its values.
	shapes map[primitive.Place]*shape
	// untyped holds the procedures whose results must be boxed.
	untyped map[syntax.Node]bool
	// identities is set if the program can tell a tuple from a copy of it.
	identities bool
}

// Limits on what compiling one program may cost.
const (
	maxSize     = 20_000
	maxAttempts = 200
	// depthMargin covers the calls that the VM makes for a moment, as when it draws an item of a list.
	depthMargin = 3
)

// Refusal says why there can be no program.
type Refusal struct {
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

func refuse(format string, args ...any) {
	panic(&value.Interrupt{Cause: &Refusal{Reason: fmt.Sprintf(format, args...)}})
}

var errRestart = &value.Interrupt{Cause: errors.New("a decision has changed")}

// restart abandons this attempt, once a decision has been recorded.
func restart() { panic(errRestart) }

// Options says which version of some code to compile.
type Options struct {
	Environment
	Feedback *Feedback
	Exact    bool
	// Rewinds lets speculative code have the effects that a primitive.State can take back.
	Rewinds bool
}

func compile(options Options, body func(c *compiler) *Instr) (*Program, *Refusal) {
	made := &decisions{
		escapes: map[syntax.Node]bool{}, inCell: map[declaration]bool{}, shapes: map[primitive.Place]*shape{},
		untyped: map[syntax.Node]bool{}, identities: options.Exact,
	}
	for range maxAttempts {
		p := &Program{Exact: options.Exact}
		c := &compiler{decisions: made, program: p, feedback: options.Feedback, env: options.Environment,
			exact: p.Exact, rewinds: options.Rewinds}
		err := value.Try(func() { p.Body = c.newBlock(func() *Instr { return body(c) }) })
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			return nil, refusal
		} else if errors.Is(err, errRestart.Cause) {
			continue
		} else if err != nil {
			return nil, &Refusal{Reason: "compiling it failed: " + err.Error()}
		}
		p.Depth = c.deepest + depthMargin
		countUses(p.Body)
		for _, made := range c.procedures {
			countUses(made.Body)
		}
		return p, nil
	}
	return nil, &Refusal{Reason: "it is too large"}
}

// isGeneral says whether the specialised form of the current place has failed.
func (c *compiler) isGeneral() bool { return c.feedback.general[c.place] }

// speculates says whether the current place may have a guard.
func (c *compiler) speculates() bool { return !c.exact && !c.isGeneral() }

// part is a place for one of the several things that the current one does.
func (c *compiler) part(n int) primitive.Place {
	const mostParts = 64
	return primitive.Place{Node: c.place.Node, Part: c.place.Part*mostParts + 1 + n%(mostParts-1)}
}

// at moves to a place, until the function that it gives is called.
func (c *compiler) at(place primitive.Place) (back func()) {
	outer := c.position
	c.place = place
	return func() { c.position = outer }
}

// blame is at for a node that exceptions are then blamed on.
func (c *compiler) blame(node syntax.Node) (back func()) {
	back = c.at(primitive.Place{Node: node})
	c.span = node.Where()
	return back
}

// deeper counts a call that the VM would make around what is compiled next.
func (c *compiler) deeper() {
	c.depth++
	c.deepest = max(c.deepest, c.depth)
}

func (c *compiler) site() *primitive.Site {
	return &primitive.Site{Place: c.place, Span: c.span, Depth: c.depth, Consumer: c.consumer, Scope: c.scope}
}

func (c *compiler) emit(in *Instr) *Instr {
	c.size++
	if c.size > maxSize {
		refuse("it is too large")
	}
	in.block, in.Site = c.block, c.site()
	c.block.Instrs = append(c.block.Instrs, in)
	return in
}

func constant(v any) *Instr { return &Instr{Op: Const, Type: primitive.TypeOf(v), Value: v} }

func param(typ primitive.Type) *Instr { return &Instr{Op: Param, Type: typ} }

// apply emits a primitive whose arguments have its types.
func (c *compiler) apply(p *primitive.Primitive, args ...*Instr) *Instr {
	return c.emit(&Instr{Op: Apply, Type: p.Result, Primitive: p, Args: args})
}

// boxedForm is what the VM does for an operation.
type boxedForm = func(t *value.Thread, args []any) any

// checked emits a primitive that may fall to a boxed form.
func (c *compiler) checked(p *primitive.Primitive, fallback *primitive.Fallback, args ...*Instr) *Instr {
	if p.Checked && p.Result == intType && !c.speculates() {
		p = primitive.Widen(p)
	}
	in := c.apply(p, args...)
	in.Fallback = fallback
	return in
}

// generic emits a boxed form.
func (c *compiler) generic(f boxedForm, args ...operand) *Instr {
	return c.checked(primitive.Generic(), &primitive.Fallback{Func: f}, c.boxAll(args)...)
}

// guard gives up unless a test holds.
func (c *compiler) guard(test *Instr) {
	if !test.IsConst(true) {
		c.apply(primitive.Assert(), test)
	}
}

func (c *compiler) load(v *Var) *Instr { return c.emit(&Instr{Op: Load, Type: v.Type, Var: v}) }

func (c *compiler) store(v *Var, x *Instr) *Instr {
	return c.emit(&Instr{Op: Store, Type: boolType, Var: v, Args: []*Instr{x}})
}

// newVar makes a variable, and sets it.
func (c *compiler) newVar(initial *Instr) *Var {
	v := &Var{initial.Type}
	c.store(v, initial)
	return v
}

// newBlock compiles a block inside the current one. The instruction that owns it is emitted afterwards.
func (c *compiler) newBlock(build func() *Instr) *Block {
	b := &Block{outer: c.block}
	c.within(b, func() { b.Result = build() })
	return b
}

func (c *compiler) within(b *Block, build func()) {
	outer := c.block
	c.block = b
	build()
	c.block = outer
}

// encloses says whether what is in a block has run whenever the next instruction does. Nil encloses all.
func (c *compiler) encloses(b *Block) bool {
	for inner := c.block; inner != b; inner = inner.outer {
		if inner == nil {
			return false
		}
	}
	return true
}

// isAvailable says whether an instruction, which may be nil, can be used here.
func (c *compiler) isAvailable(in *Instr) bool { return in != nil && c.encloses(in.block) }
