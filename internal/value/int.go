package value

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"marceau/internal/syntax"
)

// ExactFloatLimit is the size up to which a float64 holds every integer.
const ExactFloatLimit = 1 << 53

// AddInts is a + b, unless that overflows.
func AddInts(a, b int) (int, bool) {
	sum := a + b
	return sum, (sum^a)&(sum^b) >= 0
}

// SubInts is a - b, unless that overflows.
func SubInts(a, b int) (int, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// MulInts is a * b, unless that overflows.
func MulInts(a, b int) (int, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int(low), int(high)-(a>>63&b)-(b>>63&a) == int(low)>>63
}

// FloorDivInts is a // b, for b other than 0 and -1.
func FloorDivInts(a, b int) int {
	quotient := a / b
	if a^b < 0 && quotient*b != a {
		quotient--
	}
	return quotient
}

// ModInts is a % b, for b other than 0.
func ModInts(a, b int) int {
	remainder := a % b
	if remainder != 0 && remainder^b < 0 {
		remainder += b
	}
	return remainder
}

// PowInts is a ** b, unless that overflows or b is negative.
func PowInts(a, b int) (int, bool) {
	result, ok := 1, b >= 0
	if a == -1 { // Series alternate their signs this way, with large exponents.
		return 1 - 2*(b&1), ok
	}
	for ok && b > 0 {
		if b&1 == 1 {
			result, ok = MulInts(result, a)
		}
		b >>= 1
		if ok && b > 0 {
			a, ok = MulInts(a, a)
		}
	}
	return result, ok
}

// ShiftInt is a << b, unless that overflows or b is negative.
func ShiftInt(a, b int) (int, bool) {
	shifted := a << (b & 63)
	return shifted, uint(b) < 64 && shifted>>(b&63) == a
}

// IsExactFloat says whether float64(n) is sure to be n.
func IsExactFloat(n int) bool { return uint(n+ExactFloatLimit) <= 2*ExactFloatLimit }

// intBinary leaves every awkward case, errors included, to bigBinary.
func intBinary(op syntax.BinaryOp, a, b int) (any, bool) {
	result, ok := 0, false
	switch op {
	case syntax.Add:
		result, ok = AddInts(a, b)
	case syntax.Sub:
		result, ok = SubInts(a, b)
	case syntax.Mul:
		result, ok = MulInts(a, b)
	case syntax.Div:
		if b != 0 && IsExactFloat(a) && IsExactFloat(b) {
			return float64(a) / float64(b), true
		}
	case syntax.FloorDiv:
		if b != 0 && b != -1 {
			return FloorDivInts(a, b), true
		}
	case syntax.Mod:
		if b != 0 {
			return ModInts(a, b), true
		}
	case syntax.Pow:
		result, ok = PowInts(a, b)
	case syntax.ShiftLeft:
		result, ok = ShiftInt(a, b)
	case syntax.ShiftRight:
		result, ok = a>>uint(b), b >= 0
	case syntax.BitAnd:
		return a & b, true
	case syntax.BitOr:
		return a | b, true
	case syntax.BitXor:
		return a ^ b, true
	case syntax.MatMul:
	}
	if ok {
		return result, true
	}
	return bigBinary(op, big.NewInt(int64(a)), big.NewInt(int64(b)))
}

// MaxIntBits limits an integer. It is far below the limit on other values,
// because one multiplication cannot be interrupted.
const MaxIntBits = 1 << 26

// CheckIntBits raises rather than let an integer of this many bits be made.
func CheckIntBits(count float64) {
	if count > MaxIntBits {
		panic(OverflowError.New("the integer would have more than %d bits", MaxIntBits))
	}
}

func bigBinary(op syntax.BinaryOp, a, b *big.Int) (any, bool) {
	result := new(big.Int)
	switch op {
	case syntax.Add:
		result.Add(a, b)
	case syntax.Sub:
		result.Sub(a, b)
	case syntax.Mul:
		CheckIntBits(float64(a.BitLen() + b.BitLen()))
		Interruptible(float64(min(a.BitLen(), b.BitLen())), func() { result.Mul(a, b) })
	case syntax.Div:
		return bigDivide(a, b), true
	case syntax.FloorDiv:
		result, _ = bigDivMod(a, b)
	case syntax.Mod:
		_, result = bigDivMod(a, b)
	case syntax.Pow:
		return bigPow(a, b), true
	case syntax.ShiftLeft, syntax.ShiftRight:
		result = bigShift(op, a, b)
	case syntax.BitAnd:
		result.And(a, b)
	case syntax.BitOr:
		result.Or(a, b)
	case syntax.BitXor:
		result.Xor(a, b)
	case syntax.MatMul:
		return nil, false
	}
	return FromBig(result), true
}

// bigModInt is a % b for a positive b, without allocating.
func bigModInt(a *big.Int, b int) int {
	var remainder uint
	for _, word := range slices.Backward(a.Bits()) {
		_, remainder = bits.Div(remainder, uint(word), uint(b))
	}
	return ModInts(a.Sign()*int(remainder), b)
}

func bigDivMod(a, b *big.Int) (_, _ *big.Int) {
	if b.Sign() == 0 {
		panic(ZeroDivisionError.New("integer division or modulo by zero"))
	}
	quotient, remainder := new(big.Int), new(big.Int)
	Interruptible(float64(min(a.BitLen(), b.BitLen())), func() { quotient.QuoRem(a, b, remainder) })
	if remainder.Sign() != 0 && remainder.Sign() != b.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, b)
	}
	return quotient, remainder
}

