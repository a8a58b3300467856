package ir

import (
	"math/big"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// modular compiles "x % m" or "x & mask", where x is sums and products that have overflowed, in the
// arithmetic of that modulus. Hashes and random number generators are written so. It gives nil for anything else.
func (c *compiler) modular(e *syntax.Binary) operand {
	if e.Op != syntax.Mod && e.Op != syntax.BitAnd || !c.speculates() || !c.hasOverflowed(e.X) {
		return nil
	}
	modulus, ok := value.AsBig(c.constantValue(e.Y))
	if ok && e.Op == syntax.BitAnd {
		modulus = new(big.Int).Add(modulus, big.NewInt(1))
	}
	if !ok || modulus.Sign() <= 0 {
		return nil
	}
	powerOfTwo := modulus.TrailingZeroBits() == uint(modulus.BitLen()-1)
	switch {
	case powerOfTwo && modulus.BitLen() <= 64:
		return c.binary(syntax.BitAnd, c.residue(e.X, 0), constant(int(modulus.Uint64()-1)))
	case powerOfTwo && modulus.BitLen() == 65:
		return c.apply(primitive.Plain(func(n int) primitive.Value {
			return primitive.ValueOf(value.FromBig(new(big.Int).SetUint64(uint64(n))))
		}), c.residue(e.X, 0))
	case modulus.IsInt64() && e.Op == syntax.Mod:
		return c.residue(e.X, int(modulus.Int64()))
	}
	return nil
}

// constantValue gives the value of an expression that needs no code, or else nil.
func (c *compiler) constantValue(e syntax.Expr) (v any) {
	if len(syntax.WalrusNames(e)) > 0 {
		return nil
	}
	scratch := &Block{outer: c.block}
	c.within(scratch, func() { v, _ = known(c.expr(e)) })
	if len(scratch.Instrs) > 0 {
		return nil
	}
	return v
}

func asRingOperation(e syntax.Expr) (*syntax.Binary, bool) {
	operation, ok := e.(*syntax.Binary)
	return operation, ok && operation.Op <= syntax.Mul
}

func (c *compiler) hasOverflowed(e syntax.Expr) bool {
	operation, ok := asRingOperation(e)
	place := primitive.Place{Node: e}
	// Arithmetic on Values has no guard to fail, but its result is seen to have no scalar type.
	return ok && (c.feedback.general[place] || c.feedback.hasSeen(place, boxedType) ||
		c.hasOverflowed(operation.X) || c.hasOverflowed(operation.Y))
}

// residue computes an expression modulo m, where 0 stands for 2**64.
func (c *compiler) residue(e syntax.Expr, m int) *Instr {
	if operation, ok := asRingOperation(e); ok {
		return c.apply(primitive.Modular(operation.Op), c.residue(operation.X, m), c.residue(operation.Y, m),
			constant(m))
	}
	x := c.typed(e)
	if n, ok := is(x, intType); ok && m == 0 {
		return n
	} else if ok {
		return c.binary(syntax.Mod, n, constant(m)).(*Instr)
	}
	return c.apply(primitive.Of1(func(machine *primitive.Machine, v primitive.Value) int {
		if n, ok := v.Int(); ok && m == 0 {
			return n
		} else if ok {
			return value.ModInts(n, m)
		}
		large, ok := v.Object().(*big.Int)
		if !ok || !large.IsUint64() {
			machine.Generalise(machine.Site.Place)
		}
		if m == 0 {
			return int(large.Uint64())
		}
		return int(large.Uint64() % uint64(m))
	}), c.box(x))
}
