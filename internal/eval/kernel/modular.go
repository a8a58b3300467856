package kernel

import (
	"math/big"
	"math/bits"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// modular compiles "x % m" or "x & mask", where x is sums and products that have
// overflowed, in the arithmetic of that modulus. Hashes and random number
// generators are written so. It gives nil for anything else.
func (c *compiler) modular(e *syntax.Binary, s *scope) node {
	if e.Op != syntax.Mod && e.Op != syntax.BitAnd || c.lessons.general[e] || !c.hasOverflowed(e.X) {
		return nil
	}
	v, _ := known(c.expr(e.Y, s))
	modulus, ok := value.AsBig(v)
	if ok && e.Op == syntax.BitAnd {
		modulus = new(big.Int).Add(modulus, big.NewInt(1))
	}
	if !ok || modulus.Sign() <= 0 {
		return nil
	}
	powerOfTwo := modulus.TrailingZeroBits() == uint(modulus.BitLen()-1)
	switch {
	case powerOfTwo && modulus.BitLen() <= 65:
		eval, mask := c.residue(e, e.X, s, 0), uint64(1)<<(modulus.BitLen()-1)-1
		if int(mask) >= 0 {
			return computed(func() int { return int(eval() & mask) })
		}
		return computed(func() any { return value.FromBig(new(big.Int).SetUint64(eval())) })
	case modulus.IsInt64() && e.Op == syntax.Mod:
		eval := c.residue(e, e.X, s, modulus.Uint64())
		return computed(func() int { return int(eval()) })
	}
	return nil
}

func asRingOperation(e syntax.Expr) (*syntax.Binary, bool) {
	operation, ok := e.(*syntax.Binary)
	return operation, ok && operation.Op <= syntax.Mul
}

func (c *compiler) hasOverflowed(e syntax.Expr) bool {
	operation, ok := asRingOperation(e)
	return ok && (c.lessons.general[e] || c.hasOverflowed(operation.X) || c.hasOverflowed(operation.Y))
}

// residue computes an expression modulo m, where 0 stands for 2**64.
func (c *compiler) residue(site syntax.Node, e syntax.Expr, s *scope, m uint64) func() uint64 {
	operation, ok := asRingOperation(e)
	if !ok {
		return residueOf(c.typed(e, s), m, c.escape(site))
	}
	x, y := c.residue(site, operation.X, s, m), c.residue(site, operation.Y, s, m)
	return func() uint64 {
		a, b := x(), y()
		var high, low uint64
		switch operation.Op {
		case syntax.Add:
			low = a + b
		case syntax.Sub:
			low = a + m - b
		default:
			high, low = bits.Mul64(a, b)
		}
		if m != 0 {
			_, low = bits.Div64(high, low, m)
		}
		return low
	}
}

func residueOf(n node, m uint64, other func()) func() uint64 {
	if small, ok := n.(*of[int]); ok && m == 0 {
		return func() uint64 { return uint64(small.get()) }
	} else if ok {
		return func() uint64 { return uint64(value.ModInts(small.get(), int(m))) }
	}
	eval := n.box()
	return func() uint64 {
		large, ok := value.AsBig(eval())
		if !ok || large.Sign() < 0 || !large.IsUint64() {
			other()
		}
		if m == 0 {
			return large.Uint64()
		}
		return large.Uint64() % m
	}
}