func bigDivide(a, b *big.Int) float64 {
	if b.Sign() == 0 {
		panic(ZeroDivisionError.New("division by zero"))
	}
	if a.Sign() == 0 {
		return math.Copysign(0, float64(b.Sign()))
	}
	// The quotient gets more bits than a float has, and a last bit that says
	// whether it is inexact, so that it is rounded only once.
	shift := max(b.BitLen()-a.BitLen()+64, 0)
	quotient := new(big.Int).Lsh(a, uint(shift))
	_, remainder := quotient.QuoRem(quotient, b, new(big.Int))
	quotient.Abs(quotient)
	if remainder.Sign() != 0 {
		quotient.SetBit(quotient, 0, 1)
	}
	exact := new(big.Float).SetInt(quotient)
	f, _ := exact.SetMantExp(exact, -shift).Float64()
	if math.IsInf(f, 0) {
		panic(OverflowError.New("integer division result too large for a float"))
	}
	return f * float64(a.Sign()*b.Sign())
}

func bigPow(a, b *big.Int) any {
	if b.Sign() < 0 {
		return PowFloats(ToFloat(a), ToFloat(b))
	}
	result, size := new(big.Int), 0.0
	if a.BitLen() > 1 {
		exponent, _ := b.Float64()
		size = float64(a.BitLen()-1) * exponent
	}
	CheckIntBits(size)
	Interruptible(size, func() { result.Exp(a, b, nil) })
	return FromBig(result)
}

func bigShift(op syntax.BinaryOp, a, b *big.Int) *big.Int {
	count, _ := b.Float64()
	switch {
	case count < 0:
		panic(ValueError.New("negative shift count"))
	case op == syntax.ShiftRight || a.Sign() == 0:
		return new(big.Int).Rsh(a, uint(min(count, float64(a.BitLen()+1))))
	}
	CheckIntBits(float64(a.BitLen()) + count)
	return new(big.Int).Lsh(a, uint(count))
}

func bigUnary(op syntax.UnaryOp, x *big.Int) any {
	switch op {
	case syntax.Neg:
		x = new(big.Int).Neg(x)
	case syntax.Invert:
		x = new(big.Int).Not(x)
	case syntax.Abs:
		x = new(big.Int).Abs(x)
	case syntax.Pos:
	}
	return FromBig(x)
}
