package builtins

import (
	"math"
	"math/big"

	"marceau/internal/eval/primitive"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func addIntegerFunctions(m *value.Module) {
	m.Functions(
		value.Pure("gcd(*integers)", "The greatest common divisor.",
			foldIntegers(0, commonDivisor)).With(primitive.Forms{primitive.Checked2(primitive.GCD)}),
		value.Pure("lcm(*integers)", "The least common multiple.", foldIntegers(1, commonMultiple)),
		value.Pure("isqrt(n, /)", "The whole part of the square root.",
			integerRoot).With(primitive.Forms{primitive.Checked1(primitive.ISqrt)}),
		value.Pure("factorial(n, /)", "The product of 1 to n.", func(t *value.Thread, args []any) any {
			n := natural(args[0], "n")
			return fallingProduct(t, n, n)
		}),
		value.Pure("perm(n, k=None, /)", "The number of ways to order k of n items.",
			func(t *value.Thread, args []any) any {
				n := natural(args[0], "n")
				if args[1] == nil {
					return fallingProduct(t, n, n)
				}
				return fallingProduct(t, n, natural(args[1], "k"))
			}),
		value.Pure("comb(n, k, /)", "The number of ways to choose k of n items.", choose),
	)
}

func natural(v any, name string) any {
	n := toInteger(v)
	if value.Less(n, 0) {
		panic(value.ValueError.New("%s must be a non-negative integer", name))
	}
	return n
}

func foldIntegers(start int, combine func(a, b any) any) value.Body {
	return func(t *value.Thread, args []any) any {
		var result any = start
		for _, n := range args[0].(value.Tuple) {
			t.Poll()
			result = combine(result, value.Unary(syntax.Abs, toInteger(n)))
		}
		return result
	}
}

func commonDivisor(a, b any) any {
	x, xSmall := a.(int)
	y, ySmall := b.(int)
	if !xSmall || !ySmall {
		x := value.ToBig(a)
		y := value.ToBig(b)
		divisor := new(big.Int)
		value.Interruptible(float64(min(x.BitLen(), y.BitLen())), func() { divisor.GCD(nil, nil, x, y) })
		return value.FromBig(divisor)
	}
	for y != 0 {
		x, y = y, x%y
	}
	return x
}

func commonMultiple(a, b any) any {
	if !value.Truth(b) {
		return 0
	}
	return value.Binary(syntax.Mul, a, value.Binary(syntax.FloorDiv, b, commonDivisor(a, b)))
}

func integerRoot(_ *value.Thread, args []any) any {
	n := natural(args[0], "isqrt() argument")
	// Below this, a float's root is never rounded up to the next integer.
	if small, ok := n.(int); ok && small < value.ExactFloatLimit/2 {
		return int(math.Sqrt(float64(small)))
	}
	square, root := value.ToBig(n), new(big.Int)
	value.Interruptible(float64(square.BitLen()), func() { root.Sqrt(square) })
	return value.FromBig(root)
}

func choose(t *value.Thread, args []any) any {
	n, k := natural(args[0], "n"), natural(args[1], "k")
	others := value.Binary(syntax.Sub, n, k)
	if value.Less(others, 0) {
		return 0
	}
	if value.Less(others, k) {
		k = others
	}
	return value.Binary(syntax.FloorDiv, fallingProduct(t, n, k), fallingProduct(t, k, k))
}

// fallingProduct is n * (n - 1) * ..., with k factors.
func fallingProduct(t *value.Thread, n, k any) any {
	if value.Less(n, k) {
		return 0
	}
	count := value.ToInt(k)
	// On average a factor is at least n / e, so this many bits are certain.
	value.CheckIntBits(float64(count) * float64(value.ToBig(n).BitLen()-3))
	return multiplyDown(t, n, count)
}

// multiplyDown halves its work, since factors of like size multiply fastest.
func multiplyDown(t *value.Thread, n any, count int) any {
	switch count {
	case 0:
		return 1
	case 1:
		return n
	}
	t.Poll()
	half := count / 2
	return value.Binary(syntax.Mul, multiplyDown(t, n, half),
		multiplyDown(t, value.Binary(syntax.Sub, n, half), count-half))
}
