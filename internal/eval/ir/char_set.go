package ir

import (
	"math/bits"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// charSet is a set of ASCII characters that is not built: the two halves of a value.ASCIISet. It has
// lost its order, so it serves only where a set's size, truth or inclusion is wanted.
type charSet [2]*Instr

// setArgument gives x, if an expression is set(x).
func (c *compiler) setArgument(e syntax.Expr) (x syntax.Expr, ok bool) {
	call, ok := e.(*syntax.Call)
	if !ok || len(call.Args) != 1 || len(call.Keywords) > 0 || isStarred(call.Args[0]) {
		return nil, false
	}
	_, named := call.Func.(*syntax.Name)
	return call.Args[0], named && c.constantValue(call.Func) == any(value.SetType)
}

func asSetOperation(e syntax.Expr) (*syntax.Binary, bool) {
	b, ok := e.(*syntax.Binary)
	return b, ok && (b.Op == syntax.BitAnd || b.Op == syntax.BitOr || b.Op == syntax.BitXor || b.Op == syntax.Sub)
}

// mayBeChars says whether an expression is set(x), or operators with such a set among their operands.
func (c *compiler) mayBeChars(e syntax.Expr) bool {
	if operation, ok := asSetOperation(e); ok {
		return c.mayBeChars(operation.X) || c.mayBeChars(operation.Y)
	}
	x, ok := c.setArgument(e)
	_, isLoop := x.(*syntax.Comprehension)
	return ok && !isLoop
}

// combinedChars compiles an operator on sets, guessing that they hold ASCII characters.
func (c *compiler) combinedChars(e syntax.Expr) (set charSet, ok bool) {
	defer c.blame(e)()
	if _, ok := asSetOperation(e); !ok || !c.speculates() || !c.mayBeChars(e) {
		return set, false
	}
	return c.charsOf(e), true
}

// charsOf compiles a part of what is guessed to be made of characters. All its guards have the current place.
func (c *compiler) charsOf(e syntax.Expr) (set charSet) {
	if operation, ok := asSetOperation(e); ok {
		return c.combineChars(operation.Op, c.charsOf(operation.X), c.charsOf(operation.Y))
	}
	var source *Instr
	if x, ok := c.setArgument(e); ok {
		source = c.guessStr(c.expr(x))
	} else {
		source = c.box(c.expr(e))
	}
	text, fixed := knownStr(source)
	chars, isASCII := value.ASCIISetOf(text)
	for half := range set {
		if fixed && isASCII && source.Type == strType {
			set[half] = constant(int(chars[half]))
		} else {
			set[half] = c.apply(primitive.CharBits(source.Type, half), source)
		}
	}
	return set
}

func (c *compiler) guessStr(x operand) *Instr {
	if text, ok := is(x, strType); ok {
		return text
	}
	boxed := c.box(x)
	c.guard(c.apply(primitive.HasType(), boxed, constant(int(strType))))
	return c.apply(primitive.Unbox(strType), boxed)
}

func (c *compiler) combineChars(op syntax.BinaryOp, x, y charSet) (set charSet) {
	for half := range set {
		if op == syntax.Sub {
			set[half] = c.binary(syntax.BitAnd, x[half], c.unary(syntax.Invert, y[half])).(*Instr)
		} else {
			set[half] = c.binary(op, x[half], y[half]).(*Instr)
		}
	}
	return set
}

func (c *compiler) countChars(set charSet) *Instr {
	return c.apply(primitive.Of2(func(_ *primitive.Machine, low, high int) int {
		return bits.OnesCount64(uint64(low)) + bits.OnesCount64(uint64(high))
	}), set[0], set[1])
}

func (c *compiler) hasChars(set charSet) *Instr {
	return c.truth(c.binary(syntax.BitOr, set[0], set[1]))
}

// compareChars compiles a comparison of sets, guessing that they hold ASCII characters, or else gives nil.
func (c *compiler) compareChars(e *syntax.Compare) *Instr {
	op := e.Ops[0]
	isOrder := op != syntax.In && op != syntax.NotIn && op != syntax.Is && op != syntax.IsNot
	if len(e.Ops) > 1 || !isOrder || !c.speculates() || !c.mayBeChars(e.Operands[0]) && !c.mayBeChars(e.Operands[1]) {
		return nil
	}
	x, y := c.charsOf(e.Operands[0]), c.charsOf(e.Operands[1])
	if op == syntax.Greater || op == syntax.GreaterEqual {
		x, y = y, x
	}
	differ := func() *Instr { return c.hasChars(c.combineChars(syntax.BitXor, x, y)) }
	within := func() *Instr { return c.not(c.hasChars(c.combineChars(syntax.Sub, x, y))) }
	switch op {
	case syntax.Equal:
		return c.not(differ())
	case syntax.NotEqual:
		return differ()
	case syntax.Less, syntax.Greater:
		return c.and(within(), differ)
	default:
		return within()
	}
}
